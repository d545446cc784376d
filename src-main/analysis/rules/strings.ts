import type { JsonPath } from '@shared/json/text';
import type { JsonObject } from '@shared/json/values';
import { LIMITS } from '@shared/limits';

/** Visits each string and each key in a value, until `visit` gives true. `path` leads to it only during the visit. */
export function eachString(value: unknown, path: JsonPath, visit: (text: string) => boolean | void): boolean {
  if (typeof value === 'string') return visit(value) === true;
  if (typeof value !== 'object' || value === null || path.length > LIMITS.jsonDepth) return false;
  let stopped = false;
  const last = path.push(0) - 1;
  if (Array.isArray(value)) {
    for (let position = 0; !stopped && position < value.length; position++) {
      path[last] = position;
      stopped = eachString(value[position], path, visit);
    }
  } else {
    for (const key in value) {
      path[last] = key;
      stopped = visit(key) === true || eachString((value as JsonObject)[key], path, visit);
      if (stopped) break;
    }
  }
  path.pop();
  return stopped;
}
