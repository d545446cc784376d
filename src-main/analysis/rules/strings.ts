import type { JsonPath } from '@shared/json/text';
import type { JsonObject } from '@shared/json/values';
import { LIMITS } from '@shared/limits';

/** Visits each string and each key in a value. `path` leads to it only during the visit. */
export function eachString(value: unknown, path: JsonPath, visit: (text: string) => void): void {
  if (typeof value === 'string') return visit(value);
  if (typeof value !== 'object' || value === null || path.length > LIMITS.jsonDepth) return;
  const isArray = Array.isArray(value);
  for (const key in value) {
    path.push(isArray ? Number(key) : key);
    if (!isArray) visit(key);
    eachString((value as JsonObject)[key], path, visit);
    path.pop();
  }
}
