// Values that will be others in the next run, and the checks of their shape.
import { type ExactObject, type ExactValue, RawJson } from '@shared/json/exact';
import * as ids from '../../../analysis/diff/ids';
import { check } from '../../../analysis/schema/check';
import type { ValueNode } from './response-values';

const FORMATS = ['uuid', 'date-time', 'date', 'iso-date-time', 'time'];
const TIME_WORD =
  /^(at|time|timestamp|ms|millis|milliseconds|seconds|elapsed|took|duration|uptime|latency|pid|etag|hash)$/;

export const mapping = (members: Record<string, ExactValue | undefined>): ExactObject =>
  new Map(
    Object.entries(members).filter((member): member is [string, ExactValue] => member[1] !== undefined),
  );

export const ONE = new RawJson('1');

export function looksLikeId({ key, plain = '' }: Pick<ValueNode, 'key' | 'plain'>): boolean {
  if (plain === '' || /\s/.test(plain) || ids.isTime(plain) || /^-?\d+\.\d+$/.test(plain)) return false;
  // A long number in another field is a quantity, whose digits are the point.
  return ids.namesAnId(key) || (ids.isDistinctive(plain) && !/^-?\d+$/.test(plain) && !/type$/i.test(key));
}

export function isVolatile(leaf: ValueNode): boolean {
  const { key, plain } = leaf;
  if (!plain) return false;
  return (
    looksLikeId(leaf) ||
    (ids.isTime(plain) && plain.length < 40) ||
    TIME_WORD.test(ids.wordsOf(key).at(-1) ?? '')
  );
}

export function shapeOf({ text, plain = '' }: ValueNode): ExactObject {
  if (/^-?\d/.test(text)) return mapping({ type: 'number' });
  if (!text.startsWith('"'))
    return mapping({ type: { '{': 'object', '[': 'array', n: 'null' }[text.charAt(0)] ?? 'boolean' });
  const fits = (format: string): boolean => check(`{"format":"${format}"}`, text).problems.length === 0;
  const format = /^[\da-f]{2}.{6,34}$/i.test(plain) ? FORMATS.find(fits) : undefined;
  if (format) return mapping({ format });
  if (/^\d{4}-\d\d-\d\d/.test(plain)) return mapping({ pattern: String.raw`^\d{4}-\d\d-\d\d` });
  return mapping(text === '""' ? { type: 'string' } : { minLength: ONE });
}

/** A regular expression for another id of the same kind. */
export function wildcardFor(word: string): string {
  if (/^\d+$/.test(word)) return String.raw`\d+`;
  return /^[\w-]+$/.test(word) ? String.raw`[\w-]+` : String.raw`\S+`;
}
