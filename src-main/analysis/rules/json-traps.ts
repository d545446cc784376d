// What JSON.parse hides. Each search starts with a cheap test, since nearly every frame is clean.
import { eachToken, type JsonPath } from '@shared/json/text';
import type { JsonObject } from '@shared/json/values';

const MAX_PER_FRAME = 10;
const NONE: Trap[] = [];

export interface Trap {
  path: JsonPath;
  text: string;
}

export function unsafeIntegers(json: string): Trap[] {
  // Spelled out, the digits let V8 skip ahead, which is six times as quick.
  if (!/\d\d\d\d\d\d\d\d/.test(json) || !/[:,[]\s*-?\d{16}/.test(json)) return NONE;
  return search(
    json,
    (text, kind) => kind === 'value' && /^-?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text)),
  );
}

/** `values` are all that the text parsed to. */
export function duplicateKeys(json: string, values: object[]): Trap[] {
  return keysWritten(json) <= keysKept(values) ? NONE : search(json, (_, kind) => kind === 'repeated-key');
}

/** Never too few: a string that begins with a colon counts too. */
function keysWritten(json: string): number {
  let count = 0;
  for (let colon = json.indexOf(':'); colon !== -1; colon = json.indexOf(':', colon + 1)) {
    let before = colon - 1;
    while (json.charCodeAt(before) <= 32) before--;
    if (json[before] === '"' && (json[before - 1] !== '\\' || json[before - 2] === '\\')) count++;
  }
  return count;
}

function keysKept(values: object[]): number {
  let count = 0;
  const waiting = [...values];
  const visit = (member: unknown): unknown => typeof member === 'object' && member && waiting.push(member);
  for (let holder = waiting.pop(); holder; holder = waiting.pop()) {
    if (Array.isArray(holder)) holder.forEach(visit);
    else {
      // This runs on every frame, and `Object.values` takes several times as long.
      for (const key in holder) {
        count++;
        visit((holder as JsonObject)[key]);
      }
    }
  }
  return count;
}

/** Offers `matches` each repeated key, and each value that is no string, object or array. */
function search(json: string, matches: (text: string, kind: 'value' | 'repeated-key') => boolean): Trap[] {
  const found: Trap[] = [];
  const path: JsonPath = [];
  const holders: (Set<string> | undefined)[] = [];
  let previous = '';
  const offer = (text: string, kind: 'value' | 'repeated-key'): void => {
    if (matches(text, kind)) found.push({ path: [...path], text });
  };
  eachToken(json, (start, end) => {
    const char = json.charAt(start);
    const keys = holders.at(-1);
    if (char === '{' || char === '[') {
      holders.push(char === '{' ? new Set() : undefined);
      path.push(0);
    } else if (char === '}' || char === ']') {
      holders.pop();
      path.pop();
    } else if (char === ',') {
      if (!keys) path.push(Number(path.pop()) + 1);
    } else if (keys && char === '"' && previous !== ':') {
      const key = JSON.parse(json.slice(start, end)) as string;
      path[path.length - 1] = key;
      if (keys.has(key)) offer(key, 'repeated-key');
      keys.add(key);
    } else if (char !== ':' && char !== '"') offer(json.slice(start, end), 'value');
    previous = char;
    return found.length >= MAX_PER_FRAME;
  });
  return found;
}
