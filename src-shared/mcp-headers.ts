// The headers that 2026-07-28 mirrors out of a request's body (basic/transports/streamable-http).
import { formatPath, type JsonPath, textAt } from './json/text';
import { asString, dig, isObject } from './json/values';
import type { Message } from './messages';
import { META } from './protocol-versions';

const NAME_FIELDS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ['tasks/get', 'taskId'],
  ['tasks/update', 'taskId'],
  ['tasks/cancel', 'taskId'],
]);
const ANNOTATION = 'x-mcp-header';
const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const MIRRORED_TYPES = new Set(['string', 'integer', 'boolean']);
const ENCODED = /^=\?base64\?(.*)\?=$/s;
/** Keywords whose values are data, where the annotation's name means nothing. */
const DATA_KEYWORDS = new Set(['default', 'const', 'enum', 'examples']);
/** Keywords whose values map free names to schemas. */
const MAP_KEYWORDS = new Set(['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas']);

export interface HeaderAnnotations {
  mirrored: { header: string; path: string[] }[];
  /** Why the tool is invalid, and where in its `inputSchema`. */
  invalid?: { reason: string; path: JsonPath };
}

export function encodeHeaderValue(value: string): string {
  if (/^[\x20-\x7e]*$/.test(value) && value === value.trim() && !ENCODED.test(value)) return value;
  const binary = Array.from(new TextEncoder().encode(value), (byte) => String.fromCharCode(byte)).join('');
  return `=?base64?${btoa(binary)}?=`;
}

/** Undefined if it claims to be base64 and is not. */
export function decodeHeaderValue(value: string): string | undefined {
  const encoded = ENCODED.exec(value)?.[1];
  if (encoded === undefined) return value;
  if (!/^[A-Za-z0-9+/]*={0,2}$/.test(encoded) || encoded.length % 4 !== 0) return undefined;
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(
    Uint8Array.from(atob(encoded), (char) => char.charCodeAt(0)),
  );
}

interface Visit {
  schema: unknown;
  path: JsonPath;
  /** The argument's path, while every step has been through `properties`. */
  argument?: string[];
}

export function headerAnnotations(inputSchema: unknown): HeaderAnnotations {
  const mirrored: HeaderAnnotations['mirrored'] = [];
  const queue: Visit[] = [{ schema: inputSchema, path: [], argument: [] }];
  for (const { schema, path, argument } of queue) {
    if (Array.isArray(schema))
      schema.forEach((member, at) => queue.push({ schema: member, path: [...path, at] }));
    if (!isObject(schema) || path.length > 200) continue;
    for (const [keyword, value] of Object.entries(schema)) {
      if (keyword === ANNOTATION) {
        const reason = whyInvalid(value, schema.type, argument, mirrored);
        if (reason)
          return {
            mirrored: [],
            invalid: { reason: `${ANNOTATION} at ${formatPath(path)} ${reason}`, path: [...path, keyword] },
          };
        mirrored.push({ header: String(value), path: argument ?? [] });
      } else if (MAP_KEYWORDS.has(keyword) && isObject(value)) {
        for (const [name, child] of Object.entries(value)) {
          const reachable = keyword === 'properties' && argument ? [...argument, name] : undefined;
          queue.push({ schema: child, path: [...path, keyword, name], argument: reachable });
        }
      } else if (typeof value === 'object' && !DATA_KEYWORDS.has(keyword))
        queue.push({ schema: value, path: [...path, keyword] });
    }
  }
  return { mirrored };
}

function whyInvalid(
  header: unknown,
  type: unknown,
  argument: string[] | undefined,
  earlier: HeaderAnnotations['mirrored'],
): string | undefined {
  if (typeof header !== 'string' || !HTTP_TOKEN.test(header)) return 'is not a valid header name.';
  if (!argument?.length) return 'is not on a property reached through "properties" alone.';
  const types = [type].flat().filter((name) => name !== 'null');
  if (types.length === 0 || !types.every((name) => MIRRORED_TYPES.has(String(name))))
    return 'is on a property that is not a string, an integer or a boolean.';
  if (earlier.some((other) => other.header.toLowerCase() === header.toLowerCase()))
    return `repeats the name ${header}.`;
  return undefined;
}

/** The headers for a modern message. `inputSchema` is its tool's, where it calls one. */
export function mirroredHeaders(
  message: Message,
  json: string,
  inputSchema?: unknown,
): Record<string, string> {
  const { params } = message.value;
  const nameField = NAME_FIELDS.get(message.method ?? '');
  const values: [string, string | undefined][] = [
    ['MCP-Protocol-Version', asString(dig(params, '_meta', META.protocolVersion))],
    ['Mcp-Method', message.method],
    ['Mcp-Name', nameField && asString(dig(params, nameField))],
  ];
  for (const { header, path } of headerAnnotations(inputSchema).mirrored) {
    const value = dig(params, 'arguments', ...path);
    if (value === undefined || typeof value === 'object') continue;
    const rounded = typeof value === 'number' && !Number.isSafeInteger(value);
    values.push([
      `Mcp-Param-${header}`,
      rounded ? textAt(json, [...message.path, 'params', 'arguments', ...path]) : String(value),
    ]);
  }
  return Object.fromEntries(
    values.flatMap(([name, value]) => (value === undefined ? [] : [[name, encodeHeaderValue(value)]])),
  );
}

/** For a legacy session, where the header came with 2025-06-18. */
export function versionHeader(protocolVersion = ''): Record<string, string> {
  return /^[\d-]+$/.test(protocolVersion) && protocolVersion >= '2025-06-18'
    ? { 'MCP-Protocol-Version': protocolVersion }
    : {};
}
