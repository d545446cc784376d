import type { SessionStatus } from '@shared/api/workspace';
import { formatDuration } from '@shared/format';
import { dig, type JsonObject } from '@shared/json/values';
import type { ListKind } from '@shared/lists';
import type { ConnectionEntry, Failure } from '@shared/records';
import { isProtocolVersion } from '@shared/protocol-versions';
import type { ServerConfig } from '@shared/server-config';
import { transportKindOf, type TransportKind } from '@shared/transport-kind';
import { Authorization, type AuthorizationGuide } from '../auth/authorization';
import { Investigation, maskFailure } from '../diagnosis/investigation';
import type { LiveRecording } from '../../recording/store/live-recording';
import { missingValuesFailure } from '../config/variables';
import { CLOSED, failureOf } from '../transports/notices';
import { ConnectionError } from '../transports/transport';
import type { Listing } from '../../recording/flows/listing';
import { Channel } from './channel';
import { Clocks } from './clocks';
import { Conversation, type ConversationHost, type Listeners } from './conversation';
import { type EraMemory, Handshake, type HandshakeHost } from './handshake';
import { ConnectionTimeout } from './connection-timeout';
import type { Outcome } from './outcome';
import { MessageSender } from './message-sender';

/** A server that loses this many sessions in so short a time would keep a watcher's lists renewing them for ever. */
const LOST_SESSIONS = { most: 10, withinMs: 10_000 };

export interface ConnectionOptions extends Listeners {
  recording: LiveRecording;
  /** Without one, authorization that takes the browser fails. */
  loginGuide?: AuthorizationGuide;
  /** For a saved server: one that was legacy at the last connect gets no `server/discover`, until a restart. */
  remembersEra?: boolean;
  /** Declares MCP Apps, unless the server's settings say otherwise. */
  offersApps?: boolean;
  /** After each handshake, a restart's and a renewed session's too. */
  onReady?(conversation: Conversation): void;
  /** Something changed that is in no record, such as a call's deadline. */
  onChange?(): void;
}

/** The life of a connection to one server: initializing, failing, restarting and closing, all in one recording. */
export class Connection implements ConversationHost {
  status: SessionStatus = 'closed';
  failure?: Failure;
  /** The newest one, which stays readable after it has ended. */
  conversation?: Conversation;
  connectionTimeout?: ConnectionTimeout;
  /** Undefined for a server that takes none. */
  login?: Authorization;
  readonly recording: LiveRecording;
  readonly memory: EraMemory = {};
  private readonly clocks = new Clocks(this);
  private channel?: Channel;
  private lastId = 0;
  private sessionsLostAt: number[] = [];
  private remembering?: Promise<unknown>;
  /** Goes up to call off a handshake that is under way. */
  private attempt = 0;
  private settled: Promise<unknown> = Promise.resolve();
  private stopping: Promise<unknown> = Promise.resolve();

  constructor(
    public server: ServerConfig,
    readonly options: ConnectionOptions,
  ) {
    this.recording = options.recording;
    this.recording.writer.onFailure = (message) =>
      this.fail({ stage: 'recording', message, advice: 'Free some disk space, then connect again.' });
    this.login = this.createAuthorization();
  }

  get offersApps(): boolean {
    return this.options.offersApps === true;
  }

  nextId(): number {
    return ++this.lastId;
  }

  toolSchema(name: string): unknown {
    return dig(this.conversation?.tool(name), 'inputSchema');
  }

  /** Connects, or restarts. `bare` skips the handshake. Rejects with a `ConnectionError`. */
  open({ bare = false } = {}): Promise<Conversation> {
    const kind = transportKindOf(this.server);
    const isFirst = this.attempt === 0;
    const message = isFirst ? 'Connecting.' : 'Restarting.';
    this.stopChannel(CLOSED);
    this.login?.cancel();
    if (this.login?.server !== this.server) this.login = this.createAuthorization();
    return this.establish(async (host) => {
      await this.stopping;
      this.recording.append({ type: 'connection', event: 'opening', transport: kind, message });
      const unset = missingValuesFailure(this.server);
      if (unset) throw new ConnectionError(unset);
      if (!bare) return this.handshake(host, isFirst);
      const { protocol } = this.server;
      return new MessageSender(
        await host.openChannel(kind),
        this,
        isProtocolVersion(protocol) ? protocol : undefined,
      );
    });
  }

  /** The conversation, once any handshake that is under way has ended. Rejects if there is none. */
  async ready(): Promise<Conversation> {
    for (let seen; seen !== this.settled;) await (seen = this.settled);
    if (this.status !== 'ready' || !this.conversation)
      throw new ConnectionError(this.failure ?? { stage: 'lost', message: 'The server is not connected.' });
    return this.conversation;
  }

  /** A request through all its input rounds and its task. `params` may hold `RawJson`. */
  async request(method: string, params?: JsonObject): Promise<Outcome> {
    return (await this.ready()).call(method, params).outcome;
  }

  async list(kind: ListKind): Promise<Listing> {
    return (await this.ready()).list(kind);
  }

  async close(): Promise<void> {
    const wasOpen = this.status === 'ready' || this.status === 'connecting';
    if (wasOpen) this.status = 'closed';
    const attempt = this.stopChannel(CLOSED);
    await Promise.all([this.stopping, this.remembering, this.login?.close()]);
    if (wasOpen && attempt === this.attempt)
      this.recording.append({ type: 'connection', event: 'closed', message: 'Disconnected.' });
  }

  /** A further run of the transport, with no handshake, once the connection is closed. `close()` ends it. */
  async probeChannel(kind: TransportKind): Promise<Channel> {
    const channel = (this.channel = this.createChannel(kind));
    await channel.start();
    return channel;
  }

  private async handshake(host: HandshakeHost, mayRecall: boolean): Promise<MessageSender> {
    const { server, memory } = this;
    if (!this.options.remembersEra || isProtocolVersion(server.protocol)) return new Handshake(host).run();
    const { recallLegacy, rememberLegacy } = await import('./saved-eras');
    // The file only saves a request, so one that cannot be read or written is passed over.
    const recalled = mayRecall ? await recallLegacy(server).catch(() => undefined) : undefined;
    try {
      return await new Handshake(host).run(recalled);
    } finally {
      if (!recalled || memory.legacy !== recalled)
        this.remembering = rememberLegacy(server, memory.legacy).catch(() => {});
    }
  }

  /** The call that found it out is not repeated: it may have had effects. */
  private renewSession(channel: Channel): void {
    const { sender } = this.conversation ?? {};
    if (sender?.channel !== channel || this.status !== 'ready' || !sender.protocolVersion) return;
    const now = Date.now();
    this.sessionsLostAt = [...this.sessionsLostAt.filter((at) => now - at < LOST_SESSIONS.withinMs), now];
    if (this.sessionsLostAt.length >= LOST_SESSIONS.most)
      return this.fail({
        stage: 'lost',
        message: `The server has lost ${LOST_SESSIONS.most} sessions within ${formatDuration(LOST_SESSIONS.withinMs)}.`,
        advice:
          'If it runs as several instances, route each session to one of them, or issue no session ids.',
      });
    this.recording.append({
      type: 'connection',
      event: 'fallback',
      message: 'The session has ended, so the handshake is made again. No call is repeated.',
    });
    this.establish((host) => new Handshake(host).initialize(channel, sender.protocolVersion), true).catch(
      () => {},
    );
  }

  private establish(
    shakeHands: (host: HandshakeHost) => Promise<MessageSender>,
    renewal = false,
  ): Promise<Conversation> {
    const attempt = ++this.attempt;
    const check = (): void => {
      if (attempt !== this.attempt) throw new ConnectionError(this.failure ?? CLOSED);
    };
    const openChannel = async (kind: TransportKind, note?: ConnectionEntry): Promise<Channel> => {
      check();
      await this.channel?.close();
      check();
      if (note) this.recording.append(note);
      const channel = (this.channel = this.createChannel(kind));
      await channel.start();
      return channel;
    };
    this.status = 'connecting';
    this.failure = undefined;
    const giveUp = (failure: Failure): void => {
      if (attempt === this.attempt && this.status === 'connecting') this.fail(failure);
    };
    const investigation = new Investigation(this.server, this.recording, giveUp);
    const stopClock = this.startClock((failure) => void investigation.explain(failure).then(giveUp));
    const allowRetries = this.login?.failOnce();
    const established = shakeHands({
      server: this.server,
      offersApps: this.offersApps,
      memory: this.memory,
      nextId: () => this.nextId(),
      toolSchema: () => undefined,
      openChannel,
      respondsWithin: (response, milliseconds) => this.clocks.settlesWithin(response, milliseconds),
    })
      .then(({ channel, protocolVersion }) => {
        check();
        if (channel.ended) throw new ConnectionError(channel.ended);
        return this.begin(new MessageSender(channel, this, protocolVersion), renewal);
      })
      .catch(async (error: unknown) => {
        check();
        const failure = await investigation.explain(failureOf(error, 'start'));
        check();
        this.fail(failure);
        throw new ConnectionError(failure);
      })
      .finally(() => {
        stopClock();
        allowRetries?.();
        investigation.stop();
      });
    this.settled = established.catch(() => {});
    return established;
  }

  private begin(sender: MessageSender, renewal: boolean): Conversation {
    const { channel, protocolVersion } = sender;
    channel.initializing = false;
    this.status = 'ready';
    this.recording.append({
      type: 'connection',
      event: 'ready',
      transport: channel.kind,
      protocolVersion: protocolVersion ?? '',
      message: protocolVersion ? `Connected with ${protocolVersion}.` : 'Open, with no handshake.',
    });
    const conversation = (this.conversation = new Conversation(
      sender,
      this,
      renewal ? this.conversation : undefined,
    ));
    this.options.onReady?.(conversation);
    return conversation;
  }

  private createAuthorization(): Authorization | undefined {
    const { server, recording, options } = this;
    const wire = { record: recording.append.bind(recording) };
    return Authorization.for(server, wire, {
      guide: options.loginGuide,
      holdClocks: () => this.clocks.hold(),
    });
  }

  private createChannel(kind: TransportKind): Channel {
    return new Channel(kind, {
      server: this.server,
      recording: this.recording,
      authorizer: this.login,
      onMessage: (incoming, channel) => {
        // A server may ping, or ask for roots, before the handshake is over.
        const known = this.conversation?.sender.channel === channel ? this.conversation : undefined;
        (known ?? new Conversation(new MessageSender(channel, this), this)).receive(incoming);
      },
      onSessionLost: (channel) => this.renewSession(channel),
      onLost: (failure, channel) => {
        if (channel === this.channel && this.status === 'ready') this.fail(failure);
      },
    });
  }

  /** Returns the function that stops it. */
  private startClock(expired: (failure: Failure) => void): () => void {
    const connectionTimeout = (this.connectionTimeout = new ConnectionTimeout(
      this.server,
      this.recording,
      (failure) => {
        this.channel?.flush();
        setImmediate(() => this.connectionTimeout === connectionTimeout && expired(failure));
      },
    ));
    this.options.onChange?.();
    return () => {
      connectionTimeout.stop();
      if (this.connectionTimeout === connectionTimeout) this.connectionTimeout = undefined;
      this.options.onChange?.();
    };
  }

  private fail(failure: Failure): void {
    if (this.status === 'failed' || this.status === 'closed') return;
    this.status = 'failed';
    this.failure = failure;
    this.recording.append({
      type: 'connection',
      event: 'failed',
      message: failure.message,
      failure: maskFailure(failure),
    });
    this.stopChannel(failure);
    this.options.onChange?.();
  }

  private stopChannel(failure: Failure): number {
    this.conversation?.end(failure);
    this.stopping = Promise.all([this.stopping, this.channel?.close(failure)]).then(() => {});
    this.channel = undefined;
    return ++this.attempt;
  }
}
