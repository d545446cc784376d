import { asNumber, asString, dig } from '@shared/json/values';
import { errorOf, type Message, needsInput, subjectOf, taskIn } from '@shared/messages';
import { isError, isInterrupted, type Outcome, outcomeIn } from '@shared/outcome';
import { pushTo } from '@shared/push-to';
import { otherSide, type FrameEntry, type Side } from '@shared/records';
import { META } from '@shared/protocol-versions';
import { Flag, NONE, type RecordIndex } from './record-index';

export const MAY_ASK = new Set(['tools/call', 'resources/read', 'prompts/get', 'tasks/result']);
const keyOf = (value: unknown): string => (typeof value === 'object' ? '' : JSON.stringify(value));
const tokenKey = (token: unknown): unknown => (typeof token === 'object' ? null : token);

/** Links each response to its request, and progress, input requests, retries and polls to their call. It decides each outcome. */
export class Pairing {
  /** Requests with no response, by sender and id. One that was cancelled or timed out stays, for a late response. */
  private readonly open: Record<Side, Map<string, number>> = { client: new Map(), server: new Map() };
  private readonly byProgressToken: Record<Side, Map<unknown, number>> = {
    client: new Map(),
    server: new Map(),
  };
  private readonly byTask = new Map<string, number>();
  /** Calls whose last result asked for input, by method, name and `requestState`. */
  private readonly awaitingRetry = new Map<string, number>();
  /** The client's calls that may make the server send a request, oldest first. Those that are over go when they are last. */
  private readonly mayAsk: number[] = [];
  /** No flow before this slot is pending. */
  private firstPending = 0;

  constructor(private readonly index: RecordIndex) {}

  add(slot: number, frame: FrameEntry, message: Message): void {
    if (message.kind === 'response') return this.addResponse(slot, frame, message);
    const parent = this.callOf(slot, frame, message);
    if (parent !== NONE && this.index.parentOf(slot) === NONE) this.adopt(parent, slot);
    if (message.kind === 'request') this.addRequest(slot, frame, message);
    else if (message.method === 'notifications/cancelled') this.cancel(slot, frame, message);
    else if (
      parent !== NONE &&
      message.method?.startsWith('notifications/tasks') &&
      dig(message.value.params, 'status') === 'cancelled'
    )
      this.end(this.index.parentOf(slot), slot, 'cancelled');
  }

  adopt(request: number, slot: number): void {
    const parent = this.index.parentOf(request);
    const root = parent === NONE ? request : parent;
    this.index.parent[slot] = root;
    pushTo(this.index.children, root, slot);
  }

  /** The sender has stopped waiting for a request, and so for the call that it is part of. */
  interrupt(request: number, by: number, outcome: Outcome): void {
    this.index.mark(request, 0, Flag.pending);
    if (this.end(request, by, outcome)) this.end(this.callAround(request), by, outcome);
  }

  /** The channel is gone, and with it every response still owed. */
  reset(by: number): void {
    for (const requests of Object.values(this.open)) {
      for (const slot of requests.values()) this.interrupt(slot, by, 'lost');
      requests.clear();
    }
    for (const tokens of Object.values(this.byProgressToken)) tokens.clear();
    // Between two rounds or two polls, a call has no open request.
    for (; this.firstPending < by; this.firstPending++)
      if (this.index.outcomeAt(this.firstPending) === 'pending') this.end(this.firstPending, by, 'lost');
  }

  /** The first end of a flow counts. A batch, whose requests share one outcome, has that of its worst. */
  private end(request: number, by: number, outcome: Outcome): boolean {
    const before = this.index.outcomeAt(request);
    const isOpen =
      before === 'pending' ||
      (this.index.has(request, Flag.batch) &&
        (before === 'ok' || (isError(before) && isInterrupted(outcome))));
    if (isOpen) this.index.setOutcome(request, outcome, by);
    return isOpen;
  }

  /** The call that a retry or a poll carries on. A server's request during a call has no part in its outcome. */
  private callAround(request: number): number {
    return this.index.has(request, Flag.fromServer) ? NONE : this.index.parentOf(request);
  }

  private cancel(slot: number, frame: FrameEntry, message: Message): void {
    const request = this.cancelled(frame, message);
    // A host's timeout shows on the wire only as the reason that it gives.
    const timedOut = /timed? ?out/i.test(asString(dig(message.value.params, 'reason')) ?? '');
    const outcome = timedOut ? 'timeout' : 'cancelled';
    if (!this.index.methodAt(request).startsWith('tasks/')) return this.interrupt(request, slot, outcome);
    // The task goes on: only `tasks/cancel` ends it.
    this.index.mark(request, 0, Flag.pending);
    this.end(request, slot, outcome);
  }

  /** A task outlives its connection and a failed poll, and in the legacy era only `tasks/result` has its result. */
  private resume(call: number, method?: string): void {
    const { index } = this;
    const end = index.endOf(call);
    const polled = index.methodAt(end) === 'tasks/get' && index.outcomeAt(call) !== 'cancelled';
    if (
      index.outcomeAt(call) !== 'lost' &&
      !(polled && (method === 'tasks/result' || index.has(end, Flag.error)))
    )
      return;
    index.setOutcome(call, 'pending');
    this.firstPending = Math.min(this.firstPending, call);
  }

  private addRequest(slot: number, frame: FrameEntry, message: Message): void {
    this.open[frame.from].set(message.id ?? '', slot);
    this.index.mark(slot, Flag.pending);
    this.index.setOutcome(slot, 'pending');
    const call = this.callAround(slot);
    if (call !== NONE) this.resume(call, message.method);
    if (frame.from === 'client') pushTo(this.index.requests, message.method ?? '', slot);
    if (frame.from === 'client' && MAY_ASK.has(message.method ?? '')) {
      this.newestOpenCall();
      this.mayAsk.push(slot);
    }
    const token = dig(message.value, 'params', '_meta', 'progressToken');
    if (token !== undefined) this.byProgressToken[frame.from].set(tokenKey(token), slot);
  }

  private addResponse(slot: number, frame: FrameEntry, message: Message): void {
    const { index } = this;
    const error = errorOf(message);
    const { result } = message.value;
    const outcome = outcomeIn(message.value);
    const failed = outcome === 'ok' ? 0 : Flag.error;
    index.mark(slot, failed);
    index.status[slot] = asNumber(dig(error, 'code')) ?? 0;

    const request = this.takeRequest(frame, message);
    if (request === NONE) return index.mark(slot, Flag.invalid);
    index.partner[request] = slot;
    index.mark(request, failed, Flag.pending);
    if (index.partnerOf(slot) === NONE) {
      index.partner[slot] = request;
      index.parent[slot] = index.parentOf(request);
      index.method[slot] = index.method[request] ?? 0;
      index.name[slot] = index.name[request] ?? 0;
    }
    if (MAY_ASK.has(index.methodAt(request))) this.noteInterim(slot, request, result);

    const call = this.callAround(request);
    const goesOn = index.has(slot, Flag.interim);
    if (goesOn && call === NONE) return;
    if (!this.end(request, slot, outcome) || goesOn || call === NONE) return;
    const ofCall = outcomeOfCall(index.methodAt(request), message);
    if (ofCall) this.end(call, slot, ofCall);
  }

  private noteInterim(slot: number, request: number, result: unknown): void {
    const task = taskIn(result);
    if (task) {
      this.byTask.set(String(task.taskId), request);
      const parent = this.index.parentOf(request);
      this.index.tasks.push(parent === NONE ? request : parent);
    } else if (needsInput(result)) this.awaitingRetry.set(this.retryKey(request, result), request);
    else return;
    this.index.mark(slot, Flag.interim);
  }

  private takeRequest(frame: FrameEntry, message: Message): number {
    const requests = this.open[otherSide(frame.from)];
    // Hosts that share a listener each count their ids from the start.
    const own = this.carrierOf(frame);
    if (
      this.index.has(own, Flag.pending) &&
      this.index.idAt(own) === message.id &&
      requests.get(message.id) !== own
    )
      return own;
    // An HTTP refusal often has no id, or a made-up one, but its exchange says which request it is for.
    const carrier = errorOf(message) === undefined ? NONE : own;
    const id =
      requests.has(message.id ?? '') || !this.index.has(carrier, Flag.pending)
        ? message.id
        : this.index.idAt(carrier);
    const request = requests.get(id ?? '') ?? NONE;
    requests.delete(id ?? '');
    return request;
  }

  /** The client's frame whose HTTP response carried this one. */
  private carrierOf(frame: FrameEntry): number {
    return frame.http === undefined ? NONE : this.index.parentOf(this.index.slotOf(frame.http));
  }

  private cancelled(frame: FrameEntry, message: Message): number {
    return this.open[frame.from].get(keyOf(dig(message.value, 'params', 'requestId'))) ?? NONE;
  }

  private retryKey(slot: number, holder: unknown): string {
    return `${this.index.method[slot]} ${this.index.name[slot]} ${asString(dig(holder, 'requestState')) ?? ''}`;
  }

  private callOf(slot: number, frame: FrameEntry, message: Message): number {
    const { params } = message.value;
    if (message.method === 'notifications/progress') {
      return this.byProgressToken[otherSide(frame.from)].get(tokenKey(dig(params, 'progressToken'))) ?? NONE;
    }
    if (message.method === 'notifications/cancelled') return this.cancelled(frame, message);
    if (message.method === 'notifications/subscriptions/acknowledged') {
      return this.open.client.get(keyOf(dig(params, '_meta', META.subscriptionId))) ?? NONE;
    }
    const taskId = message.method?.includes('tasks')
      ? subjectOf(message)
      : asString(dig(params, '_meta', META.relatedTask, 'taskId'));
    if (taskId !== undefined) return this.byTask.get(taskId) ?? NONE;
    if (message.kind !== 'request') return NONE;
    return frame.from === 'server' ? this.callNeedingInput(frame) : this.retriedCall(slot, params);
  }

  private retriedCall(slot: number, params: unknown): number {
    if (dig(params, 'inputResponses') === undefined && dig(params, 'requestState') === undefined) return NONE;
    const key = this.retryKey(slot, params);
    const call = this.awaitingRetry.get(key) ?? NONE;
    this.awaitingRetry.delete(key);
    return call;
  }

  /** Only HTTP says which call a server's request belongs to; elsewhere the newest open one is the best guess. */
  private callNeedingInput(frame: FrameEntry): number {
    const carrier = this.carrierOf(frame);
    return carrier === NONE ? this.newestOpenCall() : carrier;
  }

  private newestOpenCall(): number {
    const { mayAsk } = this;
    while (mayAsk.length > 0 && !this.index.has(mayAsk.at(-1) ?? NONE, Flag.pending)) mayAsk.pop();
    return mayAsk.at(-1) ?? NONE;
  }
}

/** What the response to a retry or to a `tasks/*` request means for its call. Undefined if the call goes on. */
function outcomeOfCall(method: string, { value }: Message): Outcome | undefined {
  if (MAY_ASK.has(method)) return outcomeIn(value);
  const task = value.result;
  const status = dig(task, 'status');
  if (status === 'cancelled') return 'cancelled';
  if (method !== 'tasks/get' || status === 'working' || status === 'input_required') return undefined;
  if (outcomeIn(value) === 'rpc-error') return 'rpc-error';
  // The tasks extension puts the result or the error inside the task.
  return (dig(task, 'error') ?? dig(task, 'result')) === undefined ? undefined : outcomeIn(task);
}
