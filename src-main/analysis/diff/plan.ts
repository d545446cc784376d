// The steps of a replay: each call of the recorded client, and each pass through a list's pages.
import type { PlannedStep } from '@shared/api/replay';
import { clip } from '@shared/format';
import { membersOf, objectText } from '@shared/json/compare';
import { compact } from '@shared/json/text';
import { dig } from '@shared/json/values';
import { LIST_KINDS, type ListKind, LISTS } from '@shared/lists';
import { isModern } from '@shared/protocol-versions';
import { MAY_ASK } from '../../recording/store/pairing';
import { partOf, type Recording } from '../../recording/store/recording';
import { keyOf } from '../../recording/flows/list-view';
import { Listing, listings } from '../../recording/flows/listing';
import { connectionState } from '../../recording/flows/peer';
import type { Flow } from '../../recording/flows/flow';
import { flows } from '../../recording/flows/flows';
import { startsOf } from './runs';
import { callResponse, listResponse } from './responses';

export interface Step extends PlannedStep {
  /** The call, or each page of a list. */
  flows: [Flow, ...Flow[]];
  /** How many times the server had been restarted. */
  restarts: number;
  list?: ListKind;
  /** Another call was open beside it, and the legacy era does not say which of them an input request belongs to. */
  sharesInputRequests?: boolean;
}

/** What came of a step, in a recording or in its replay. */
export interface StepResponse {
  /** As `callResponse` gives it. */
  response: string;
  milliseconds?: number;
  /** The last call of the step. */
  flow: Flow;
  listing?: Listing;
}

/** A replay makes its own initialization, and compares no notifications. */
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
    const starts = startsOf(recording);
    let restarts = 0;
    for (const flow of flows(recording, { until: Infinity })) {
      if (NOT_STEPS.has(flow.method)) continue;
      const { method, name, request, seq } = flow;
      while ((starts[restarts + 1]?.seq ?? Infinity) < seq) restarts++;
      const kind = LIST_KINDS.find((each) => LISTS[each].method === method);
      const cursor = dig(request.message.value, 'params', 'cursor') ?? undefined;
      const pass = kind && cursor !== undefined ? passes.get(kind) : undefined;
      if (pass && dig(pass.flows.at(-1)?.response?.value, 'nextCursor') === cursor) {
        pass.flows.push(flow);
        continue;
      }
      const step: Step = {
        number: steps.length + 1,
        seq,
        method,
        name,
        preview: previewOf(partOf(request, 'params')),
        mayWrite: method === 'tools/call' ? !readOnly.has(name) : !HARMLESS.test(method),
        skip: whySkipped(flow),
        flows: [flow],
        restarts,
        list: cursor === undefined ? kind : undefined,
      };
      if (step.list) passes.set(step.list, step);
      steps.push(step);
    }
    if (!isModern(connectionState(recording).peer?.protocolVersion)) markOverlaps(steps);
    return steps;
  });
}

export function readStep(
  { flows: pages, list, sharesInputRequests }: Step,
  acrossEras: boolean,
): StepResponse {
  const flow = pages.at(-1) as Flow;
  const listing = list && new Listing(list);
  for (const { response } of listing ? pages : []) if (response) listing?.add(response);
  const spent = pages.reduce((sum, { durationMs = 0 }) => sum + durationMs, 0);
  return {
    response:
      (listing && listResponse(listing, acrossEras)) ??
      callResponse(flow.response, sharesInputRequests ? [] : flow.inputRequests, acrossEras),
    milliseconds: flow.responsePlace && spent,
    flow,
    listing,
  };
}

/** Whether a call has no response because the server crashed or kept silent, and not because the client cancelled it. */
export function failedToRespond({ interruption }: Flow): boolean {
  return ['timeout', 'transport', 'failed'].includes(interruption?.cause ?? '');
}

/** Whether a tap changed a request of the call on its way to the server. */
export function wasEdited({ rounds }: Flow): boolean {
  return rounds.some((round) => round.editedRequest);
}

function whySkipped(flow: Flow): string | undefined {
  if (wasEdited(flow))
    return 'Wirelens changed the request, so the recorded response is not to the client’s own.';
  if (flow.responsePlace || failedToRespond(flow)) return undefined;
  return `It has no recorded response. ${flow.interruption?.message ?? 'The recording ends before it.'}`;
}

function markOverlaps(steps: Step[]): void {
  let longest: { step: Step; end: number } | undefined;
  for (const step of steps.filter(({ method }) => MAY_ASK.has(method))) {
    const [flow] = step.flows;
    if (longest && longest.end > flow.seq) step.sharesInputRequests = longest.step.sharesInputRequests = true;
    const end = (flow.task ? flow.firstResponse : flow.responsePlace)?.seq ?? 0;
    if (end > (longest?.end ?? 0)) longest = { step, end };
  }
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
