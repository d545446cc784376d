import { asNumber, asString, dig } from '@shared/json/values';
import { errorOf, type Message, needsInput, subjectOf, taskIn } from '@shared/messages';
import { otherSide, type FrameEntry, type Side } from '@shared/records';
import { META } from '@shared/revisions';
import { Flag, NONE, pushTo, type RecordIndex } from './record-index';

export const MAY_ASK = new Set(['tools/call', 'resources/read', 'prompts/get', 'tasks/result']);
const keyOf = (value: unknown): string => (typeof value === 'object' ? '' : JSON.stringify(value));

/** Links each response to its request, and progress, questions, retries and task polls to their call. */
export class Pairing {
  /** Requests with no response, by sender and id. One that was given up stays, for a late reply. */
  private readonly open: Record<Side, Map<string, number>> = { client: new Map(), server: new Map() };
  private readonly byProgressToken = new Map<string, number>();
  private readonly byTask = new Map<string, number>();
  /** Calls whose last result asked for input, by method, name and `requestState`. */
  private readonly awaitingRetry = new Map<string, number>();

  constructor(private readonly index: RecordIndex) {}

  add(slot: number, frame: FrameEntry, message: Message): void {
    if (message.kind === 'response') return this.addResponse(slot, frame, message);
    const parent = this.callOf(slot, frame, message);
    if (parent !== NONE && this.index.parentOf(slot) === NONE) this.adopt(parent, slot);
    if (message.kind === 'request') this.addRequest(slot, frame, message);
    else if (message.method === 'notifications/cancelled') this.giveUp(this.cancelled(frame, message), slot);
  }

  adopt(request: number, slot: number): void {
    const parent = this.index.parentOf(request);
    const root = parent === NONE ? request : parent;
    this.index.parent[slot] = root;
    pushTo(this.index.children, root, slot);
  }

  giveUp(request: number, by: number): void {
    if (!this.index.has(request, Flag.pending)) return;
    this.index.mark(request, Flag.abandoned, Flag.pending);
    this.index.givenUpBy.set(request, by);
  }

  /** The channel is gone, and with it every answer still owed. */
  reset(by: number): void {
    for (const requests of Object.values(this.open)) {
      for (const slot of requests.values()) this.giveUp(slot, by);
      requests.clear();
    }
    this.byProgressToken.clear();
  }

  private addRequest(slot: number, frame: FrameEntry, message: Message): void {
    this.open[frame.from].set(message.id ?? '', slot);
    this.index.mark(slot, Flag.pending);
    if (frame.from === 'client') pushTo(this.index.requests, message.method ?? '', slot);
    const token = dig(message.value, 'params', '_meta', 'progressToken');
    if (token !== undefined) this.byProgressToken.set(frame.from + keyOf(token), slot);
  }

  private addResponse(slot: number, frame: FrameEntry, message: Message): void {
    const { index } = this;
    const error = errorOf(message);
    const { result } = message.value;
    const failed = error !== undefined || dig(result, 'isError') === true ? Flag.error : 0;
    index.mark(slot, failed);
    index.status[slot] = asNumber(dig(error, 'code')) ?? 0;

    const request = this.takeRequest(frame, message);
    if (request === NONE) return index.mark(slot, Flag.invalid);
    index.partner[request] = slot;
    index.mark(request, failed, Flag.pending);
    if (index.partnerOf(slot) === NONE) {
      index.partner[slot] = request;
      index.parent[slot] = index.parentOf(request);
      index.method[slot] = index.label(index.methodAt(request));
      index.name[slot] = index.label(index.nameAt(request));
    }
    if (MAY_ASK.has(index.methodAt(request))) this.noteInterim(slot, request, result);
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
    // An HTTP refusal often has no id, or a made-up one, but its exchange says what it answers.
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
      return this.byProgressToken.get(otherSide(frame.from) + keyOf(dig(params, 'progressToken'))) ?? NONE;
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
    return frame.from === 'server' ? this.askingCall(frame) : this.retriedCall(slot, params);
  }

  private retriedCall(slot: number, params: unknown): number {
    if (dig(params, 'inputResponses') === undefined && dig(params, 'requestState') === undefined) return NONE;
    const key = this.retryKey(slot, params);
    const call = this.awaitingRetry.get(key) ?? NONE;
    this.awaitingRetry.delete(key);
    return call;
  }

  /** Only HTTP says which call a server's request belongs to; elsewhere the newest open one is the best guess. */
  private askingCall(frame: FrameEntry): number {
    const carrier = this.carrierOf(frame);
    if (carrier !== NONE) return carrier;
    const waiting = [...this.open.client.values()];
    return (
      waiting.findLast(
        (slot) => this.index.has(slot, Flag.pending) && MAY_ASK.has(this.index.methodAt(slot)),
      ) ?? NONE
    );
  }
}
