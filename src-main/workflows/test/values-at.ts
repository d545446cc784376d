// What a test's path names in a response. Many tools return JSON as text, so a path may go on inside a string.
import { DEEP, type Segment } from '@shared/json/path';
import { select } from '@shared/json/select';
import { formatPath, type JsonPath } from '@shared/json/text';
import { holdsJson } from '@shared/json/values';

export interface Found {
  path: JsonPath;
  /** Exact JSON. */
  text: string;
}

/** Below the top of a response, no `result` is implied. */
const NO_KEY = '\0';

/** The JSON that a JSON string holds, if it holds an object or a list. */
export function jsonInside(text: string): string | undefined {
  const inner = text.startsWith('"') ? (JSON.parse(text) as string) : '';
  return holdsJson(inner) ? inner : undefined;
}

/** `nearest` is the last value on the way, where nothing is found. */
export function valuesAt(
  json: string,
  segments: Segment[],
  implied = 'result',
): { found: Found[]; nearest?: Found } {
  for (let length = segments.length; length >= 0; length--) {
    if (segments[length - 1] === DEEP) continue;
    const reached = select(json, segments.slice(0, length), implied).map(({ path, start, end }) => ({
      path,
      text: json.slice(start, end),
    }));
    if (length === segments.length && reached.length > 0) return { found: reached };
    if (reached.length === 0) continue;
    const inside = reached.flatMap(({ path, text }) => {
      const inner = jsonInside(text);
      if (inner === undefined) return [];
      const { found, nearest } = valuesAt(inner, segments.slice(length), NO_KEY);
      const below = (each: Found): Found => ({ ...each, path: [...path, ...each.path] });
      return { found: found.map(below), nearest: nearest && below(nearest) };
    });
    return { found: inside.flatMap(({ found }) => found), nearest: inside[0]?.nearest ?? reached[0] };
  }
  return { found: [] };
}

/** Where `[*].id` passes over an item that has no `id`, the place that lacks it. */
export function placesLacking(json: string, segments: Segment[]): JsonPath[] {
  const cut = segments.findLastIndex((segment) => typeof segment !== 'string') + 1;
  const keys = segments.slice(cut) as string[];
  if (cut === 0 || keys.length === 0 || segments.includes(DEEP)) return [];
  return valuesAt(json, segments.slice(0, cut)).found.flatMap(({ path, text }) =>
    valuesAt(text, keys, NO_KEY).found.length > 0 ? [] : [[...path, ...keys]],
  );
}

/** As people write it: without the `$.result.` that is implied. */
export function shortPath(path: JsonPath): string {
  const isImplied =
    path[0] === 'result' && path.length > 1 && !/^(result|error|questions)$/.test(String(path[1]));
  const written = formatPath(isImplied ? path.slice(1) : path);
  if (/^\$\.\w/.test(written)) return written.slice(2);
  return formatPath(path);
}
