import type { CallView, TaskView } from '@shared/api/calls';
import { asNumber, asString, dig } from '@shared/json/values';
import { taskIn } from '@shared/messages';
import type { ConnectionEntry } from '@shared/records';
import { Flag, Kind, NONE } from '../store/record-index';
import type { Recording } from '../store/recording';

const CALLS_SHOWN = 50;
const TASK_UPDATES = new Set([
  'tasks/get',
  'tasks/cancel',
  'notifications/tasks/status',
  'notifications/tasks',
]);

/** The newest calls of a method, newest first. A retry with input is part of its call, not a call. */
export function recentCalls(recording: Recording, method: string, name?: string): CallView[] {
  const { index } = recording;
  const label = name === undefined ? undefined : index.label(name);
  const calls = recording
    .requests(method)
    .filter((slot) => index.parentOf(slot) === NONE && (label === undefined || index.name[slot] === label));
  return calls
    .slice(-CALLS_SHOWN)
    .toReversed()
    .map((slot) => callView(recording, slot));
}

export function taskCalls(recording: Recording): CallView[] {
  const calls = recording.inView(recording.index.tasks).slice(-CALLS_SHOWN).toReversed();
  return calls.map((slot) => callView(recording, slot)).filter((call) => call.task);
}

/** `root` is the slot of a call's first request. */
export function callView(recording: Recording, root: number): CallView {
  const { index } = recording;
  const method = index.methodAt(root);
  const children = recording.inView(index.children.get(root));
  const requests = [
    root,
    ...children.filter((slot) => index.kind[slot] === Kind.request && !index.has(slot, Flag.fromServer)),
  ];
  const rounds = requests.filter((slot) => index.methodAt(slot) === method);
  const lastRound = rounds.at(-1) ?? root;
  const task = taskOf(recording, lastRound, children);
  const t = index.t[root] ?? 0;
  const view: CallView = {
    seq: index.seqAt(root),
    t,
    method,
    name: index.nameAt(root) || undefined,
    state: 'pending',
    rounds: rounds.length - 1,
    task,
    progress: progressOf(recording, children),
  };

  const answer = task ? taskAnswer(recording, requests) : plainAnswer(recording, lastRound);
  const message = whyAbandoned(recording, root, requests.at(-1));
  // A reply that comes after the call was given up is in the log, but is not its result.
  const late = answer && children.some((slot) => index.kind[slot] === Kind.connection && slot < answer.slot);
  if (!answer || late) return message === undefined ? view : { ...view, state: 'abandoned', message };
  const { slot, path, failed } = answer;
  return {
    ...view,
    state: failed ? 'error' : 'ok',
    answer: { seq: index.seqAt(slot), path, size: index.size[slot] ?? 0 },
    duration: (index.t[slot] ?? t) - t,
  };
}

/** Why a call will get no answer, if that is so. `last` is its newest request. */
export function whyAbandoned(recording: Recording, root: number, last = root): string | undefined {
  const { index } = recording;
  const children = recording.inView(index.children.get(root));
  const note = children.findLast((slot) => index.kind[slot] === Kind.connection);
  if (note !== undefined) return (recording.recordAt(note) as ConnectionEntry | undefined)?.message;
  if (children.some((slot) => index.methodAt(slot) === 'notifications/cancelled'))
    return 'The call was cancelled.';
  const end = recording
    .inView(index.events)
    .find((slot) => slot > last && ['failed', 'closed', 'opening'].includes(index.nameAt(slot)));
  if (end === undefined) return undefined;
  const event = recording.recordAt(end) as ConnectionEntry | undefined;
  return event?.event === 'failed' ? event.message : 'The connection ended before the answer came.';
}

interface Answer {
  slot: number;
  path: (string | number)[];
  failed: boolean;
}

function plainAnswer(recording: Recording, request: number): Answer | undefined {
  const { index } = recording;
  const slot = recording.responseSlot(request);
  if (slot === NONE || index.has(slot, Flag.interim)) return undefined;
  const path = index.has(slot, Flag.batch) ? (recording.responseTo(request)?.message.path ?? []) : [];
  return { slot, path, failed: index.has(slot, Flag.error) };
}

/** 2025-11-25 gives a task's result through `tasks/result`; the extension puts it inside `tasks/get`. */
function taskAnswer(recording: Recording, requests: number[]): Answer | undefined {
  const lastOf = (method: string): number =>
    requests.findLast((slot) => recording.index.methodAt(slot) === method) ?? NONE;
  const fetched = plainAnswer(recording, lastOf('tasks/result'));
  const polled = plainAnswer(recording, lastOf('tasks/get'));
  if (fetched || !polled || polled.failed) return fetched ?? polled;
  const task = recording.messageAt(polled.slot)?.message.value.result;
  const failed = dig(task, 'error') !== undefined || dig(task, 'result', 'isError') === true;
  return failed || dig(task, 'result') !== undefined
    ? { slot: polled.slot, path: [...polled.path, 'result'], failed }
    : undefined;
}

function taskOf(recording: Recording, request: number, children: number[]): TaskView | undefined {
  const { index } = recording;
  if (!index.has(recording.responseSlot(request), Flag.interim)) return undefined;
  const created = taskIn(recording.responseTo(request)?.message.value.result);
  if (!created) return undefined;
  let latest: unknown = created;
  for (const slot of children.toReversed()) {
    if (!TASK_UPDATES.has(index.methodAt(slot))) continue;
    const state =
      index.kind[slot] === Kind.request
        ? recording.responseTo(slot)?.message.value.result
        : recording.messageAt(slot)?.message.value.params;
    if (dig(state, 'status') === undefined) continue;
    latest = state;
    break;
  }
  return {
    taskId: String(created.taskId),
    status: asString(dig(latest, 'status')) ?? 'unknown',
    statusMessage: asString(dig(latest, 'statusMessage')),
  };
}

function progressOf(recording: Recording, children: number[]): CallView['progress'] {
  const slot = children.findLast((child) => recording.index.methodAt(child) === 'notifications/progress');
  const params = recording.messageAt(slot ?? NONE)?.message.value.params;
  const progress = asNumber(dig(params, 'progress'));
  return progress === undefined
    ? undefined
    : { progress, total: asNumber(dig(params, 'total')), message: asString(dig(params, 'message')) };
}
