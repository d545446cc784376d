// A recording read as the calls that its client made. Nothing here sends or writes.
import { type JsonPath, textAt } from '@shared/json/text';
import { dig } from '@shared/json/values';
import { errorOf, type Message, needsInput, subjectOf, taskIn } from '@shared/messages';
import { inputRequestsIn } from './input-requests';
import { Flag, Kind, NONE } from '../store/record-index';
import { partOf, type RecordedMessage, type Recording } from '../store/recording';
import { callView } from './calls';

/** Where a call's first request is. It is small enough to keep for every call of a large recording. */
export interface CallRef {
  slot: number;
  /** Set for a member of a batch. */
  id?: string;
  method: string;
  /** The tool, prompt, resource or task; empty if the method has none. */
  name: string;
  /** How many times the server had been restarted. */
  run: number;
}

export interface Exchange {
  request: RecordedMessage;
  reply?: RecordedMessage;
}

/** What the server asked, in either era, with the client's answer. The texts are exact. */
export interface RecordedQuestion {
  method: string;
  params: string;
  /** Undefined where the client gave none. */
  answer?: { field: 'result' | 'error'; text: string };
}

export interface FinalReply {
  reply: RecordedMessage;
  /** The path in the reply's JSON of the object that holds `field`. A task's outcome lies inside a result. */
  path: JsonPath;
  field: 'result' | 'error';
  /** The exact text of that field. */
  text: string;
}

export interface RecordedCall extends CallRef {
  request: RecordedMessage;
  /** The first request, then each retry after an `input_required` result. */
  rounds: Exchange[];
  /** The server's own requests during the call, each with the client's response. */
  serverRequests: Exchange[];
  /** From input rounds, a task and `serverRequests` alike, in order, without pings. */
  questions: RecordedQuestion[];
  /** The server's progress, task status and acknowledgements. */
  notifications: RecordedMessage[];
  /** `exchanges` are the client's `tasks/*` requests about it. */
  task?: { id: string; exchanges: Exchange[] };
  /** Undefined for a call that was cancelled, timed out or cut off. */
  final?: FinalReply;
  /** Why there is no final reply, where the recording says. */
  abandoned?: string;
}

/** Every call, the opening exchange included, in order. Retries and task polls are parts of their call. */
export function callRefs(recording: Recording): CallRef[] {
  const { index, visible } = recording;
  const refs: CallRef[] = [];
  let openings = 0;
  for (let slot = 0; slot < visible; slot++) {
    if (index.kind[slot] === Kind.connection && index.nameAt(slot) === 'opening') openings++;
    if (index.has(slot, Flag.fromServer)) continue;
    const run = Math.max(0, openings - 1);
    if (index.has(slot, Flag.batch)) {
      for (const message of recording.arrivalAt(slot)?.parsed?.messages ?? []) {
        const { kind, id, method = '' } = message;
        if (kind === 'request') refs.push({ slot, id, method, name: subjectOf(message) ?? '', run });
      }
    } else if (index.kind[slot] === Kind.request && index.parentOf(slot) === NONE) {
      refs.push({ slot, method: index.methodAt(slot), name: index.nameAt(slot), run });
    }
  }
  return refs;
}

export function requestOf(recording: Recording, { slot, id }: CallRef): RecordedMessage {
  const matches = (message: Message): boolean =>
    id === undefined || (message.kind === 'request' && message.id === id);
  const request = recording.messageAt(slot, matches);
  if (!request) throw new Error(`${recording.path} has changed since it was opened. Open it again.`);
  return request;
}

export function readCall(recording: Recording, ref: CallRef): RecordedCall {
  const request = requestOf(recording, ref);
  const call: RecordedCall = {
    ...ref,
    request,
    rounds: [],
    serverRequests: [],
    questions: [],
    notifications: [],
  };
  if (ref.id !== undefined) {
    const reply = batchedReply(recording, ref);
    return { ...call, rounds: [{ request, reply }], final: reply && finalReply(reply, reply.message.path) };
  }

  const { index } = recording;
  const taskExchanges: Exchange[] = [];
  call.rounds.push({ request, reply: recording.responseTo(ref.slot) });
  for (const slot of recording.inView(index.children.get(ref.slot))) {
    const child = recording.messageAt(slot);
    const fromServer = index.has(slot, Flag.fromServer);
    if (child?.message.kind === 'notification' && fromServer) call.notifications.push(child);
    if (child?.message.kind !== 'request') continue;
    const ofClient = child.message.method === ref.method ? call.rounds : taskExchanges;
    (fromServer ? call.serverRequests : ofClient).push({ request: child, reply: recording.responseTo(slot) });
  }
  const task = taskIn(call.rounds.at(-1)?.reply?.message.value.result);
  if (task) call.task = { id: String(task.taskId), exchanges: taskExchanges };
  call.questions = [
    ...inputQuestions(call.rounds, false),
    ...inputQuestions(taskExchanges, true),
    ...call.serverRequests.flatMap(requestQuestion),
  ];

  const { answer, message } = callView(recording, ref.slot);
  const reply = answer && messageIn(recording, answer.seq, answer.path);
  return { ...call, final: reply && finalReply(reply, answer.path), abandoned: message };
}

/** What the server asked outside any call, such as `roots/list` after the handshake. */
export function looseQuestions(recording: Recording): RecordedQuestion[] {
  const { index, visible } = recording;
  const questions: RecordedQuestion[] = [];
  for (let slot = 0; slot < visible; slot++) {
    const asks = index.kind[slot] === Kind.request && index.has(slot, Flag.fromServer);
    const request = asks && index.parentOf(slot) === NONE ? recording.messageAt(slot) : undefined;
    if (request) questions.push(...requestQuestion({ request, reply: recording.responseTo(slot) }));
  }
  return questions;
}

function messageIn(recording: Recording, seq: number, path: JsonPath): RecordedMessage | undefined {
  const matches = (message: Message): boolean => message.path.length === 0 || message.path[0] === path[0];
  return recording.messageAt(recording.index.slotOf(seq), matches);
}

function finalReply(reply: RecordedMessage, path: JsonPath): FinalReply {
  const holder = path.at(-1) === 'result' ? reply.message.value.result : reply.message.value;
  const field = (dig(holder, 'error') ?? undefined) === undefined ? 'result' : 'error';
  return { reply, path, field, text: textAt(reply.json, [...path, field]) ?? 'null' };
}

/** The index links a batch to the last frame that answers any of it, so the others lie before that one. */
function batchedReply(recording: Recording, { slot, id }: CallRef): RecordedMessage | undefined {
  const last = recording.responseSlot(slot);
  for (let other = slot + 1; other <= last; other++) {
    if (!recording.index.has(other, Flag.fromServer)) continue;
    const reply = recording.messageAt(other, (message) => message.kind === 'response' && message.id === id);
    if (reply) return reply;
  }
  return undefined;
}

function requestQuestion({ request, reply }: Exchange): RecordedQuestion[] {
  const { method = '' } = request.message;
  if (method === 'ping') return [];
  const field = reply && errorOf(reply.message) !== undefined ? 'error' : 'result';
  const answer = reply && ({ field, text: partOf(reply, field) ?? 'null' } as const);
  return [{ method, params: partOf(request, 'params') ?? '{}', answer }];
}

/** A task repeats an open question in each poll, while a round may use a key again for a new one. */
function inputQuestions(exchanges: Exchange[], inTask: boolean): RecordedQuestion[] {
  const questions: RecordedQuestion[] = [];
  const asked = new Map<string, RecordedQuestion>();
  for (const { request, reply } of exchanges) {
    for (const [key, question] of asked) {
      const text = question.answer ? undefined : partOf(request, 'params', 'inputResponses', key);
      if (text !== undefined) question.answer = { field: 'result', text };
    }
    if (!reply || !(inTask || needsInput(reply.message.value.result))) continue;
    for (const [key, { method, params }] of inputRequestsIn(reply)) {
      if (inTask && asked.has(key)) continue;
      const question = { method, params };
      asked.set(key, question);
      questions.push(question);
    }
  }
  return questions;
}
