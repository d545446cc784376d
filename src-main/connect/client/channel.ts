import { errorOf, type Message } from '@shared/messages';
import type { Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import type { TransportKind } from '@shared/transport-kind';
import { flowAt, flowOf } from '../../recording/flows/flows';
import type { LiveRecording } from '../../recording/store/live-recording';
import type { Arrival, RecordedMessage } from '../../recording/store/recording';
import { createTransport } from '../transports/create-transport';
import { CLOSED, notice } from '../transports/notices';
import { type Authorizer, ConnectionError, type Transport, type Wire } from '../transports/transport';
import { afterInput } from '../transports/waiting';
import { OpenRequests } from './open-requests';
import { NoResponse, type Outbound, SentFrame } from './sent-frame';
import { errorWithoutId, StrayResponses, wrongId } from './stray-responses';

/** An unreadable response may be a debug print of the real one, which then follows at once. */
const REAL_RESPONSE_WAIT_MS = 250;

export interface ChannelOptions {
  server: ServerConfig;
  recording: LiveRecording;
  authorizer?: Authorizer;
  /** A request or notification from the server. */
  onMessage(incoming: RecordedMessage, channel: Channel): void;
  onLost(failure: Failure, channel: Channel): void;
  onSessionLost?(channel: Channel): void;
}

/** One run of one transport, and the requests in flight on it. */
export class Channel {
  ended?: Failure;
  /** While set, a response under an id that nobody used ends the wait: only one thing can have been meant. */
  initializing = true;
  private transport?: Transport;
  private readonly waiting = new OpenRequests<SentFrame>();
  private readonly strays = new StrayResponses();
  private readonly stopObserving: () => void;
  readonly wire: Wire;

  constructor(
    readonly kind: TransportKind,
    private readonly options: ChannelOptions,
  ) {
    const { recording } = options;
    this.stopObserving = recording.observe((arrival) => this.receive(arrival));
    this.wire = {
      record: (entry, arrivedAt) => recording.append(entry, arrivedAt),
      sessionLost: () => options.onSessionLost?.(this),
      lost: (failure) => {
        this.end(failure);
        options.onLost(failure, this);
      },
    };
  }

  async start(): Promise<void> {
    const transport = await createTransport(
      this.kind,
      this.options.server,
      this.wire,
      this.options.authorizer,
    );
    if (this.ended) throw new ConnectionError(this.ended);
    this.transport = transport;
    await transport.start();
  }

  listen(headers: Record<string, string>): void {
    this.transport?.listen?.(headers);
  }

  /** Records what has come without a newline, as the last look before a timeout. */
  flush(): void {
    this.transport?.flush?.();
  }

  send(frame: Outbound): SentFrame {
    const { transport, waiting } = this;
    if (this.ended || !transport) throw new ConnectionError(this.ended ?? CLOSED);
    return new SentFrame({ recording: this.options.recording, transport, waiting }, frame);
  }

  async close(failure: Failure = CLOSED, patienceMs?: number): Promise<void> {
    this.end(failure);
    await this.transport?.close(patienceMs);
  }

  private end(failure: Failure): void {
    this.ended ??= failure;
    this.stopObserving();
    for (const { reject } of this.waiting.takeAll()) reject(new NoResponse(failure));
  }

  private receive({ record, parsed }: Arrival): void {
    if (record.type !== 'frame' || record.from !== 'server' || !parsed) return;
    for (const message of parsed.messages) {
      const incoming = { seq: record.seq, t: record.t, json: parsed.json ?? '', message };
      if (message.kind !== 'response') this.options.onMessage(incoming, this);
      else this.settle(incoming);
    }
    const stray = this.waiting.size > 0 ? this.strays.inspect(record, parsed) : undefined;
    const request = stray && (stray.id === undefined ? this.waiting.onlyCall() : this.waiting.get(stray.id));
    if (!stray || !request) return;
    request.nearMiss = stray.failure;
    afterInput(REAL_RESPONSE_WAIT_MS, () => request.abandon('transport', request.nearMiss ?? stray.failure));
  }

  private settle(response: RecordedMessage): void {
    const { recording } = this.options;
    // An HTTP refusal often has no id, or a made-up one, but the recording has paired it by its exchange.
    const waiting =
      this.waiting.get(response.message.id) ??
      this.waiting.all().find(({ seq }) => flowAt(recording, seq)?.firstResponseMs !== undefined);
    if (waiting) waiting.settle(response);
    else if (!flowOf(recording, response.seq)) queueMicrotask(() => this.explainUnknownId(response.message));
  }

  private explainUnknownId(response: Message): void {
    const { id = 'null', value } = response;
    const sameDigits = this.waiting.get(id.startsWith('"') ? id.slice(1, -1) : `"${id}"`);
    const meant = sameDigits ?? this.waiting.onlyCall();
    const repeat = !sameDigits && meant !== undefined && Number(id) >= 1 && Number(id) < Number(meant.id);
    if (!meant || repeat) return;
    // An error without an id may be about a notification, or about anything else.
    if (id === 'null' && !('result' in value))
      return void (meant.nearMiss = errorWithoutId(errorOf(response)));
    const failure = wrongId(id, meant.method, meant.id);
    meant.nearMiss = failure;
    if (sameDigits || this.initializing) meant.abandon('transport', failure);
    else notice(this.wire, failure.message);
  }
}
