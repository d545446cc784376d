// The calls that a test is made of, each with the responses that its values came from.
import { objectText } from '@shared/json/compare';
import { textAt } from '@shared/json/text';
import { Bindings, type Origin } from '../../../analysis/diff/bindings';
import { isShortId, namesAnId } from '../../../analysis/diff/ids';
import { planSteps, readStep, type Step } from '../../../analysis/diff/plan';
import { callResponse, listResponse, portableParams } from '../../../analysis/diff/responses';
import type { Flow } from '../../../recording/flows/flow';
import { flowOf } from '../../../recording/flows/flows';
import type { Recording } from '../../../recording/store/recording';
import { looksLikeId } from './volatile';

export interface RecordedCall extends Step {
  flow: Flow;
  /** `{"args"|"uri", "answers"}` */
  request: string;
  /** As a step's paths see it. */
  response: string;
  origins: Origin[];
}

/** A client sends these by itself, so they are steps only when they are chosen. */
export const HOUSEKEEPING =
  /^(ping|.+\/list|logging\/.+|tasks\/.+|resources\/(un)?subscribe|completion\/complete)$/;

/** `seqs` are any frames of the calls. The calls that gave their ids come along. */
export function recordedCalls(recording: Recording, seqs?: number[]): RecordedCall[] {
  const chosen = seqs && new Set(seqs.map((seq) => flowOf(recording, seq, Infinity)?.seq));
  const isChosen = ({ flows, method }: Step): boolean =>
    chosen ? flows.some(({ seq }) => chosen.has(seq)) : !HOUSEKEEPING.test(method);
  const steps = planSteps(recording).filter(({ skip }) => !skip);
  const bindings = new Bindings();
  const calls = steps
    .slice(0, steps.findLastIndex(isChosen) + 1)
    .filter((step) => isChosen(step) || !HOUSEKEEPING.test(step.method))
    .map((step): RecordedCall => {
      const { flow, listing } = readStep(step, false);
      const response =
        (listing && listResponse(listing, false, true)) ??
        callResponse(flow.response, flow.inputRequests, false);
      const request = requestOf(flow);
      const rewritten = bindings.rewrite(request, step);
      if (!step.list) bindings.learn(step, rewritten, response, { after: response });
      // A word that a response happened to hold, such as a customer's name, stays a word.
      const origins = rewritten.origins.filter(
        ({ value, usedAs, key }) =>
          namesAnId(usedAs) ||
          namesAnId(key) ||
          isShortId(value) ||
          looksLikeId({ key: usedAs, plain: value }),
      );
      return { ...step, flow, request, response, origins };
    });
  const needed = new Set(calls.filter(isChosen).map(({ number }) => number));
  for (const { number, origins } of calls.toReversed())
    if (needed.has(number)) for (const { call } of origins) needed.add(call);
  return calls.filter(({ number }) => needed.has(number));
}

function requestOf(flow: Flow): string {
  const params = portableParams(flow) ?? '{}';
  const answers = flow.inputRequests.flatMap(({ method, response }) =>
    method !== 'roots/list' && response?.field === 'result' ? response.text : [],
  );
  const args = /^(tools\/call|prompts\/get)$/.test(flow.method) ? textAt(params, ['arguments']) : params;
  return objectText([
    flow.method === 'resources/read'
      ? ['uri', JSON.stringify(flow.name)]
      : ['args', args?.startsWith('{') ? args : '{}'],
    ['answers', `[${answers.join(',')}]`],
  ]);
}
