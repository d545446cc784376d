// Where a filter's free text stands in one record.
import { parseFilter } from '@shared/filter/parse';
import type { Span } from '@shared/json/text';
import { patternsFor } from './patterns';

const MOST_HITS = 500;

/** Undefined if the filter asks for no text. */
export function searchedText(filter = ''): RegExp | undefined {
  const sources = parseFilter(filter).flatMap(({ text, negated }) =>
    text && !negated ? patternsFor(text).payload.source : [],
  );
  return sources.length > 0 ? new RegExp(sources.join('|'), 'g') : undefined;
}

export function hitsIn(text: string, pattern?: RegExp): Span[] {
  const hits: Span[] = [];
  for (const { 0: found, index } of pattern ? text.matchAll(pattern) : [])
    if (hits.push({ start: index, end: index + found.length }) === MOST_HITS) break;
  return hits;
}
