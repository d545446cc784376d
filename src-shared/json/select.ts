// Finds what a path names in valid JSON text, as spans of that text.
import { LIMITS } from '../limits';
import { sameJson } from './compare';
import { compareDecimals } from './decimal';
import { ANY, type Comparison, DEEP, type Filter, type Operand, type Segment } from './path';
import { childrenOf, type JsonPath, type Span, spanAt } from './text';

export interface Match extends Span {
  path: JsonPath;
}

/**
 * In the order of the text. Of duplicate keys the last counts, as in JSON.parse. A path whose first key is not at
 * the top is looked up under `implied`, so `content[0]` is `$.result.content[0]`.
 */
export function select(text: string, segments: Segment[], implied = 'result'): Match[] {
  const root: Match = { ...(spanAt(text, []) as Span), path: [] };
  const [first] = segments;
  const top = typeof first === 'string' && first !== implied ? childrenIn(text, root) : [];
  const holder = top.some(({ path }) => String(path[0]) === first)
    ? undefined
    : top.find(({ path }) => path[0] === implied);
  return follow(text, holder ?? root, segments).toSorted((a, b) => a.start - b.start);
}

/** The text with each span swapped and every other byte as it was. A span inside another goes with it. */
export function replaceSpans(text: string, spans: Span[], replacement: string): string {
  let [output, copied] = ['', 0];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start < copied) continue;
    output += text.slice(copied, start) + replacement;
    copied = end;
  }
  return output + text.slice(copied);
}

function follow(text: string, from: Match, segments: Segment[]): Match[] {
  let reached = [from];
  for (const segment of segments)
    reached =
      segment === DEEP ? descendants(text, reached) : reached.flatMap((at) => step(text, at, segment));
  return reached;
}

function step(text: string, parent: Match, segment: Exclude<Segment, typeof DEEP>): Match[] {
  const children = childrenIn(text, parent);
  if (segment === ANY) return children;
  if (typeof segment === 'string') return children.filter(({ path }) => String(path.at(-1)) === segment);
  if ('filter' in segment) return children.filter((child) => holds(text, child, segment.filter));
  return children.filter(({ path }) => path.at(-1) === children.length - segment.fromEnd);
}

function childrenIn(text: string, parent: Match): Match[] {
  const byKey = new Map(childrenOf(text, parent.start).map((child) => [child.key, child]));
  return [...byKey.values()].map(({ key, start, end }) => ({ start, end, path: [...parent.path, key] }));
}

/** Each once, with those that it starts from. */
function descendants(text: string, from: Match[]): Match[] {
  const found = new Map(from.map((match) => [match.start, match]));
  for (const match of found.values())
    if (match.path.length < LIMITS.jsonDepth)
      for (const child of childrenIn(text, match)) found.set(child.start, child);
  return [...found.values()];
}

function holds(text: string, item: Match, filter: Filter): boolean {
  if ('any' in filter) return filter.any.some((part) => holds(text, item, part));
  if ('all' in filter) return filter.all.every((part) => holds(text, item, part));
  if ('not' in filter) return !holds(text, item, filter.not);
  if ('exists' in filter) return follow(text, item, filter.exists).length > 0;
  const valueOf = (operand: Operand): string | undefined => {
    if ('literal' in operand) return operand.literal;
    const [match] = follow(text, item, operand.segments);
    return match && text.slice(match.start, match.end);
  };
  return compare(valueOf(filter.left), filter.comparison, valueOf(filter.right));
}

/** Only two numbers or two strings have an order. */
function compare(left: string | undefined, comparison: Comparison, right: string | undefined): boolean {
  const same = sameJson(left, right);
  if (comparison === '!=') return !same;
  if (same || comparison === '==') return same && comparison.endsWith('=');
  const [smaller = '', larger = ''] = comparison.startsWith('<') ? [left, right] : [right, left];
  if (/^-?\d/.test(smaller) && /^-?\d/.test(larger)) return compareDecimals(smaller, larger) < 0;
  return smaller.startsWith('"') && larger.startsWith('"') && JSON.parse(smaller) < JSON.parse(larger);
}
