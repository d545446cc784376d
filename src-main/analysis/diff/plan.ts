// The steps of a replay: each call of the recorded client, and each pass through a list's pages.
import type { PlannedStep } from '@shared/api/replay';
import { clip } from '@shared/format';
import { membersOf, objectText } from '@shared/json/compare';
import { compact } from '@shared/json/text';
import { dig } from '@shared/json/values';
import { LIST_KINDS, type ListKind, LISTS } from '@shared/lists';
import type { ConnectionEntry } from '@shared/records';
import { isModern } from '@shared/revisions';
import { MAY_ASK } from '../../recording/store/pairing';
import { Flag, Kind, NONE } from '../../recording/store/record-index';
import { partOf, type Recording } from '../../recording/store/recording';
import { keyOf } from '../../recording/flows/list-view';
import { Listing, listings } from '../../recording/flows/listing';
import { connectionState } from '../../recording/flows/peer';
import {
  type CallRef,
  callRefs,
  readCall,
  type RecordedCall,
  requestOf,
} from '../../recording/flows/recorded-calls';
import { callReply, listReply } from './replies';

export interface Step extends PlannedStep {
  /** The call, or each page of a list. */
  refs: [CallRef, ...CallRef[]];
  list?: ListKind;
  /** Another call was open beside it, and the old era does not say which of them a question belongs to. */
  sharesQuestions?: boolean;
}

/** What came of a step, in a recording or in its replay. */
export interface Answered {
  /** As `callReply` gives it. */
  reply: string;
  milliseconds?: number;
  /** The last call of the step. */
  call: RecordedCall;
  listing?: Listing;
}

/** A replay makes its own opening exchange, and compares no notifications. */
const NOT_STEPS = new Set(['initialize', 'server/discover', 'subscriptions/listen']);
const HARMLESS =
  /^(ping|.+\/list|resources\/(read|subscribe|unsubscribe)|prompts\/get|completion\/complete|logging\/setLevel|tasks\/(get|result))$/;

/** Runs `read` on the recording up to a `seq`, or on all of it, wherever its playback stands. */
export function upTo<Result>(recording: Recording, seq: number | undefined, read: () => Result): Result {
  const { horizon } = recording;
  recording.horizon = seq;
  try {
    return read();
  } finally {
    recording.horizon = horizon;
  }
}

export function planSteps(recording: Recording): Step[] {
  return upTo(recording, undefined, () => {
    const readOnly = readOnlyTools(recording);
    const steps: Step[] = [];
    const passes = new Map<ListKind, Step>();
    for (const ref of callRefs(recording).filter(({ method }) => !NOT_STEPS.has(method))) {
      const { method, name } = ref;
      const request = requestOf(recording, ref);
      const kind = LIST_KINDS.find((each) => LISTS[each].method === method);
      const cursor = dig(request.message.value, 'params', 'cursor') ?? undefined;
      const pass = kind && cursor !== undefined ? passes.get(kind) : undefined;
      if (pass && continues(recording, pass, cursor)) {
        pass.refs.push(ref);
        continue;
      }
      const step: Step = {
        number: steps.length + 1,
        seq: request.seq,
        method,
        name,
        preview: previewOf(partOf(request, 'params')),
        mayWrite: method === 'tools/call' ? !readOnly.has(name) : !HARMLESS.test(method),
        skip: whySkipped(recording, ref),
        refs: [ref],
        list: cursor === undefined ? kind : undefined,
      };
      if (step.list) passes.set(step.list, step);
      steps.push(step);
    }
    if (!isModern(connectionState(recording).peer?.protocolVersion)) markOverlaps(recording, steps);
    return steps;
  });
}

export function readStep(
  recording: Recording,
  { refs, list, sharesQuestions }: Step,
  acrossEras: boolean,
): Answered {
  const calls = upTo(recording, undefined, () => refs.map((ref) => readCall(recording, ref)));
  const call = calls.at(-1) as RecordedCall;
  const listing = list && new Listing(list);
  for (const { final } of calls) if (final) listing?.add(final.reply);
  const spent = calls.reduce((sum, { request, final }) => sum + (final ? final.reply.t - request.t : 0), 0);
  return {
    reply:
      (listing && listReply(listing, acrossEras)) ??
      callReply(sharesQuestions ? { ...call, questions: [] } : call, acrossEras),
    milliseconds: call.final && spent,
    call,
    listing,
  };
}

/** Whether a call has no answer because the server crashed or kept silent, and not because the client gave it up. */
export function wasLetDown(recording: Recording, slot: number): boolean {
  const { index } = recording;
  const children = index.children.get(slot) ?? [];
  const note = children.findLast((child) => index.kind[child] === Kind.connection);
  const entry = recording.recordAt(note ?? NONE) as ConnectionEntry | undefined;
  if (entry?.event === 'abandoned') return entry.cause === 'timeout' || entry.cause === 'transport';
  if (children.some((child) => index.methodAt(child) === 'notifications/cancelled')) return false;
  const ends = ['failed', 'closed', 'opening'];
  const end = index.events.find((event) => event > slot && ends.includes(index.nameAt(event)));
  return index.nameAt(end ?? NONE) === 'failed';
}

function whySkipped(recording: Recording, ref: CallRef): string | undefined {
  const { index } = recording;
  const response = recording.responseSlot(ref.slot);
  const isPlain = response !== NONE && !index.has(response, Flag.interim) && !index.children.has(ref.slot);
  if (isPlain && ref.id === undefined) return undefined;
  const { final, abandoned } = readCall(recording, ref);
  if (final || wasLetDown(recording, ref.slot)) return undefined;
  return `It has no recorded reply. ${abandoned ?? 'The recording ends before it.'}`;
}

function markOverlaps(recording: Recording, steps: Step[]): void {
  let longest: { step: Step; end: number } | undefined;
  for (const step of steps.filter(({ method }) => MAY_ASK.has(method))) {
    const [{ slot }] = step.refs;
    if (longest && longest.end > slot) step.sharesQuestions = longest.step.sharesQuestions = true;
    const end = recording.responseSlot(slot);
    if (end > (longest?.end ?? NONE)) longest = { step, end };
  }
}

function continues(recording: Recording, pass: Step, cursor: unknown): boolean {
  const page = readCall(recording, pass.refs.at(-1) as CallRef).final?.reply;
  return dig(page?.message.value, 'result', 'nextCursor') === cursor;
}

/** A tool counts only if every list that has it says so. */
function readOnlyTools(recording: Recording): Set<string> {
  const hints = new Map<string, boolean>();
  for (const { items } of listings(recording, 'tools'))
    for (const item of items) {
      const name = keyOf(item, 'tools');
      hints.set(name, hints.get(name) !== false && dig(item.value, 'annotations', 'readOnlyHint') === true);
    }
  return new Set([...hints].flatMap(([name, readOnly]) => (readOnly ? [name] : [])));
}

function previewOf(params = '{}'): string {
  const members = membersOf(params);
  for (const key of ['_meta', 'name', 'uri']) members.delete(key);
  const text = compact((members.get('arguments') ?? objectText(members)).slice(0, 400));
  return text === '{}' ? '' : clip(text, 120);
}
