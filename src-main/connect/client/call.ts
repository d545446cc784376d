import { clip, formatDuration } from '@shared/format';
import { RawJson } from '@shared/json/exact';
import { dig, type JsonObject } from '@shared/json/values';
import { LIMITS } from '@shared/limits';
import { errorOf, hasInvalidResultType, needsInput, taskIn } from '@shared/messages';
import type { AbandonCause, Failure } from '@shared/records';
import { ERROR_CODES } from '@shared/protocol-versions';
import { partOf } from '../../recording/store/recording';
import { notice } from '../transports/notices';
import { Deadline } from './deadline';
import { type Outcome, outcomeOf } from './outcome';
import { inputRequestsIn } from '../../recording/flows/input-requests';
import { type InputSource, respondToInputRequest } from './input-handling';
import { LazyAbort } from './lazy-abort';
import type { MessageSender } from './message-sender';
import { NoResponse, type ReceivedResponse, type SentFrame } from './sent-frame';
import { followTask } from './tasks';

export interface CallContext extends InputSource {
  sender: MessageSender;
  timeoutMs: number;
  /** Fetches the tools again, and says whether this one's mirrored headers are now others. */
  headersChanged(tool: string): Promise<boolean>;
}

const ENDED = new DOMException('The call has ended.', 'AbortError');

/** One request with all that follows from it: input rounds, a task, its timeout and its cancellation. */
export class Call {
  readonly seq: number;
  /** Rejects with `NoResponse`. */
  readonly outcome: Promise<Outcome>;
  readonly deadline: Deadline;
  /** Set while it runs as a task, which is cancelled by a request of its own. */
  cancelTask?: () => void;
  private current: SentFrame;
  private refusals = 0;
  private readonly over = new LazyAbort();

  /** Without `request`, the first response is the outcome whatever it says. */
  constructor(
    readonly context: CallContext,
    first: SentFrame,
    request?: { method: string; params: JsonObject },
  ) {
    this.seq = first.seq;
    this.current = first;
    this.deadline = new Deadline(context.timeoutMs, () => this.timeOut());
    this.outcome = request ? this.run(request.method, request.params) : this.await(first).then(outcomeOf);
    const end = (): void => {
      this.deadline.stop();
      this.over.abort(ENDED);
    };
    // This comes before whatever else waits for the outcome.
    this.outcome.then(end, end);
  }

  get signal(): AbortSignal {
    return this.over.signal;
  }

  cancel(): void {
    const { cancelTask } = this;
    // A second try stops waiting for a task that will not end.
    this.cancelTask = undefined;
    if (cancelTask) cancelTask();
    else this.abandon('cancelled', { stage: 'answer', message: 'The call was cancelled.' });
  }

  cancelOn(signal?: AbortSignal): void {
    signal?.addEventListener('abort', () => this.cancel(), { signal: this.signal });
  }

  /** For the end of the channel, which is in the log already. */
  interrupt(failure: Failure): void {
    this.over.abort(new NoResponse(failure));
  }

  abandon(cause: AbandonCause, failure: Failure): NoResponse {
    const { sender } = this.context;
    const error = new NoResponse(failure);
    if (this.over.aborted || sender.channel.ended) return error;
    if (!sender.cancel(this.current, cause, failure)) {
      sender.channel.wire.record({
        type: 'connection',
        event: 'abandoned',
        request: this.seq,
        cause,
        message: failure.message,
      });
    }
    this.over.abort(error);
    return error;
  }

  /** Sends a further request of this call. */
  request(method: string, params: JsonObject): Promise<ReceivedResponse> {
    this.signal.throwIfAborted();
    this.deadline.extend();
    return this.await((this.current = this.context.sender.request(method, params)));
  }

  /** Waits for something other than the server, with the timeout standing still. */
  async aside<T>(work: Promise<T>): Promise<T> {
    const release = this.deadline.hold();
    const { signal } = this;
    const done = new AbortController();
    try {
      signal.throwIfAborted();
      const ended = new Promise<never>((_, reject) =>
        signal.addEventListener('abort', () => reject(signal.reason), { signal: done.signal }),
      );
      return await Promise.race([work, ended]);
    } finally {
      done.abort();
      release();
    }
  }

  /** Handles each of a response's `inputRequests` that is not in `handled`, and adds it there. */
  async gatherInput(response: ReceivedResponse, handled = new Set<string>()): Promise<Map<string, unknown>> {
    const responses = new Map<string, unknown>();
    for (const [key, input] of inputRequestsIn(response)) {
      if (handled.has(key)) continue;
      handled.add(key);
      const given = await this.aside(respondToInputRequest(this.context, input, this.signal));
      // An input round has no way to carry an error.
      if ('error' in given)
        throw this.abandon('cancelled', {
          stage: 'answer',
          message: `${given.error.message} The call cannot go on without it.`,
        });
      responses.set(key, given.result);
    }
    return responses;
  }

  checkRounds(rounds: number): void {
    if (rounds > LIMITS.inputRounds) throw this.stopAtLimit();
  }

  noteRefusal(): void {
    this.refusals++;
  }

  /** A legacy server has no rounds to count. One that asks on after this many refusals will not stop. */
  admitsInputRequest(): boolean {
    if (this.refusals < LIMITS.inputRounds) return true;
    this.stopAtLimit();
    return false;
  }

  private stopAtLimit(): NoResponse {
    return this.abandon('limit', {
      stage: 'answer',
      message: `Stopped after ${LIMITS.inputRounds} rounds: the server keeps asking for input.`,
    });
  }

  private async run(method: string, params: JsonObject): Promise<Outcome> {
    let response = await this.await(this.current);
    if (method === 'tools/call' && dig(errorOf(response.message), 'code') === ERROR_CODES.headerMismatch) {
      if (await this.aside(this.context.headersChanged(String(params.name)))) {
        notice(
          this.context.sender.channel.wire,
          'The tool’s mirrored headers have changed, so the refused call goes out again.',
        );
        response = await this.request(method, params);
      }
    }
    for (let round = 1; needsInput(response.message.value.result); round++) {
      this.checkRounds(round);
      const responses = await this.gatherInput(response);
      const state = partOf(response, 'result', 'requestState');
      const inputResponses = responses.size > 0 || state === undefined ? responses : undefined;
      response = await this.request(method, {
        ...params,
        inputResponses,
        requestState: state && new RawJson(state),
      });
    }
    const task = method === 'tools/call' ? taskIn(response.message.value.result) : undefined;
    const outcome = task ? await followTask(this, task) : outcomeOf(response);
    if (outcome.field === 'error' || !hasInvalidResultType(outcome.value)) return outcome;
    const resultType = clip(JSON.stringify(dig(outcome.value, 'resultType')), 100);
    throw this.abandon('transport', {
      stage: 'answer',
      message: `The result of ${method} has the resultType ${resultType}, so clients must treat it as invalid.`,
      advice: 'A final result has "resultType": "complete".',
    });
  }

  private async await(sent: SentFrame): Promise<ReceivedResponse> {
    const response = await sent.response;
    const { refusal } = response;
    if (refusal?.failure && (refusal.sessionLost || refusal.failure.stage === 'authorization'))
      throw new NoResponse(refusal.failure, refusal);
    return response;
  }

  private timeOut(): void {
    this.context.sender.channel.flush();
    const message = `No response or progress came for ${formatDuration(this.deadline.milliseconds)}.`;
    // What was flushed may have been the response.
    setImmediate(() => {
      const { nearMiss } = this.current;
      this.abandon('timeout', {
        stage: 'answer',
        advice: 'If the server needs longer, raise the timeout or have it report progress.',
        ...nearMiss,
        message: nearMiss ? `${message} ${nearMiss.message}` : message,
      });
    });
  }
}
