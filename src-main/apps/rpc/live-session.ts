import type { PendingInput } from '@shared/api/calls';
import type { Topic } from '@shared/api/topics';
import type { SessionSummary } from '@shared/api/workspace';
import { maskedTarget } from '@shared/describe-server';
import type { ServerConfig } from '@shared/server-config';
import { hasSuggestedName, nameInServerInfo } from '@shared/server-name';
import { listServers } from '../../connect/config/saved-servers';
import { SessionChecks } from '../../workflows/probe/session-checks';
import { RecordedConnection } from '../../api/wiring';
import type { Conversation } from '../../connect/client/conversation';
import { applyLogLevel } from '../../connect/client/log-level';
import { Watcher } from '../../connect/client/watcher';
import { EditLoop } from '../../workflows/watch/edit-loop';
import type { LiveRecording } from '../../recording/store/live-recording';
import type { Host } from './host';
import { Reachability } from './reachability';
import { Session } from './session';
import { WindowGuide } from './window-guide';

interface OpenInputRequest extends PendingInput {
  respond(result: string | undefined): void;
}

/** A connection that the window drives. */
export class LiveSession extends Session {
  declare readonly recording: LiveRecording;
  readonly connection: RecordedConnection;
  readonly loginGuide: WindowGuide;
  readonly editLoop: EditLoop;
  readonly watcher = new Watcher();
  readonly inputRequests = new Map<number, OpenInputRequest>();
  readonly checks = new SessionChecks({
    server: () => this.connection.server,
    muted: () => this.findings.muted,
    changed: () => this.changed(`findings:${this.id}`),
  });
  /** Called once, after the next handshake. */
  onConnected?: () => void;
  private readonly reachability = new Reachability();
  /** It is not saved, and nobody has named it. */
  private isUnnamed = false;
  private lastInputRequest = 0;

  constructor(id: string, server: ServerConfig, changed: (topic: Topic) => void, host: Host, path?: string) {
    const loginGuide = new WindowGuide(host, () => this.changedAll());
    const connection = new RecordedConnection(server, {
      record: path,
      remembersEra: true,
      offersApps: true,
      loginGuide,
      onInputRequest: (request, signal) => this.awaitInput(request, signal),
      onNotification: (notification) => this.watcher.receive(notification),
      onReady: (conversation) => this.begin(conversation),
      onChange: () => changed('workspace'),
    });
    super(id, connection, changed);
    this.loginGuide = loginGuide;
    this.connection = connection;
    this.recording.observe(({ record }) => {
      if (this.reachability.take(record)) changed('workspace');
    });
    this.editLoop = new EditLoop({
      connection: this.connection,
      restart: () => this.start(),
      listed: () => this.watcher.listed,
      onChange: () => changed('servers'),
    });
  }

  /** Connects or restarts. A failure shows in the summary. */
  start(options?: { bare: boolean }): void {
    void this.checkName();
    void this.editLoop.accompany(this.connection.open(options).catch(() => undefined));
  }

  /** Its recording goes on, under the name that it began with. */
  rename(name: string): void {
    this.connection.server = { ...this.connection.server, name };
    void this.checkName();
  }

  override get serverName(): string {
    return this.connection.server.name;
  }

  override summary(): SessionSummary {
    const { server, status, failure, connectionTimeout } = this.connection;
    const recorded = super.summary();
    return {
      ...recorded,
      ...this.reachability.reach,
      name: server.name,
      label: (this.isUnnamed && nameInServerInfo(recorded.peer?.serverInfo)) || server.name,
      live: true,
      target: maskedTarget(server),
      skipsVerification: server.tls?.skipVerification === true,
      status,
      failure,
      login: this.loginGuide.wait,
      connecting:
        status === 'connecting' && connectionTimeout
          ? { since: connectionTimeout.since, deadline: connectionTimeout.deadline.at }
          : undefined,
    };
  }

  override async close(): Promise<void> {
    this.editLoop.close();
    this.findings.stop();
    await Promise.all([this.connection.close(), this.checks.stop()]);
    await this.recording.close();
  }

  private begin(conversation: Conversation): void {
    applyLogLevel(conversation, this.connection.server.logLevel).catch(() => {});
    this.watcher.begin(conversation);
    this.onConnected?.();
    this.onConnected = undefined;
  }

  private async checkName(): Promise<void> {
    const saved = await listServers().catch(() => []);
    const { server } = this.connection;
    this.isUnnamed = hasSuggestedName(server) && !saved.some(({ name }) => name === server.name);
    this.changed('workspace');
  }

  private awaitInput(request: Omit<PendingInput, 'id'>, signal: AbortSignal): Promise<string | undefined> {
    const id = ++this.lastInputRequest;
    return new Promise((resolve) => {
      const respond = (result: string | undefined): void => {
        this.inputRequests.delete(id);
        this.changed(`calls:${this.id}`);
        resolve(result);
      };
      if (signal.aborted) return resolve(undefined);
      this.inputRequests.set(id, { ...request, id, respond });
      signal.addEventListener('abort', () => respond(undefined));
      this.changed(`calls:${this.id}`);
    });
  }
}
