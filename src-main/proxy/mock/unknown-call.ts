import { clip } from '@shared/format';
import { RawJson } from '@shared/json/exact';
import { compact, textAt } from '@shared/json/text';
import { subjectOf } from '@shared/messages';
import { ERROR_CODES } from '@shared/protocol-versions';
import { errorFrame, type Single } from '../frames';
import type { Flow } from '../../recording/flows/flow';
import { likeness, nearestOf, placesOf } from './nearest';
import { matchedParams, type Script } from './script';

/** The error for a request that the recording does not have. It names the nearest one that it has. */
export function unknownCall(script: Script, { text, message }: Single): Buffer {
  const { id, method = '' } = message;
  const name = subjectOf(message) ?? '';
  const params = matchedParams(method, textAt(text, ['params']));
  const ofMethod = mostAlike(script.distinctCalls, method, (flow) => flow.method);
  const named = mostAlike(ofMethod, name, (flow) => flow.name);
  const nearest = nearestOf(named, params);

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

/** The flows whose label has the most letter pairs in common with `wanted`. */
function mostAlike(flows: Flow[], wanted: string, labelOf: (flow: Flow) => string): Flow[] {
  const scored = [...new Set(flows.map(labelOf))].map((label) => ({ label, score: likeness(label, wanted) }));
  const [best] = scored.toSorted((a, b) => b.score - a.score);
  return flows.filter((flow) => labelOf(flow) === best?.label);
}
