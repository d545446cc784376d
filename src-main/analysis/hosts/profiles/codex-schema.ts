// Codex reads a schema into a structure of its own, which has room for only some keywords.
import { type ExactValue, parseExact, RawJson } from '@shared/json/exact';
import { formatPath, type JsonPath, pointerKey, textAt } from '@shared/json/text';
import { asObject, dig, isObject, type JsonObject } from '@shared/json/values';
import type { Losses, Problem, ToolDraft } from '../profile';

export const UNIONS = ['anyOf', 'oneOf', 'allOf'];
export const TABLES = ['$defs', 'definitions'];
const TYPES = new Set<unknown>(['string', 'number', 'boolean', 'integer', 'object', 'array', 'null']);
const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'];

/** Without a type, a schema gets that of the first row with one of its keywords. */
const HINTS: [type: string, keywords: string[]][] = [
  ['object', ['properties', 'required', 'additionalProperties']],
  ['array', ['items', 'prefixItems']],
  ['string', ['enum', 'const', 'format']],
  ['number', BOUNDS],
];

const isString = (value: unknown): boolean => typeof value === 'string';

/** Kept as they are. A value of another kind makes the schema unreadable, except null. */
const COPIED: [keyword: string, wanted: string, test: (value: unknown) => boolean][] = [
  ['$ref', 'a string', isString],
  ['description', 'a string', isString],
  ['encrypted', 'true or false', (value) => typeof value === 'boolean'],
  ['enum', 'an array', Array.isArray],
  ['minItems', 'an integer of 0 or more', (value) => Number.isInteger(value) && Number(value) >= 0],
  ['required', 'an array of names', (value) => Array.isArray(value) && value.every(isString)],
];

/** Removed, and worth knowing for a model. */
const MISSED = new Set([
  ...BOUNDS,
  ...'default examples format pattern minLength maxLength maxItems uniqueItems prefixItems contains minProperties maxProperties patternProperties propertyNames dependentRequired dependentSchemas dependencies not if nullable deprecated'.split(
    ' ',
  ),
]);

/** Generators write these for any integer, optional value or record. */
const saysNothing = (keyword: string, value: unknown): boolean =>
  value === null ||
  (BOUNDS.includes(keyword) && Math.abs(Number(value)) >= Number.MAX_SAFE_INTEGER) ||
  (keyword === 'format' && /^(u?int\d*|float|double)$/.test(String(value))) ||
  (keyword === 'propertyNames' && JSON.stringify(value) === '{"type":"string"}') ||
  (keyword !== 'default' && value === false);

/** A number as Codex writes it: every digit, and a sign in the exponent. */
export function respelled(value: ExactValue): ExactValue {
  if (value instanceof RawJson)
    return new RawJson(value.text.replace(/e\+?(-?)/i, (_, minus) => `e${minus || '+'}`));
  if (Array.isArray(value)) return value.map(respelled);
  return value instanceof Map ? new Map([...value].map(([key, member]) => [key, respelled(member)])) : value;
}

/** The root's definition that a reference leads into. */
export function definitionOf(ref: unknown): [table: string, name: string] | undefined {
  if (typeof ref !== 'string') return undefined;
  try {
    const [, table, name] = /^#\/(\$defs|definitions)\/([^/]*)/.exec(decodeURIComponent(ref)) ?? [];
    return table === undefined || name === undefined ? undefined : [table, pointerKey(name)];
  } catch {
    return undefined;
  }
}

class Reading {
  /** What makes the whole schema unreadable. */
  fault?: Problem;
  readonly removed = new Map<string, JsonPath>();
  readonly problems = new Map<string, Problem>();
  private readonly refs: unknown[] = [];

  constructor(private readonly toolText: string) {}

  /** Only the definitions that are referred to are read. */
  root(schema: JsonObject): JsonObject {
    const inline = {
      ...schema,
      $defs: undefined,
      definitions: undefined,
      properties: schema.properties ?? {},
    };
    const read = this.schema(inline, ['inputSchema']);
    const tables = new Map(TABLES.map((table) => [table, new Map<string, JsonObject>()]));
    for (const ref of this.refs) {
      const [table = '', name = ''] = definitionOf(ref) ?? [];
      const definition = dig(schema, table, name);
      if (definition === undefined || tables.get(table)?.has(name) !== false) continue;
      const readDefinition = this.schema(definition, ['inputSchema', table, name]);
      tables.get(table)?.set(name, readDefinition);
    }
    for (const [table, definitions] of tables)
      if (definitions.size > 0) read[table] = Object.fromEntries(definitions);
    if (read.type === 'null') this.refuse(['inputSchema', 'type'], '"object"');
    return read;
  }

  private schema(value: unknown, path: JsonPath): JsonObject {
    if (typeof value === 'boolean') {
      if (value || path.at(-1) !== 'items') this.invent(path, `The schema ${value} becomes a string.`);
      return { type: 'string' };
    }
    if (!isObject(value)) return this.refuse(path, 'one schema');
    const has = (keyword: string): boolean => value[keyword] !== undefined;
    const types = [value.type].flat().filter((type) => TYPES.has(type));
    if (types.length === 0 && !has('$ref') && !UNIONS.some(has)) {
      const [type] = HINTS.find(([, keywords]) => keywords.some(has)) ?? [];
      if (type === undefined) return this.empty(value, path);
      if (
        type === 'string' &&
        [value.const, value.enum].flat().some((each) => each != null && !isString(each))
      )
        this.invent(path, 'It has no type and is made a string, though its values are not strings.');
      types.push(type);
    }

    const read: JsonObject = { ...this.copied(value, path), ...this.children(value, path) };
    if (types.length > 0) read.type = types.length === 1 ? types[0] : types;
    else if (value.type != null) this.refuse([...path, 'type'], 'the name of a type');
    if (types.includes('object') && !has('properties')) read.properties = {};
    if (types.includes('array') && !has('items')) {
      read.items = { type: 'string' };
      this.invent(
        path,
        'An array without "items" becomes an array of strings.',
        'Add "items" with the schema of an element.',
      );
    }
    this.refs.push(value.$ref);
    this.noteRemoved(value, path);
    return read;
  }

  private copied(value: JsonObject, path: JsonPath): JsonObject {
    const copied: JsonObject = {};
    const source = 'const' in value ? 'const' : 'enum';
    for (const [keyword, wanted, test] of COPIED) {
      const member = keyword === 'enum' && source === 'const' ? [value.const] : value[keyword];
      if (member == null) continue;
      if (test(member)) copied[keyword] = member;
      else this.refuse([...path, keyword], wanted);
    }
    if (Array.isArray(copied.enum) && !copied.enum.every(isString)) {
      const exact = respelled(parseExact(textAt(this.toolText, [...path, source]) ?? 'null'));
      copied.enum = source === 'const' ? [exact] : exact;
    }
    return copied;
  }

  private children(value: JsonObject, path: JsonPath): JsonObject {
    const children: JsonObject = {};
    for (const keyword of ['items', 'additionalProperties', 'properties', ...UNIONS, ...TABLES]) {
      const [member, at] = [value[keyword], [...path, keyword]];
      if (member == null || (TABLES.includes(keyword) && !isObject(member))) continue;
      if (keyword === 'additionalProperties' && typeof member === 'boolean') children[keyword] = member;
      else if (keyword === 'items' || keyword === 'additionalProperties')
        children[keyword] = this.schema(member, at);
      else if (UNIONS.includes(keyword))
        children[keyword] = Array.isArray(member)
          ? member.map((branch, position) => this.schema(branch, [...at, position]))
          : this.refuse(at, 'an array of schemas');
      else
        children[keyword] = isObject(member)
          ? Object.fromEntries(
              Object.entries(member).map(([name, each]) => [name, this.schema(each, [...at, name])]),
            )
          : this.refuse(at, 'an object');
    }
    return children;
  }

  private empty(value: JsonObject, path: JsonPath): JsonObject {
    if (value.description !== undefined || value.type !== undefined)
      this.note({
        rule: 'schema-emptied',
        path,
        message: 'A schema without a known type becomes {}, and loses its description.',
        fix: 'Give it a "type", or list the types that it takes under "anyOf".',
      });
    return {};
  }

  private noteRemoved(value: JsonObject, path: JsonPath): void {
    const inDefinition = TABLES.includes(String(path[1]));
    for (const [keyword, member] of Object.entries(value)) {
      if (!MISSED.has(keyword) || saysNothing(keyword, member)) continue;
      if (!this.removed.has(keyword)) this.removed.set(keyword, [...path, keyword]);
      // Within a definition, even a reference that is removed keeps its target.
      if (inDefinition && typeof member === 'object')
        JSON.stringify(member, (key, each) => (key === '$ref' && this.refs.push(each), each));
    }
  }

  private invent(path: JsonPath, message: string, fix = 'Give it a "type".'): void {
    this.note({ rule: 'type-invented', path, message, fix });
  }

  private note(problem: Problem): void {
    if (!this.problems.has(problem.message)) this.problems.set(problem.message, problem);
  }

  private refuse(path: JsonPath, wanted: string): JsonObject {
    const isTuple = path.at(-1) === 'items';
    this.fault ??= {
      rule: isTuple ? 'items-as-list' : 'invalid-schema',
      path,
      message: `${formatPath(path)} has to be ${wanted}, so the tool is dropped without a word.`,
      fix: isTuple
        ? 'Give "items" one schema, or use an object with a property for each position.'
        : 'Make it valid JSON Schema.',
    };
    return {};
  }
}

export function readSchema(tool: ToolDraft, losses: Losses): void {
  const reading = new Reading(tool.listed.text);
  tool.inputSchema = reading.root(asObject(tool.inputSchema));
  if (reading.fault) return losses.reject(tool, reading.fault);
  for (const problem of reading.problems.values()) losses.alter(tool, problem);
  const [path] = reading.removed.values();
  if (!path) return;
  losses.alter(tool, {
    rule: 'keywords-removed',
    path,
    message: `The model does not get ${[...reading.removed.keys()].map((keyword) => `"${keyword}"`).join(', ')}.`,
    fix: 'State limits, formats and defaults in the argument’s description too, and check them in the server.',
  });
}
