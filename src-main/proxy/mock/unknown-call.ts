import { clip } from '@shared/format';
import { compareJson } from '@shared/json/compare';
import { RawJson } from '@shared/json/exact';
import { compact, formatPath, textAt } from '@shared/json/text';
import { subjectOf } from '@shared/messages';
import { ERROR_CODES } from '@shared/protocol-versions';
import { errorFrame, type Single } from '../listen/frames';
import type { Flow } from '../../recording/flows/flow';
import { partOf } from '../../recording/store/recording';
import { matchedParams, type Script } from './script';

/** Each one is read from disk. */
const MAX_COMPARED = 500;

/** The error for a request that the recording does not have. It names the nearest one that it has. */
export function unknownCall(script: Script, { text, message }: Single): Buffer {
  const { id, method = '' } = message;
  const name = subjectOf(message) ?? '';
  const params = matchedParams(method, textAt(text, ['params']));
  const ofMethod = mostAlike(script.calls, method, (flow) => flow.method);
  const named = mostAlike(ofMethod, name, (flow) => flow.name);
  const [nearest] = named
    .slice(0, MAX_COMPARED)
    .map((flow) => ({ flow, recorded: matchedParams(flow.method, partOf(flow.request, 'params')) }))
    .map((one) => ({ ...one, differences: compareJson(one.recorded, params) }))
    .toSorted((a, b) => a.differences.length - b.differences.length);

  const missing = `The mock’s recording has no ${describe(method, name, params)}.`;
  if (!nearest)
    return errorFrame(id, ERROR_CODES.methodNotFound, `${missing} It has no call with a response at all.`);
  const { flow, recorded, differences } = nearest;
  const isKnownMethod = flow.method === method;
  const paths = differences.slice(0, 3).map(({ path }) => formatPath(path));
  const where = isKnownMethod && flow.name === name ? `, which differs at ${paths.join(', ')}` : '';
  return errorFrame(
    id,
    isKnownMethod ? ERROR_CODES.invalidParams : ERROR_CODES.methodNotFound,
    `${missing} The nearest recorded call is ${describe(flow.method, flow.name, recorded)}${where}.`,
    { nearest: { method: flow.method, params: new RawJson(compact(recorded)) } },
  );
}

function describe(method: string, name: string, params: string): string {
  const shown = name ? textAt(params, ['arguments']) : params;
  const parts = [method, name, shown && shown !== '{}' ? compact(shown) : ''];
  return parts
    .filter(Boolean)
    .map((part) => clip(part, 200))
    .join(' ');
}

/** The flows whose label has the most letter pairs in common with `wanted`. */
function mostAlike(flows: Flow[], wanted: string, labelOf: (flow: Flow) => string): Flow[] {
  const pairs = pairsOf(wanted);
  const likeness = (label: string): number => {
    const own = pairsOf(label);
    const shared = [...own].filter((pair) => pairs.has(pair)).length;
    return label === wanted ? 1 : shared / (own.size + pairs.size + 1);
  };
  const scored = [...new Set(flows.map(labelOf))].map((label) => ({ label, score: likeness(label) }));
  const [best] = scored.toSorted((a, b) => b.score - a.score);
  return flows.filter((flow) => labelOf(flow) === best?.label);
}

function pairsOf(text: string): Set<string> {
  const padded = ` ${text.slice(0, 200).toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}
