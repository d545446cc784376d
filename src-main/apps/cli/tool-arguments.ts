// `key=text`, `key:=json` and `--args`.
import { messageOf } from '@shared/format';
import { parseCommentedExact } from '@shared/json/commented';
import { type ExactObject, type ExactValue } from '@shared/json/exact';
import { branchesOf, memberShape, type Shape } from '@shared/schema/shape';
import { tryParseExact, typedValue } from '@shared/schema/values';
import { UsageError } from './errors';
import { argumentBytes } from './input-file';
import { AFTER_DASHES } from './server-command';
import { warn } from './terminal';

/** A value as given, or text that still has to take its type from the schema. */
export type GivenArguments = Map<string, { value: ExactValue } | { text: string }>;

export const isPair = (word: string): boolean => word.includes('=');

export async function readArguments(pairs: string[], args?: string): Promise<GivenArguments> {
  const base = args === undefined ? [] : [...(await readObject(args))];
  const given: GivenArguments = new Map(base.map(([key, value]) => [key, { value }]));
  const named = new Set<string>();
  for (const pair of pairs) {
    const [, key, literal, text = ''] = /^([^=]+?)(:?)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined)
      throw new UsageError(`"${pair}" is neither key=text nor key:=json. ${AFTER_DASHES}`);
    if (named.has(key)) throw new UsageError(`"${key}" is given twice. For a list, write ${key}:='[...]'.`);
    named.add(key);
    const value = literal ? tryParseExact(text) : text;
    if (value === undefined) throw new UsageError(`${key}:= takes JSON, and this is none: ${text}`);
    given.set(key, literal ? { value } : { text });
  }
  return given;
}

export function typeArguments(given: GivenArguments, schema: Shape): ExactObject {
  return new Map(
    [...given].map(([key, item]) => [
      key,
      'value' in item ? item.value : typedValue(memberShape(schema, key), item.text),
    ]),
  );
}

/** The given names that a schema with named arguments neither lists nor invites. */
export function unknownArguments(given: GivenArguments, schema: Shape): string[] {
  const branches = branchesOf(schema);
  if (branches.some(({ kind, rest }) => kind !== 'object' || rest)) return [];
  return [...given.keys()].filter((key) => !branches.some(({ properties }) => properties.has(key)));
}

export function noteUnknownArguments(tool: string, unknown: string[], schema: Shape): void {
  const known = new Set(branchesOf(schema).flatMap(({ properties }) => [...properties.keys()]));
  for (const key of unknown)
    warn(
      `note: The schema of "${tool}" has no argument "${key}". It is sent anyway. Its arguments: ${[...known].join(', ') || 'none'}.`,
      'yellow',
    );
}

async function readObject(args: string): Promise<ExactObject> {
  const source = args.startsWith('@') ? args.slice(1) : '--args';
  const bytes = await argumentBytes(args);
  try {
    const value = parseCommentedExact(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
    if (value instanceof Map) return value;
  } catch (error) {
    const cause = bytes.length === 0 ? 'it is empty' : messageOf(error);
    throw new UsageError(`${source} is not JSON in UTF-8: ${cause}`);
  }
  throw new UsageError(`${source} has to be a JSON object.`);
}
