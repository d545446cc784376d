import type { JsonPath } from '@shared/json/text';
import type { JsonObject } from '@shared/json/values';
import { LIMITS } from '@shared/limits';

/** Visits each string and each key in a value, until `visit` gives true. `path` leads to it only during the visit. */
export function eachString(value: unknown, path: JsonPath, visit: (text: string) => boolean | void): boolean {
  if (typeof value === 'string') return visit(value) === true;
  if (typeof value !== 'object' || value === null || path.length > LIMITS.jsonDepth) return false;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    path.push(key);
    const stopped = eachString(key, path, visit) || eachString((value as JsonObject)[key], path, visit);
    path.pop();
    if (stopped) return true;
  }
  return false;
}
