import { isDeepStrictEqual } from 'node:util';
import type { SavedServerView, ServerSettings } from '@shared/api/servers';
import type { SessionSummary } from '@shared/api/workspace';
import { maskedTarget } from '@shared/describe-server';
import { messageOf } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { freeName, hasSuggestedName, nameInServerInfo, suggestName } from '@shared/server-name';
import { transportKindOf } from '@shared/transport-kind';
import { withFix } from '@shared/with-fix';
import { moveLoopSettings } from '../../workflows/watch/loop-settings';
import { moveCalls } from '../../workflows/watch/saved-calls';
import {
  listServers,
  loadServer,
  readServer,
  removeServer,
  saveServer,
} from '../../connect/config/saved-servers';
import type { Workspace } from './workspace';

/** The settings as they would be stored, whatever their name. */
const contentOf = (server: ServerConfig): unknown => JSON.parse(JSON.stringify({ ...server, name: '' }));

const notSaved = (name: string, cause: unknown): Error =>
  new Error(`"${name}" was not saved. ${messageOf(cause)}`, { cause });

/** Keeps saved servers and live sessions, which are matched by name, in step. */
export class ServerActions {
  /** By session: the new servers that have not connected yet, as they were typed. */
  private readonly untried = new Map<string, ServerConfig>();

  constructor(private readonly workspace: Workspace) {}

  async list(): Promise<SavedServerView[]> {
    return (await listServers()).map(({ name, server, problem }) =>
      server ? { name, target: maskedTarget(server), transport: transportKindOf(server) } : { name, problem },
    );
  }

  async settings(name: string): Promise<ServerSettings> {
    const live = this.liveNamed(name);
    if (live && !(await this.isSaved(name)))
      return { server: this.serverOf(live), saved: false, open: true, missing: [] };
    return { ...(await readServer(name)), saved: true, open: live !== undefined };
  }

  async connect(name: string): Promise<void> {
    this.workspace.connect(await loadServer(name));
  }

  /** A server that is to connect is saved once it has, so that a typo is not. */
  async add(server: ServerConfig, connect: boolean): Promise<void> {
    const twin = await this.savedTwinOf(server);
    if (twin !== undefined) {
      if (connect) this.workspace.connect({ ...server, name: twin });
      return;
    }
    // A second try takes the place of the first.
    const first = this.sessions().find(({ id, name }) => this.untried.has(id) && name === server.name);
    const named = {
      ...server,
      name: await this.freeName(server.name, first?.status === 'failed' ? first.name : undefined),
    };
    if (connect) return this.tryOut(named);
    await saveServer(named).catch((error: unknown) => Promise.reject(notSaved(named.name, error)));
    this.workspace.changed('servers');
  }

  async save(written: ServerConfig, previous: string | undefined, connect: boolean): Promise<void> {
    const old = this.liveNamed(previous);
    const typo = old && this.untried.get(old.id);
    const isUnnamed = typo !== undefined && hasSuggestedName(typo) && written.name === previous;
    const server = isUnnamed
      ? { ...written, name: await this.freeName(suggestName(written), previous) }
      : written;
    const renamed = server.name !== previous;
    if (renamed && this.liveNamed(server.name))
      throw new Error(`A server named "${server.name}" is already open.`);
    await saveServer(server, previous !== undefined && (await this.isSaved(previous)) ? previous : undefined);
    if (renamed && previous !== undefined)
      await Promise.allSettled([moveCalls, moveLoopSettings].map((move) => move(previous, server.name)));
    this.workspace.changed('servers');
    if (old) {
      this.untried.delete(old.id);
      this.workspace.live(old.id).rename(server.name);
    }
    if (!connect) return;
    if (isUnnamed || previous === undefined) this.tryOut(server);
    else this.workspace.connect(server);
  }

  async remove(name: string): Promise<void> {
    await removeServer(name);
    this.workspace.changed('servers');
    const live = this.liveNamed(name);
    if (live) await this.workspace.close(live.id);
  }

  async applyFix(id: string): Promise<void> {
    const session = this.sessions().find((each) => each.id === id);
    const change = session?.failure?.fix?.change;
    if (!session || !change) throw new Error('This connection has no suggested fix any more.');
    const { name } = session;
    const saved = await this.isSaved(name);
    const untried = this.untried.get(id);
    if (untried) this.tryOut(withFix(untried, change));
    else this.workspace.connect(withFix(this.serverOf(session), change));
    if (!saved) return;
    await saveServer(withFix(await loadServer(name), change), name);
    this.workspace.changed('servers');
  }

  private tryOut(server: ServerConfig): void {
    const id = this.workspace.connect(server);
    this.untried.set(id, server);
    this.workspace.live(id).onConnected = () =>
      void this.keep(id).catch((error: unknown) => {
        this.workspace.launchProblem = notSaved(server.name, error).message;
        this.workspace.changed('workspace');
      });
  }

  /** Saves a new server that has connected, under its own name unless the user gave it one. */
  private async keep(id: string): Promise<void> {
    const server = this.untried.get(id);
    if (!server) return;
    this.untried.delete(id);
    const session = this.workspace.live(id);
    const own = hasSuggestedName(server) ? nameInServerInfo(session.summary().peer?.serverInfo) : undefined;
    const name = own === undefined ? server.name : await this.freeName(own, server.name);
    await saveServer({ ...server, name }, (await this.isSaved(server.name)) ? server.name : undefined);
    session.rename(name);
    this.workspace.changed('servers');
  }

  /** The name under which just these settings are saved already. */
  private async savedTwinOf(server: ServerConfig): Promise<string | undefined> {
    for (const { name, server: other } of await listServers().catch(() => [])) {
      const fitsName = hasSuggestedName(server) || name.startsWith(server.name);
      const alike = other && fitsName && maskedTarget(other) === maskedTarget(server);
      if (alike && isDeepStrictEqual(contentOf((await readServer(name)).server), contentOf(server)))
        return name;
    }
    return undefined;
  }

  /** `own` is the name of the server that asks, which is free to it. */
  private async freeName(wanted: string, own?: string): Promise<string> {
    const taken = [...(await listServers().catch(() => [])), ...this.sessions()].map(({ name }) => name);
    return freeName(wanted, new Set(taken.filter((name) => name !== own)));
  }

  /** A session from the command line may share its name with a saved server that is quite another. */
  private async isSaved(name: string): Promise<boolean> {
    const saved = (await listServers().catch(() => [])).find((each) => each.name === name)?.server;
    const live = this.liveNamed(name);
    if (!saved || !live) return saved !== undefined;
    const running = this.serverOf(live);
    // An imported server runs with its variables replaced.
    if (saved.source && running.source) return saved.source.file === running.source.file;
    return maskedTarget(running) === maskedTarget(saved);
  }

  private serverOf({ id }: SessionSummary): ServerConfig {
    return this.workspace.live(id).connection.server;
  }

  private sessions(): SessionSummary[] {
    return this.workspace.view().sessions.filter(({ live }) => live);
  }

  private liveNamed(name: string | undefined): SessionSummary | undefined {
    return this.sessions().find((session) => session.name === name);
  }
}
