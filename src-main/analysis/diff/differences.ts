import type { Difference } from '@shared/api/compare';
import { compareJson, type JsonDifference } from '@shared/json/compare';
import { holdsJson } from '@shared/json/values';
import { isDistinctive } from './ids';

const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{16,64}\b/gi;
const TIME = new RegExp(
  [
    /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d:?\d\d)?/,
    /\b\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d/,
    /\b\d?\d:\d\d:\d\d(\.\d+)?( ?[AP]M)?/,
    // Seconds or milliseconds since 1970, from 2017 to 2033.
    /(?<![\w.])1[5-9]\d{8}(\d{3})?(\.\d+)?\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** As `compareJson`, but it goes on into strings that hold JSON, as most tools' text does. */
export function deepDifferences(before: string | undefined, after: string | undefined): JsonDifference[] {
  return compareJson(before, after).flatMap((difference) => {
    const [left, right] = [jsonInside(difference.before), jsonInside(difference.after)];
    if (left === undefined || right === undefined) return [difference];
    return deepDifferences(left, right).map((inner) => ({
      ...inner,
      path: [...difference.path, ...inner.path],
    }));
  });
}

function jsonInside(value: string | undefined): string | undefined {
  if (!value?.startsWith('"')) return undefined;
  const text = JSON.parse(value) as string;
  return holdsJson(text) ? text : undefined;
}

/** Set where the two values differ in nothing but times or random ids. */
export function volatilityOf({ before, after }: JsonDifference): Difference['volatile'] {
  if (before === undefined || after === undefined) return undefined;
  const [left, right] = [before.replace(UUID, '\0'), after.replace(UUID, '\0')];
  if (left === right || areRandomTokens(before, after)) return 'id';
  return left.replace(TIME, '\0') === right.replace(TIME, '\0') ? 'time' : undefined;
}

/** Two odd words of one length that share little, unlike two versions of a name. */
function areRandomTokens(before: string, after: string): boolean {
  const isToken = (text: string): boolean =>
    /^"(?=.*[a-z])[\w+/=-]{8,200}"$/i.test(text) && isDistinctive(text);
  if (before.length !== after.length || !isToken(before) || !isToken(after)) return false;
  return [...before].filter((char, at) => char !== after[at]).length >= 6;
}
