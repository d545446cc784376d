import type { Progress, ResponsePlace, TaskView } from '@shared/api/calls';
import { textAt } from '@shared/json/text';
import { asNumber, asString, dig } from '@shared/json/values';
import { type Message, parseFrame, subjectOf, taskIn } from '@shared/messages';
import { isInterrupted, type Outcome, outcomeIn } from '@shared/outcome';
import type { AbandonCause, InterceptEntry, Side, WireRecord } from '@shared/records';
import { textOf } from '../store/payload';
import { Flag, Kind, NONE, type RecordIndex } from '../store/record-index';
import type { RecordedMessage, Recording } from '../store/recording';
import { asInputRequest, type InputRequest, inputRequestsOfResults } from './input-requests';

export interface FinalResponse extends RecordedMessage, ResponsePlace {
  field: 'result' | 'error';
  /** The exact text of that field. */
  text: string;
  /** Its parsed value, for logic only. */
  value: unknown;
}

/** Why a flow ended without a response. `failed` and `closed` are how its connection ended. */
export interface Interruption {
  cause: AbandonCause | 'failed' | 'closed';
  message: string;
}

/**
 * A request with all that belongs to it. It holds a position and nothing else: each getter reads the index or the
 * file as it stands, so keep a message that you need twice. A retry, a task's poll and a server's request are flows
 * too, within their call's.
 */
export class Flow {
  /** Get one from `flows.ts`. */
  constructor(
    readonly recording: Recording,
    private readonly slot: number,
    /** The last `seq` that counts. Without it, the flow follows the recording's horizon. */
    private readonly until?: number,
    /** In a batch, whose requests share one `seq`: which of them it is. */
    private readonly member?: Message,
  ) {}

  // These come from the index alone, except in a batch.

  get seq(): number {
    return this.index.seqAt(this.slot);
  }

  get batchPosition(): number | undefined {
    return this.member && Number(this.member.path[0]);
  }

  get t(): number {
    return this.index.t[this.slot] ?? 0;
  }

  get from(): Side {
    return this.index.has(this.slot, Flag.fromServer) ? 'server' : 'client';
  }

  /** As JSON text. */
  get id(): string {
    return this.member?.id ?? this.index.idAt(this.slot);
  }

  get method(): string {
    return this.member?.method ?? this.index.methodAt(this.slot);
  }

  /** The tool, prompt, resource or task. Empty if the method has none. */
  get name(): string {
    return this.member ? (subjectOf(this.member) ?? '') : this.index.nameAt(this.slot);
  }

  /** The first record that ends a flow decides: a response after a timeout or a cancellation changes nothing. */
  get outcome(): Outcome {
    const { end, index } = this;
    if (end === NONE) return 'pending';
    const response = this.member && this.responseIn(end);
    return response ? outcomeIn(response.message.value) : (index.outcomeAt(this.slot) ?? 'pending');
  }

  /** The record that ended it. */
  get endSeq(): number | undefined {
    return this.index.seqAt(this.end) || undefined;
  }

  /** From the request to the end, whatever the outcome, with all rounds and the task. */
  get durationMs(): number | undefined {
    return this.timeTo(this.end);
  }

  get firstResponseMs(): number | undefined {
    return this.timeTo(this.firstResponseSlot);
  }

  /** The status of the HTTP response to the request. */
  get httpStatus(): number | undefined {
    return this.index.status[this.slot] || undefined;
  }

  /** A rule or a lock acted on it. All else here is about the frames as their senders wrote them. */
  get intercepted(): boolean {
    return this.interceptionCount > 0;
  }

  /** For the whole call, without reading a record. */
  get interceptionCount(): number {
    return this.interceptionSlots.length;
  }

  /** Wirelens sent it for the view of an MCP App. */
  get fromView(): boolean {
    return this.index.has(this.slot, Flag.app);
  }

  /** The call that it is part of. */
  get parent(): Flow | undefined {
    const parent = this.index.parentOf(this.slot);
    return this.index.outcomeAt(parent) && new Flow(this.recording, parent, this.until);
  }

  /** Itself, then each retry after an `input_required` result. */
  get rounds(): Flow[] {
    return [this, ...this.requestsFrom('client').filter(({ method }) => method === this.method)];
  }

  /** The client's `tasks/*` requests about its task. */
  get taskRequests(): Flow[] {
    return this.requestsFrom('client').filter(({ method }) => method !== this.method);
  }

  /** What the server requested meanwhile. Only HTTP says for which call; elsewhere it is the newest open one. */
  get serverRequests(): Flow[] {
    return this.requestsFrom('server');
  }

  get responsePlace(): ResponsePlace | undefined {
    const { end, index } = this;
    if (end === NONE || isInterrupted(this.outcome)) return undefined;
    const request = index.partnerOf(end);
    const path = (index.has(end, Flag.batch) && this.responseIn(end)?.message.path) || [];
    const inTask =
      request !== this.slot && index.methodAt(end) === 'tasks/get' && !index.has(end, Flag.error);
    return { seq: index.seqAt(end), path: inTask ? [...path, 'result'] : path, size: index.size[end] ?? 0 };
  }

  // These read the file.

  get request(): RecordedMessage {
    const { member, recording } = this;
    const request = recording.messageAt(this.slot, ({ path }) => !member || path[0] === member.path[0]);
    if (!request) throw new Error(`${recording.path} has changed since it was opened. Open it again.`);
    return request;
  }

  /** What Wirelens did to its frames, in order. A call has those of all its rounds. */
  get interceptions(): WireRecord<InterceptEntry>[] {
    const isRound = this.index.parentOf(this.slot) !== NONE;
    const own = [this.seq, this.index.seqAt(this.firstResponseSlot)];
    return this.interceptionSlots.flatMap((slot) => {
      const record = this.recording.recordAt(slot);
      return record?.type === 'intercept' && (!isRound || own.includes(record.frame)) ? record : [];
    });
  }

  /** The request that the server got, where that is not the one that the client sent. */
  get editedRequest(): RecordedMessage | undefined {
    const edit = this.interceptions.findLast(({ frame, to }) => frame === this.seq && to === 'server');
    if (!edit) return undefined;
    const { messages, json = '' } = parseFrame(textOf(edit));
    return messages[0] && { seq: edit.seq, t: edit.t, json, message: messages[0] };
  }

  /** The response that gave the outcome: the last round's, or the task's. */
  get response(): FinalResponse | undefined {
    const place = this.responsePlace;
    const found = place && this.responseIn(this.end);
    if (!found) return undefined;
    const holder = place.path.at(-1) === 'result' ? found.message.value.result : found.message.value;
    const field = (dig(holder, 'error') ?? undefined) === undefined ? 'result' : 'error';
    const text = textAt(found.json, [...place.path, field]) ?? 'null';
    return { ...found, ...place, field, text, value: dig(holder, field) };
  }

  /** The response under the request's own id. It may ask for input, start a task or be late. */
  get firstResponse(): RecordedMessage | undefined {
    return this.responseIn(this.firstResponseSlot);
  }

  /** A response that came after the timeout or the cancellation. */
  get lateResponse(): RecordedMessage | undefined {
    if (!isInterrupted(this.outcome)) return undefined;
    const last = this.requestsFrom('client').at(-1) ?? this;
    return last.firstResponseSlot > this.end ? last.firstResponse : undefined;
  }

  get interruption(): Interruption | undefined {
    const { outcome, end } = this;
    if (!isInterrupted(outcome)) return undefined;
    const record = this.recording.recordAt(end);
    if (record?.type === 'connection') {
      if (record.event === 'abandoned') return { cause: record.cause, message: record.message };
      if (record.event === 'failed') return { cause: 'failed', message: record.message };
      return { cause: 'closed', message: 'The connection ended before the response came.' };
    }
    if (outcome === 'timeout') return { cause: 'timeout', message: `The ${this.from} timed out waiting.` };
    const what = this.index.methodAt(end).includes('tasks') ? 'task' : 'call';
    return { cause: 'cancelled', message: `The ${what} was cancelled.` };
  }

  /** What the server asked of the client in rounds, in its task or by requests of its own, with the responses. */
  get inputRequests(): InputRequest[] {
    return [
      ...inputRequestsOfResults(this.rounds, false),
      ...inputRequestsOfResults(this.taskRequests, true),
      ...this.serverRequests.flatMap((flow) => asInputRequest(flow) ?? []),
    ];
  }

  /** The other side's progress, task status and acknowledgements. */
  get notifications(): RecordedMessage[] {
    const { index, from } = this;
    return this.parts
      .filter(
        (slot) =>
          index.kind[slot] === Kind.notification && index.has(slot, Flag.fromServer) === (from === 'client'),
      )
      .flatMap((slot) => this.recording.messageAt(slot) ?? []);
  }

  /** The latest. */
  get progress(): Progress | undefined {
    const slot = this.parts.findLast((part) => this.index.methodAt(part) === 'notifications/progress');
    const params = this.recording.messageAt(slot ?? NONE)?.message.value.params;
    const progress = asNumber(dig(params, 'progress'));
    if (progress === undefined) return undefined;
    return { progress, total: asNumber(dig(params, 'total')), message: asString(dig(params, 'message')) };
  }

  /** The task that it became, with the latest status. */
  get task(): TaskView | undefined {
    const { index, recording } = this;
    const started = (this.rounds.at(-1) ?? this).firstResponseSlot;
    const created =
      index.has(started, Flag.interim) && taskIn(this.responseIn(started)?.message.value.result);
    if (!created) return undefined;
    let latest: unknown = created;
    for (const slot of this.parts.toReversed()) {
      if (!/^tasks\/(get|cancel)$|^notifications\/tasks/.test(index.methodAt(slot))) continue;
      const state =
        index.kind[slot] === Kind.request
          ? new Flow(recording, slot, this.until).firstResponse?.message.value.result
          : recording.messageAt(slot)?.message.value.params;
      if (dig(state, 'status') === undefined) continue;
      latest = state;
      break;
    }
    const status = asString(dig(latest, 'status')) ?? 'unknown';
    return { taskId: String(created.taskId), status, statusMessage: asString(dig(latest, 'statusMessage')) };
  }

  private get index(): RecordIndex {
    return this.recording.index;
  }

  private get visible(): number {
    return this.until === undefined ? this.recording.visible : this.index.countUpTo(this.until);
  }

  private get end(): number {
    const end = this.index.endOf(this.slot);
    if (!this.member) return end < this.visible ? end : NONE;
    // The index has one end for a whole batch.
    const own = this.firstResponseSlot;
    const interrupted = isInterrupted(this.index.outcomeAt(this.slot)) && end < this.visible;
    return interrupted && (own === NONE || own > end) ? end : own;
  }

  private get firstResponseSlot(): number {
    const { index, visible } = this;
    const last = index.partnerOf(this.slot);
    if (!this.member) return last < visible ? last : NONE;
    // A batch is linked to the last frame that responds to any of it.
    for (let slot = this.slot + 1; slot <= last && slot < visible; slot++) {
      const fromOtherSide = index.has(slot, Flag.fromServer) === (this.from === 'client');
      const mayHold = index.has(slot, Flag.batch) || index.idAt(slot) === this.id;
      if (fromOtherSide && mayHold && this.responseIn(slot)) return slot;
    }
    return NONE;
  }

  /** A member of a batch has none, since they cannot be told from its neighbours'. */
  private get parts(): number[] {
    return this.member ? [] : this.recording.inView(this.index.children.get(this.slot), this.visible);
  }

  private get interceptionSlots(): number[] {
    const { index, slot } = this;
    if (!index.has(slot, Flag.intercepted)) return [];
    const parts = index.children.get(index.parentOf(slot) === NONE ? slot : index.parentOf(slot));
    return this.recording.inView(parts, this.visible).filter((part) => index.kind[part] === Kind.intercept);
  }

  private requestsFrom(side: Side): Flow[] {
    return this.parts
      .filter((slot) => this.index.kind[slot] === Kind.request)
      .map((slot) => new Flow(this.recording, slot, this.until))
      .filter(({ from }) => from === side);
  }

  private responseIn(slot: number): RecordedMessage | undefined {
    const { index } = this;
    const ids = index.has(slot, Flag.batch) && [this, ...this.requestsFrom('client')].map(({ id }) => id);
    return this.recording.messageAt(
      slot,
      ({ kind, id = '' }) => kind === 'response' && (!ids || ids.includes(id)),
    );
  }

  private timeTo(slot: number): number | undefined {
    return slot === NONE ? undefined : (this.index.t[slot] ?? 0) - this.t;
  }
}
