import { isDeepStrictEqual } from 'node:util';
import type { SavedServerView, ServerSettings } from '@shared/api/servers';
import type { SessionSummary } from '@shared/api/workspace';
import { maskedTarget } from '@shared/describe-server';
import { messageOf } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { freeName } from '@shared/server-name';
import { transportKindOf } from '@shared/transport-kind';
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

/** Keeps saved servers and live sessions, which are matched by name, in step. */
export class ServerActions {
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

  /** A server that cannot be saved still connects. */
  async add(server: ServerConfig, connect: boolean): Promise<void> {
    let name = freeName(server.name, this.liveNames());
    try {
      name = await this.saveOnce(server);
    } catch (error) {
      throw new Error(`"${name}" was not saved. ${messageOf(error)}`, { cause: error });
    } finally {
      if (connect) this.workspace.connect({ ...server, name });
    }
  }

  async save(server: ServerConfig, previous: string | undefined, connect: boolean): Promise<void> {
    const renamed = server.name !== previous;
    if (renamed && this.liveNamed(server.name))
      throw new Error(`A server named "${server.name}" is already open.`);
    await saveServer(server, previous !== undefined && (await this.isSaved(previous)) ? previous : undefined);
    if (renamed && previous !== undefined)
      await Promise.allSettled([moveCalls, moveLoopSettings].map((move) => move(previous, server.name)));
    this.workspace.changed('servers');
    const old = this.liveNamed(previous);
    if (connect) this.workspace.connect(server);
    if (old && renamed) await this.workspace.close(old.id);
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
    this.workspace.connect({ ...this.serverOf(session), ...change });
    if (!saved) return;
    await saveServer({ ...(await loadServer(name)), ...change }, name);
    this.workspace.changed('servers');
  }

  /** Gives the name that it is saved under. */
  private async saveOnce(server: ServerConfig): Promise<string> {
    const saved = await listServers();
    for (const { name, server: other } of saved) {
      const alike = other && name.startsWith(server.name) && maskedTarget(other) === maskedTarget(server);
      if (alike && isDeepStrictEqual(contentOf((await readServer(name)).server), contentOf(server)))
        return name;
    }
    const name = freeName(server.name, [...saved.map((other) => other.name), ...this.liveNames()]);
    await saveServer({ ...server, name });
    this.workspace.changed('servers');
    return name;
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

  private liveNames(): string[] {
    return this.sessions().map(({ name }) => name);
  }

  private liveNamed(name: string | undefined): SessionSummary | undefined {
    return this.sessions().find((session) => session.name === name);
  }
}
