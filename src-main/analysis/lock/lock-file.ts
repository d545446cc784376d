// The lock file: a server's definitions as sorted JSON. docs/vetting.md describes the format.
import { readFile } from 'node:fs/promises';
import { messageOf } from '@shared/format';
import { parseCommentedExact } from '@shared/json/commented';
import { membersOf, objectText } from '@shared/json/compare';
import { type ExactValue, stringifyExact } from '@shared/json/exact';
import { indent } from '@shared/json/text';
import { LIST_KINDS, LISTS } from '@shared/lists';
import { unicodeEscape, visible } from '@shared/visible';
import { StoredFileError } from '../../platform/storage/stored-file-error';
import { type Definitions, SECTIONS } from './definitions';

const FORMAT = 'wirelens-lock';
const VERSION = 1;
const FIELDS = new Set<string>(['format', 'version', ...SECTIONS]);

/** A reviewer has to see all of it, so invisible characters and long runs of blanks are written as escapes. */
function stringText(text: string): string {
  return visible(JSON.stringify(text)).replace(/[\s\u115f\u1160\u2800\u3164\uffa0]{40,}/g, (run) =>
    run.split('').map(unicodeEscape).join(''),
  );
}

function sortedObject(members: Iterable<[string | number, string]>): string {
  const sortedMembers = [...members].toSorted(([a], [b]) => (a < b ? -1 : 1));
  return `{${sortedMembers.map(([key, text]) => `${stringText(String(key))}:${sorted(text)}`).join(',')}}`;
}

/** Numbers stay as they were written. */
function sorted(json: string): string {
  if (json.startsWith('{')) return sortedObject(membersOf(json));
  if (json.startsWith('[')) return `[${[...membersOf(json).values()].map(sorted).join(',')}]`;
  return json.startsWith('"') ? stringText(JSON.parse(json) as string) : json;
}

/** The same definitions give the same bytes. */
export function lockText(definitions: Definitions): string {
  const fields = new Map([
    ['format', `"${FORMAT}"`],
    ['version', String(VERSION)],
  ]);
  const instructions = definitions.instructions?.get('');
  if (instructions !== undefined) fields.set('instructions', sorted(instructions));
  for (const kind of LIST_KINDS) {
    const items = definitions[kind];
    if (items && (items.size > 0 || !LISTS[kind].extension)) fields.set(kind, sortedObject(items));
  }
  return `${indent(objectText(fields))}\n`;
}

/** Throws an Error that says what is wrong with the text. */
export function parseLock(text: string): Definitions {
  const lock = parseCommentedExact(text);
  if (!(lock instanceof Map) || lock.get('format') !== FORMAT)
    throw new Error(`it has no "format": "${FORMAT}". Write one with wirelens lock`);
  const version = stringifyExact(lock.get('version'));
  if (Number(version) !== VERSION)
    throw new Error(`it has version ${version}, and this Wirelens reads version ${VERSION}`);
  const unknown = [...lock.keys()].find((field) => !FIELDS.has(field));
  if (unknown !== undefined) throw new Error(`it has the unknown field ${JSON.stringify(unknown)}`);

  const texts = (members: Iterable<[string, ExactValue]>): Map<string, string> =>
    new Map(Array.from(members, ([name, value]) => [name, stringifyExact(value)]));
  const instructions = lock.get('instructions');
  const definitions: Definitions = {
    instructions: texts(instructions === undefined ? [] : [['', instructions]]),
  };
  for (const kind of LIST_KINDS) {
    const items = lock.get(kind) ?? (LISTS[kind].extension && new Map());
    if (items instanceof Map) definitions[kind] = texts(items);
    else if (items !== undefined || kind !== 'resources') throw new Error(`"${kind}" has to be an object`);
  }
  return definitions;
}

/** Throws a `StoredFileError`. */
export async function readLock(path: string): Promise<Definitions> {
  try {
    return parseLock(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path)));
  } catch (error) {
    throw new StoredFileError(`${path} cannot be read as a lock file: ${messageOf(error)}.`, {
      cause: error,
    });
  }
}
