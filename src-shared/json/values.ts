// Reads parsed JSON that may have any shape.
import { messageOf } from '../format';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

/** The value at a path of object keys, or undefined. */
export function dig(value: unknown, ...keys: string[]): unknown {
  let current = value;
  for (const key of keys) {
    if (!isObject(current)) return undefined;
    const member = current[key];
    if (member === undefined || !Object.hasOwn(current, key)) return undefined;
    current = member;
  }
  return current;
}

/** Undefined for text that is not JSON. */
export function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether a text is a JSON object or array. A failed parse is slow, so most other text is not parsed. */
export function holdsJson(text: string): boolean {
  return /^\s*[{[]/.test(text) && tryParse(text) !== undefined;
}

/** A call's arguments, as the user wrote them. Throws an Error that says why they are not JSON. */
export function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`The arguments are not JSON: ${messageOf(error)}`, { cause: error });
  }
}

export function textsIn(value: unknown): string[] {
  return asArray(value).flatMap((item) => asString(item) ?? []);
}

export function definedFields<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Partial<Fields>;
}
