import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { isMarkedDestructive } from '@shared/annotations';
import type { LoopSettings, LoopView } from '@shared/api/edit-loop';
import { messageOf } from '@shared/format';
import { type CallRequest, callParams } from '../../connect/client/call-params';
import type { Connection } from '../../connect/client/connection';
import type { Conversation } from '../../connect/client/conversation';
import { changeLoopSettings, readLoopSettings } from './loop-settings';
import { guessPath, SourceWatch } from './source-watch';

/** This many restarts, each this soon after the one before, are the server's own doing. */
const MOST_IN_A_ROW = 8;
const IN_A_ROW_MS = 1500;

interface LoopHost {
  connection: Connection;
  restart(): void;
  /** Resolves once the lists of the newest handshake have come. */
  listed(): Promise<unknown>;
  onChange(): void;
}

/** Restarts one server when its code changes, and makes its last call again. */
export class EditLoop {
  lastCall?: CallRequest;
  private source?: { watch: SourceWatch; key: string; ready?: boolean };
  private problem?: string;
  private inARow = 0;
  private settledAt = -Infinity;
  private closed = false;

  constructor(private readonly host: LoopHost) {}

  async view(): Promise<LoopView> {
    const { server } = this.host.connection;
    return {
      ...(await readLoopSettings(server)),
      canWatch: server.command !== undefined,
      guessedPath: guessPath(server),
      watching: this.source?.ready === true,
      problem: this.problem,
    };
  }

  async change(change: Partial<LoopSettings>): Promise<void> {
    await changeLoopSettings(this.host.connection.server, change);
    this.inARow = 0;
    this.watchAs(await readLoopSettings(this.host.connection.server));
  }

  /** Goes with each start. `connecting` gives no conversation if the start fails, and the files are watched even then. */
  async accompany(connecting: Promise<Conversation | undefined>): Promise<void> {
    const { lastCall } = this;
    try {
      const settings = await readLoopSettings(this.host.connection.server);
      this.watchAs(settings);
      const conversation = await connecting;
      if (settings.rerun && lastCall && conversation?.isBare === false)
        await this.rerun(conversation, lastCall, settings);
    } catch (error) {
      this.stop(messageOf(error));
    }
    this.settledAt = performance.now();
  }

  close(): void {
    this.closed = true;
    this.stop();
  }

  private async rerun(
    conversation: Conversation,
    call: CallRequest,
    { trusted }: LoopSettings,
  ): Promise<void> {
    const { connection } = this.host;
    await this.host.listed();
    if (connection.conversation !== conversation || connection.status !== 'ready' || call !== this.lastCall)
      return;
    const tool = call.method === 'tools/call' ? conversation.tool(call.name) : undefined;
    if (isMarkedDestructive(tool) && !trusted.includes(call.name))
      return this.note(`${call.name} is marked destructive, so it is not called again by itself.`);
    this.note(`Running the last call again: ${call.name}.`);
    await conversation.call(call.method, callParams(conversation, call)).outcome.catch(() => {});
  }

  private watchAs({ watch, paths }: LoopSettings): void {
    const { server } = this.host.connection;
    if (!watch || !server.command || this.closed) return this.stop();
    const named =
      paths.length > 0
        ? paths.map((path) => resolve(server.cwd ?? '.', path))
        : [guessPath(server) ?? []].flat();
    const key = JSON.stringify(named);
    if (key === this.source?.key) return this.host.onChange();
    if (named.length === 0) return this.stop('Name the files or folders to watch.');
    const missing = named.find((path) => !existsSync(path));
    if (missing) return this.stop(`${missing} does not exist, so nothing is watched.`);
    this.stop();
    const listeners = {
      changed: (path: string) => this.restartFor(path),
      failed: (problem: string) => this.stop(problem),
    };
    const source: typeof this.source = {
      watch: new SourceWatch(
        named.map((path) => realpathSync(path)),
        listeners,
      ),
      key,
    };
    this.source = source;
    void source.watch.ready.then(() => {
      source.ready = true;
      this.host.onChange();
    });
  }

  private restartFor(path: string): void {
    const { status, server } = this.host.connection;
    if (status === 'closed') return;
    const shown = relative(server.cwd ?? '.', path);
    const name = shown.startsWith('..') ? path : shown;
    const soon = status === 'connecting' || performance.now() - this.settledAt < IN_A_ROW_MS;
    this.inARow = soon ? this.inARow + 1 : 0;
    if (this.inARow >= MOST_IN_A_ROW) {
      this.inARow = 0;
      return this.stop(
        `${name} changes with every restart, so watching has stopped. Watch only what you edit, or restart to go on.`,
      );
    }
    this.note(`${name} has changed.`);
    this.host.restart();
  }

  private stop(problem?: string): void {
    void this.source?.watch.close();
    this.source = undefined;
    if (problem && problem !== this.problem) this.note(problem);
    this.problem = problem;
    this.host.onChange();
  }

  private note(message: string): void {
    this.host.connection.recording.append({ type: 'connection', event: 'notice', message });
  }
}
