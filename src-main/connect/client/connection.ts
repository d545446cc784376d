import type { SessionStatus } from '@shared/api/workspace';
import { dig, type JsonObject } from '@shared/json/values';
import type { ListKind } from '@shared/lists';
import type { ConnectionEntry, Failure } from '@shared/records';
import { isRevision } from '@shared/revisions';
import type { ServerConfig } from '@shared/server-config';
import { transportKindOf, type TransportKind } from '@shared/transport-kind';
import { Login, type LoginGuide } from '../auth/login';
import { Investigation, maskFailure } from '../diagnosis/investigation';
import type { LiveRecording } from '../../recording/store/live-recording';
import { missingValuesFailure } from '../config/variables';
import { CLOSED, failureOf } from '../transports/notices';
import { ConnectionError } from '../transports/transport';
import type { Listing } from '../../recording/flows/listing';
import { Channel } from './channel';
import { Clocks } from './clocks';
import { Conversation, type ConversationHost, type Listeners } from './conversation';
import { type EraMemory, Handshake } from './handshake';
import { OpeningClock } from './opening-clock';
import type { Outcome } from './outcome';
import { Speaker } from './speaker';

export interface ConnectionOptions extends Listeners {
  recording: LiveRecording;
  /** Without one, a login that takes the browser fails. */
  loginGuide?: LoginGuide;
  /** After each handshake, a restart's and a renewed session's too. */
  onReady?(conversation: Conversation): void;
  /** Something changed that is in no record, such as a call's deadline. */
  onChange?(): void;
}

/** The life of a connection to one server: opening, failing, restarting and closing, all in one recording. */
export class Connection implements ConversationHost {
  status: SessionStatus = 'closed';
  failure?: Failure;
  /** The newest one, which stays readable after it has ended. */
  conversation?: Conversation;
  opening?: OpeningClock;
  /** Undefined for a server that takes none. */
  login?: Login;
  readonly recording: LiveRecording;
  readonly memory: EraMemory = {};
  private readonly clocks = new Clocks(this);
  private channel?: Channel;
  private lastId = 0;
  /** Goes up to call off an opening that is under way. */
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
    this.login = this.createLogin();
  }

  nextId(): number {
    return ++this.lastId;
  }

  toolSchema(name: string): unknown {
    return dig(this.conversation?.tool(name), 'inputSchema');
  }

  /** Connects, or restarts. `bare` skips the opening exchange. Rejects with a `ConnectionError`. */
  open({ bare = false } = {}): Promise<Conversation> {
    const kind = transportKindOf(this.server);
    const message = this.attempt === 0 ? 'Connecting.' : 'Restarting.';
    this.stopChannel(CLOSED);
    this.login?.cancel();
    if (this.login?.server !== this.server) this.login = this.createLogin();
    return this.establish(async (host) => {
      await this.stopping;
      this.recording.append({ type: 'connection', event: 'opening', transport: kind, message });
      const unset = missingValuesFailure(this.server);
      if (unset) throw new ConnectionError(unset);
      if (!bare) return new Handshake(host).run();
      const { protocol } = this.server;
      return new Speaker(await host.openChannel(kind), this, isRevision(protocol) ? protocol : undefined);
    });
  }

  /** The conversation, once any opening that is under way has ended. Rejects if there is none. */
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
    await Promise.all([this.stopping, this.login?.close()]);
    if (wasOpen && attempt === this.attempt)
      this.recording.append({ type: 'connection', event: 'closed', message: 'Disconnected.' });
  }

  /** A further run of the transport, with no handshake, once the connection is closed. `close()` ends it. */
  async probeChannel(kind: TransportKind): Promise<Channel> {
    const channel = (this.channel = this.createChannel(kind));
    await channel.start();
    return channel;
  }

  /** The call that found it out is not repeated: it may have had effects. */
  renewSession(conversation: Conversation): void {
    const { channel, revision } = conversation.speaker;
    if (conversation !== this.conversation || this.status !== 'ready' || conversation.isBare) return;
    this.recording.append({
      type: 'connection',
      event: 'fallback',
      message: 'The session has ended, so the handshake is made again. No call is repeated.',
    });
    this.establish((host) => new Handshake(host).initialize(channel, revision), true).catch(() => {});
  }

  private establish(
    speak: (host: ConstructorParameters<typeof Handshake>[0]) => Promise<Speaker>,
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
    const established = speak({
      server: this.server,
      memory: this.memory,
      nextId: () => this.nextId(),
      toolSchema: () => undefined,
      openChannel,
      answersWithin: (answer, milliseconds) => this.clocks.settlesWithin(answer, milliseconds),
    })
      .then(({ channel, revision }) => {
        check();
        if (channel.ended) throw new ConnectionError(channel.ended);
        return this.begin(new Speaker(channel, this, revision), renewal);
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
        investigation.stop();
      });
    this.settled = established.catch(() => {});
    return established;
  }

  private begin(speaker: Speaker, renewal: boolean): Conversation {
    const { channel, revision } = speaker;
    channel.opening = false;
    this.status = 'ready';
    this.recording.append({
      type: 'connection',
      event: 'ready',
      transport: channel.kind,
      protocolVersion: revision ?? '',
      message: revision ? `Connected with ${revision}.` : 'Open, with no handshake.',
    });
    const conversation = (this.conversation = new Conversation(
      speaker,
      this,
      renewal ? this.conversation : undefined,
    ));
    this.options.onReady?.(conversation);
    return conversation;
  }

  private createLogin(): Login | undefined {
    const { server, recording, options } = this;
    const wire = { record: recording.append.bind(recording) };
    return Login.for(server, wire, { guide: options.loginGuide, holdClocks: () => this.clocks.hold() });
  }

  private createChannel(kind: TransportKind): Channel {
    return new Channel(kind, {
      server: this.server,
      recording: this.recording,
      authorizer: this.login,
      onMessage: (incoming, channel) => {
        // A server may ping, or ask for roots, before the handshake is over.
        const known = this.conversation?.speaker.channel === channel ? this.conversation : undefined;
        (known ?? new Conversation(new Speaker(channel, this), this)).receive(incoming);
      },
      onLost: (failure, channel) => {
        if (channel === this.channel && this.status === 'ready') this.fail(failure);
      },
    });
  }

  /** Returns the function that stops it. */
  private startClock(expired: (failure: Failure) => void): () => void {
    const opening = (this.opening = new OpeningClock(this.server, this.recording, (failure) => {
      this.channel?.flush();
      setImmediate(() => this.opening === opening && expired(failure));
    }));
    this.options.onChange?.();
    return () => {
      opening.stop();
      if (this.opening === opening) this.opening = undefined;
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
