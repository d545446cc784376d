// JSON in which an integer beyond 2^53 is a bigint.
import { randomUUID } from 'node:crypto';
import { type ExactValue, parseExact, RawJson } from '@shared/json/exact';
import type { Json } from './public';

/** Every integer with fewer digits is safe. */
const MAY_BE_BIG = /\d{16}/;

export function parseJson(text: string | undefined): Json {
  if (text === undefined) return undefined;
  return MAY_BE_BIG.test(text) ? plain(parseExact(text)) : JSON.parse(text);
}

function plain(value: ExactValue): unknown {
  if (value instanceof Map)
    return Object.fromEntries([...value].map(([key, member]) => [key, plain(member)]));
  if (Array.isArray(value)) return value.map(plain);
  if (!(value instanceof RawJson)) return value;
  const number = Number(value.text);
  return /^-?\d+$/.test(value.text) && !Number.isSafeInteger(number) ? BigInt(value.text) : number;
}

/** `JSON.stringify`, which takes a bigint too. */
export function stringifyJson(value: unknown): string {
  const mark = randomUUID();
  // A project may have given bigints a `toJSON`, whose string the replacer would get.
  function marked(this: Record<string, unknown>, key: string, member: unknown): unknown {
    return typeof this[key] === 'bigint' ? `${mark}${this[key]}` : member;
  }
  return JSON.stringify(value, marked).replaceAll(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1');
}
