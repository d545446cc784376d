import { isRedirect } from '@shared/challenge-header';
import { errorOf, type Message } from '@shared/messages';
import type { AbandonCause, Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import type { TransportKind } from '@shared/transport-kind';
import { flowAt, flowOf } from '../../recording/flows/flows';
import type { LiveRecording } from '../../recording/store/live-recording';
import { payloadOf } from '../../recording/store/payload';
import type { Arrival, RecordedMessage } from '../../recording/store/recording';
import { createTransport } from '../transports/create-transport';
import { CLOSED, notice, undelivered } from '../transports/notices';
import {
  type Authorizer,
  ConnectionError,
  type Delivery,
  type Transport,
  type Wire,
} from '../transports/transport';
import { afterInput } from '../transports/waiting';
import { type OpenRequest, OpenRequests } from './open-requests';
import { errorWithoutId, StrayResponses, wrongId } from './stray-responses';

/** An unreadable response may be a debug print of the real one, which then follows at once. */
const REAL_RESPONSE_WAIT_MS = 250;

/** A request that will get no response. The reason is already in the log. */
export class NoResponse extends ConnectionError {
  constructor(
    failure: Failure,
    readonly delivery?: Delivery,
  ) {
    super(failure);
  }
}

export interface ReceivedResponse extends RecordedMessage {
  /** Where it came under an HTTP error status. */
  refusal?: Delivery;
}

export interface Outbound {
  bytes: Buffer;
  headers?: Record<string, string | null>;
  /** Set to wait for the response. */
  request?: { id: string; method: string };
}

export interface Sent {
  seq: number;
  delivery: Promise<Delivery>;
  /** Rejects with `NoResponse`. It never settles for a frame that is no request. */
  response: Promise<ReceivedResponse>;
  /** What came that may have been meant as its response, and why it was none. */
  nearMiss(): Failure | undefined;
  /** Whether the server has turned it away, and it waits for authorization to be sent again. */
  awaitsAuthorization(): boolean;
  /** Stops waiting, and on HTTP can close the response too. False if its response had come. */
  abandon(cause: AbandonCause, failure: Failure, options?: { hangUp?: boolean }): boolean;
}

interface Waiting extends OpenRequest, Pick<Sent, 'seq' | 'abandon' | 'nearMiss'> {
  method: string;
  suspect(nearMiss: Failure): void;
  resolve(response: RecordedMessage): void;
  reject(error: NoResponse): void;
}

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
  private readonly waiting = new OpenRequests<Waiting>();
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

  send({ bytes, headers = {}, request }: Outbound): Sent {
    const { transport, wire } = this;
    if (this.ended || !transport) throw new ConnectionError(this.ended ?? CLOSED);
    const seq = wire.record({ type: 'frame', from: 'client', ...payloadOf(bytes) });
    const hangingUp = new AbortController();
    let nearMiss: Failure | undefined;
    const suspect = (failure: Failure): void => void (nearMiss = failure);
    const isWaiting = (): boolean => request !== undefined && this.waiting.get(request.id)?.seq === seq;
    const giveUp = (cause: AbandonCause, failure: Failure, delivery?: Delivery): boolean => {
      const waiting = isWaiting() ? this.waiting.take(request?.id) : undefined;
      if (waiting)
        wire.record({
          type: 'connection',
          event: 'abandoned',
          request: seq,
          cause,
          message: failure.message,
        });
      waiting?.reject(new NoResponse(failure, delivery));
      return waiting !== undefined;
    };
    const abandon: Sent['abandon'] = (cause, failure, { hangUp } = {}) => {
      const wasWaiting = giveUp(cause, failure);
      if (wasWaiting && hangUp) hangingUp.abort();
      return wasWaiting;
    };
    const received = new Promise<RecordedMessage>((resolve, reject) => {
      if (!request) return;
      this.waiting
        .get(request.id)
        ?.abandon('cancelled', { stage: 'answer', message: `Another request took its id, ${request.id}.` });
      this.waiting.add({
        ...request,
        seq,
        abandon,
        suspect,
        nearMiss: () => nearMiss,
        resolve,
        reject,
      });
    });
    const { failure: unrecorded } = this.options.recording.writer;
    const sending = unrecorded
      ? Promise.resolve(undelivered({ stage: 'recording', message: unrecorded }))
      : transport.send({
          seq,
          bytes,
          headers,
          shouldResume: isWaiting,
          // Node makes a signal when it is first asked for, and only HTTP asks.
          get signal() {
            return hangingUp.signal;
          },
        });
    const delivery = sending.then((outcome) => {
      if (outcome.final) giveUp('transport', outcome.failure ?? nearMiss ?? noResponseIn(outcome), outcome);
      return outcome;
    });
    const httpStatus = (): number => flowAt(this.options.recording, seq)?.httpStatus ?? 0;
    const response = received.then(async (message): Promise<ReceivedResponse> =>
      httpStatus() >= 400 ? { ...message, refusal: await delivery } : message,
    );
    response.catch(() => {});
    const awaitsAuthorization = (): boolean => {
      const status = httpStatus();
      return status === 401 || status === 403 || isRedirect(status);
    };
    return { seq, delivery, response, abandon, awaitsAuthorization, nearMiss: () => nearMiss };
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
    request.suspect(stray.failure);
    afterInput(REAL_RESPONSE_WAIT_MS, () =>
      request.abandon('transport', request.nearMiss() ?? stray.failure),
    );
  }

  private settle(response: RecordedMessage): void {
    const { recording } = this.options;
    // An HTTP refusal often has no id, or a made-up one, but the recording has paired it by its exchange.
    const waiting =
      this.waiting.get(response.message.id) ??
      this.waiting.all().find(({ seq }) => flowAt(recording, seq)?.firstResponseMs !== undefined);
    if (waiting) this.waiting.take(waiting.id)?.resolve(response);
    else if (!flowOf(recording, response.seq)) queueMicrotask(() => this.explainUnknownId(response.message));
  }

  private explainUnknownId(response: Message): void {
    const { id = 'null', value } = response;
    const sameDigits = this.waiting.get(id.startsWith('"') ? id.slice(1, -1) : `"${id}"`);
    const meant = sameDigits ?? this.waiting.onlyCall();
    const repeat = !sameDigits && meant !== undefined && Number(id) >= 1 && Number(id) < Number(meant.id);
    if (!meant || repeat) return;
    // An error without an id may be about a notification, or about anything else.
    if (id === 'null' && !('result' in value)) return meant.suspect(errorWithoutId(errorOf(response)));
    const failure = wrongId(id, meant.method, meant.id);
    meant.suspect(failure);
    if (sameDigits || this.initializing) meant.abandon('transport', failure);
    else notice(this.wire, failure.message);
  }
}

function noResponseIn({ status }: Delivery): Failure {
  return {
    stage: 'answer',
    message: `The HTTP response${status ? ` (${status})` : ''} ended without a JSON-RPC response to the request.`,
    advice: 'The server has to send the JSON-RPC response before it ends the body or the stream.',
  };
}
