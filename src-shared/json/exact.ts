// JSON values that keep what JSON.parse loses: a number's digits and the order of every key.
import { type Node, parseTree } from 'jsonc-parser';
import type { JsonObject } from './values';

/** JSON text that is written out as it stands. Parsing gives one for each number. */
export class RawJson {
  constructor(readonly text: string) {}
}

export type ExactObject = Map<string, ExactValue>;
export type ExactValue = null | boolean | string | RawJson | ExactValue[] | ExactObject;

/** Throws JSON.parse's own SyntaxError for text that is not JSON. */
export function parseExact(text: string): ExactValue {
  JSON.parse(text);
  return exactValueOf(parseTree(text) as Node, text);
}

/** The value of a node that was parsed from `text`. */
export function exactValueOf(node: Node, text: string): ExactValue {
  const children = node.children ?? [];
  switch (node.type) {
    case 'object':
      return new Map(
        children.map((property) => {
          const [key, value] = property.children as [Node, Node];
          return [key.value as string, exactValueOf(value, text)];
        }),
      );
    case 'array':
      return children.map((child) => exactValueOf(child, text));
    case 'number':
      return new RawJson(text.slice(node.offset, node.offset + node.length));
    default:
      return node.value as string | boolean | null;
  }
}

/** A call of JSON.stringify costs several times this test. */
const quoted = (text: string): string => (/^[\w./-]{0,64}$/.test(text) ? `"${text}"` : JSON.stringify(text));

/** JSON.stringify on one line, which also takes `RawJson` and `Map` at any depth. */
export function stringifyExact(value: unknown): string {
  if (typeof value === 'string') return quoted(value);
  if (Number.isFinite(value)) return String(value);
  if (value instanceof RawJson) return value.text;
  if (Array.isArray(value)) return `[${value.map(stringifyExact).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  let members = '';
  if (value instanceof Map) for (const [key, member] of value) members = withMember(members, key, member);
  else for (const key of Object.keys(value)) members = withMember(members, key, (value as JsonObject)[key]);
  return `{${members}}`;
}

function withMember(members: string, key: string, member: unknown): string {
  return member === undefined
    ? members
    : `${members && `${members},`}${quoted(key)}:${stringifyExact(member)}`;
}
