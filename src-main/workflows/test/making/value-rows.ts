import type { ResponseValues, ValueRow } from '@shared/api/tests';
import { clip, formatBytes, plural } from '@shared/format';
import { callResponse } from '../../../analysis/diff/responses';
import type { Flow } from '../../../recording/flows/flow';
import { treeOf, type ValueNode } from './response-values';

const MOST_ROWS = 1000;
const MOST_BYTES = 5_000_000;

function rowOf({ path, kind, text, children }: ValueNode): ValueRow {
  return {
    path,
    kind,
    text: kind === 'leaf' ? clip(text, 200) : plural(children.length, kind === 'list' ? 'item' : 'key'),
  };
}

/** The values of a response that can be asserted, each before those inside it. Throws an Error past the limit. */
export function valueRows(flow: Flow): ResponseValues {
  if ((flow.responsePlace?.size ?? 0) > MOST_BYTES)
    throw new Error(
      `The response is larger than ${formatBytes(MOST_BYTES)}. Write its assertions in the file.`,
    );
  const below = ({ children }: ValueNode): ValueNode[] =>
    children.flatMap((child) => [child, ...below(child)]);
  // The content mostly repeats it as text.
  const isStructured = ({ path }: ValueNode): number => Number(path[1] === 'structuredContent');
  const nodes = below(treeOf(callResponse(flow.response, flow.inputRequests, false)))
    .filter(({ path, kind }) => path.length > 1 || path[0] !== 'result' || kind !== 'object')
    .toSorted((a, b) => isStructured(b) - isStructured(a));
  return { rows: nodes.slice(0, MOST_ROWS).map(rowOf), omitted: Math.max(0, nodes.length - MOST_ROWS) };
}
