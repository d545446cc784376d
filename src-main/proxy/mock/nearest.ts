// Finds the recorded call that is most like one that the recording lacks.
import { compareJson, type JsonDifference } from '@shared/json/compare';
import { formatPath, textAt } from '@shared/json/text';
import { subjectOf } from '@shared/messages';
import type { Flow } from '../../recording/flows/flow';
import type { Single } from '../frames';
import { matchedParams, paramsOf, type Script } from './script';

/** Each one is read from disk. */
const MAX_COMPARED = 500;
/** These have arguments. Another resource or another page is not a near one. */
const TAKES_ARGUMENTS = new Set(['tools/call', 'prompts/get']);

export interface NearestCall {
  flow: Flow;
  /** Its params that count in a match. */
  recorded: string;
  differences: JsonDifference[];
}

/** The one with the fewest differences, then with the most alike values there, then the first. */
export function nearestOf(calls: Flow[], params: string): NearestCall | undefined {
  const compared = calls.slice(0, MAX_COMPARED).map((flow) => {
    const recorded = matchedParams(flow.method, paramsOf(flow));
    const differences = compareJson(recorded, params);
    const alike = differences.reduce((sum, { before = '', after = '' }) => sum + closeness(before, after), 0);
    return { flow, recorded, differences, alike };
  });
  return compared.toSorted((a, b) => a.differences.length - b.differences.length || b.alike - a.alike)[0];
}

/** Among the calls of the same tool or prompt. A first request is never taken for a retry, nor the reverse. */
export function nearestCall(script: Script, { text, message }: Single): NearestCall | undefined {
  const { method = '' } = message;
  if (!TAKES_ARGUMENTS.has(method)) return undefined;
  const params = matchedParams(method, textAt(text, ['params']));
  const isRetry = ['inputResponses', 'requestState'].some((field) => textAt(params, [field]) !== undefined);
  const calls = script.distinctCalls.get(method)?.get(subjectOf(message) ?? '') ?? [];
  const alike: Flow[] = [];
  for (const flow of calls)
    if ((flow.parent !== undefined) === isRetry && alike.push(flow) === MAX_COMPARED) break;
  return nearestOf(alike.length > 0 ? alike : calls, params);
}

export function placesOf({ differences }: NearestCall): string {
  return differences
    .slice(0, 3)
    .map(({ path }) => formatPath(path))
    .join(', ');
}

/** From 0 to 1, for two values as JSON text. */
function closeness(one: string, other: string): number {
  const distance = one && other ? Math.abs(Number(one) - Number(other)) : NaN;
  return Number.isNaN(distance) ? likeness(one, other) : 1 / (1 + distance);
}

/** From 0 to 1, by the letter pairs that two texts have in common. */
export function likeness(one: string, other: string): number {
  const [own, others] = [pairsOf(one), pairsOf(other)];
  const shared = [...own].filter((pair) => others.has(pair)).length;
  return one === other ? 1 : shared / (own.size + others.size + 1);
}

function pairsOf(text: string): Set<string> {
  const padded = ` ${text.slice(0, 200).toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}
