import { clip } from '@shared/format';
import { RawJson } from '@shared/json/exact';
import { compact, textAt } from '@shared/json/text';
import { subjectOf } from '@shared/messages';
import { ERROR_CODES } from '@shared/protocol-versions';
import { errorFrame, type Single } from '../frames';
import { likeness, nearestOf, placesOf } from './nearest';
import { matchedParams, type Script } from './script';

/** The error for a request that the recording does not have. It names the nearest one that it has. */
export function unknownCall(script: Script, { text, message }: Single): Buffer {
  const { id, method = '' } = message;
  const name = subjectOf(message) ?? '';
  const params = matchedParams(method, textAt(text, ['params']));
  const named = mostAlike(mostAlike(script.distinctCalls, method), name);
  const nearest = nearestOf(named ?? [], params);

  const missing = `The mock’s recording has no ${describe(method, name, params)}.`;
  if (!nearest)
    return errorFrame(id, ERROR_CODES.methodNotFound, `${missing} It has no call with a response at all.`);
  const { flow, recorded } = nearest;
  const isKnownMethod = flow.method === method;
  const where = isKnownMethod && flow.name === name ? `, which differs at ${placesOf(nearest)}` : '';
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

/** What stands under the label that has the most letter pairs in common with `wanted`. */
function mostAlike<Value>(byLabel: Map<string, Value> | undefined, wanted: string): Value | undefined {
  if (!byLabel || byLabel.has(wanted)) return byLabel?.get(wanted);
  const scored = [...byLabel].map(([label, value]) => ({ value, score: likeness(label, wanted) }));
  return scored.toSorted((a, b) => b.score - a.score)[0]?.value;
}
