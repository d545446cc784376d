import { isRedirect } from '@shared/challenge-header';
import type { AbandonCause, Failure } from '@shared/records';
import { flowAt } from '../../recording/flows/flows';
import type { LiveRecording } from '../../recording/store/live-recording';
import { payloadOf } from '../../recording/store/payload';
import type { RecordedMessage } from '../../recording/store/recording';
import { undelivered } from '../transports/notices';
import { ConnectionError, type Delivery, type Outgoing, type Transport } from '../transports/transport';
import { LazyAbort } from './lazy-abort';
import type { OpenRequest, OpenRequests } from './open-requests';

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
  headers?: Outgoing['headers'];
  /** Set to wait for the response. */
  request?: { id: string; method: string };
}

/** The channel that a frame goes out on. */
interface ChannelParts {
  recording: LiveRecording;
  transport: Transport;
  waiting: OpenRequests<SentFrame>;
}

function ignore(): void {}

/** A frame from its sending until its response. */
export class SentFrame implements Outgoing, OpenRequest {
  readonly seq: number;
  readonly bytes: Buffer;
  readonly headers: Outgoing['headers'];
  /** These two are empty for a frame that is no request. */
  readonly id: string;
  readonly method: string;
  readonly delivery: Promise<Delivery>;
  /** Rejects with `NoResponse`. It never settles for a frame that is no request. */
  readonly response: Promise<ReceivedResponse>;
  /** What came that may have been meant as its response, and why it was none. */
  nearMiss?: Failure;
  reject!: (error: NoResponse) => void;
  private resolve!: (response: ReceivedResponse | Promise<ReceivedResponse>) => void;
  private readonly hangingUp = new LazyAbort();

  /** Records and sends it. */
  constructor(
    private readonly channel: ChannelParts,
    { bytes, headers = {}, request }: Outbound,
  ) {
    const { recording, transport, waiting } = channel;
    this.seq = recording.append({ type: 'frame', from: 'client', ...payloadOf(bytes) });
    this.bytes = bytes;
    this.headers = headers;
    this.id = request?.id ?? '';
    this.method = request?.method ?? '';
    this.response = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    this.response.catch(ignore);
    if (request) {
      waiting
        .get(request.id)
        ?.abandon('cancelled', { stage: 'answer', message: `Another request took its id, ${request.id}.` });
      waiting.add(this);
    }
    const { failure: unrecorded } = recording.writer;
    const sending = unrecorded
      ? Promise.resolve(undelivered({ stage: 'recording', message: unrecorded }))
      : transport.send(this);
    this.delivery = sending.then((outcome) => {
      if (outcome.final)
        this.giveUp('transport', outcome.failure ?? this.nearMiss ?? noResponseIn(outcome), outcome);
      return outcome;
    });
  }

  get signal(): AbortSignal {
    return this.hangingUp.signal;
  }

  /** Whether the server has turned it away, and it waits for authorization to be sent again. */
  get awaitsAuthorization(): boolean {
    const { httpStatus } = this;
    return httpStatus === 401 || httpStatus === 403 || isRedirect(httpStatus);
  }

  shouldResume(): boolean {
    return this.channel.waiting.has(this);
  }

  settle(response: RecordedMessage): void {
    this.channel.waiting.take(this.id);
    this.resolve(
      this.httpStatus >= 400 ? this.delivery.then((refusal) => ({ ...response, refusal })) : response,
    );
  }

  /** Stops waiting, and on HTTP can close the response too. False if its response had come. */
  abandon(cause: AbandonCause, failure: Failure, { hangUp }: { hangUp?: boolean } = {}): boolean {
    const wasWaiting = this.giveUp(cause, failure);
    if (wasWaiting && hangUp) this.hangingUp.abort(AbortSignal.abort().reason);
    return wasWaiting;
  }

  private get httpStatus(): number {
    return flowAt(this.channel.recording, this.seq)?.httpStatus ?? 0;
  }

  private giveUp(cause: AbandonCause, failure: Failure, delivery?: Delivery): boolean {
    const { recording, waiting } = this.channel;
    if (!waiting.has(this)) return false;
    waiting.take(this.id);
    const { message } = failure;
    recording.append({ type: 'connection', event: 'abandoned', request: this.seq, cause, message });
    this.reject(new NoResponse(failure, delivery));
    return true;
  }
}

function noResponseIn({ status }: Delivery): Failure {
  return {
    stage: 'answer',
    message: `The HTTP response${status ? ` (${status})` : ''} ended without a JSON-RPC response to the request.`,
    advice: 'The server has to send the JSON-RPC response before it ends the body or the stream.',
  };
}
