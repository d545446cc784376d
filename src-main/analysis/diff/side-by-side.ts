import type { Difference, SideBySide } from '@shared/api/compare';
import { clip } from '@shared/format';
import { membersOf, objectText } from '@shared/json/compare';
import { indent } from '@shared/json/text';
import { counts } from './classify';

export const LONGEST_SHOWN = 500_000;
const DIFFERENCES_SHOWN = 100;
const DEEPEST_ALIGNED = 100;

/** `after` with its keys in the order of `before`, so that a diff of the two texts shows only what changed. */
function aligned(before: string | undefined, after: string, depth = 0): string {
  if (before === undefined || before === after || depth > DEEPEST_ALIGNED) return after;
  if (before[0] !== after[0] || !'{['.includes(after.charAt(0))) return after;
  const [olds, news] = [membersOf(before), membersOf(after)];
  const keys = new Set([...[...olds.keys()].filter((key) => news.has(key)), ...news.keys()]);
  const members = [...keys].map((key): [string | number, string] => [
    key,
    aligned(olds.get(key), news.get(key) ?? '', depth + 1),
  ]);
  return after[0] === '{' ? objectText(members) : `[${members.map(([, text]) => text).join(',')}]`;
}

/** Both are JSON, or undefined for a side that has nothing. */
export function sideBySide(
  before: string | undefined,
  after: string | undefined,
  differences: Difference[],
): SideBySide {
  const [left, right] = [before ?? '', after ? aligned(before, after) : ''].map((text) =>
    indent(text, LONGEST_SHOWN),
  ) as [string, string];
  const shown =
    differences.length > DIFFERENCES_SHOWN
      ? differences.toSorted((one, other) => Number(counts(other)) - Number(counts(one)))
      : differences;
  return {
    before: left,
    after: right,
    clipped: Math.max(left.length, right.length) >= LONGEST_SHOWN,
    differences: shown.slice(0, DIFFERENCES_SHOWN).map((difference) => {
      const [old, fresh] = excerpts(difference, 120);
      return { ...difference, before: old, after: fresh };
    }),
    differenceCount: differences.length,
  };
}

/** The two values cut to a length, from a little before the first place where they differ. */
export function excerpts(
  { before, after }: Pick<Difference, 'before' | 'after'>,
  length: number,
): [string | undefined, string | undefined] {
  let shared = 0;
  if (before && after && Math.max(before.length, after.length) > length)
    while (shared < before.length && before[shared] === after[shared]) shared++;
  const from = shared > length / 2 ? shared - Math.floor(length / 4) : 0;
  const cut = (text?: string): string | undefined =>
    text &&
    clip((from > 0 ? '…' : '') + text.slice(from, from + length + 1).replace(/\s*\n\s*/g, ' '), length);
  return [cut(before), cut(after)];
}
