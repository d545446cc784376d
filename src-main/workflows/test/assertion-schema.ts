// JSON Schema passes whatever a keyword does not apply to: `format: uuid` passes null, and `properties` an object
// without them. In a test that is a check that cannot fail, so such a schema is tightened or refused.
import { type ExactObject, type ExactValue, RawJson, stringifyExact } from '@shared/json/exact';
import type { JsonPath } from '@shared/json/text';
import { check } from '../../analysis/schema/check';
import { childSchemas } from '../../analysis/schema/subschemas';
import { escapeVariables, fill, fillPattern, type Lookup } from './variables';

const BY_TYPE = {
  string: 'minLength maxLength pattern format',
  number: 'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf',
  array: 'items prefixItems unevaluatedItems contains minContains maxContains minItems maxItems uniqueItems',
  object:
    'properties patternProperties additionalProperties unevaluatedProperties propertyNames required minProperties maxProperties dependentRequired dependentSchemas',
};
const TYPE_OF = new Map(
  Object.entries(BY_TYPE).flatMap(([type, keywords]) => keywords.split(' ').map((each) => [each, type])),
);
const FOR_ANY_TYPE = new Set('type const enum allOf anyOf oneOf not if then else $ref'.split(' '));
const ANNOTATIONS = new Set(
  '$schema $id $anchor $defs $comment title description default examples deprecated readOnly writeOnly'.split(
    ' ',
  ),
);
const NUMBER_FORMATS = /^(int32|int64|float|double)$/;
/** Any string has these. */
const EMPTY_FORMATS = /^(password|binary)$/;
const MAY_BE_TRUE = /^(additional|unevaluated)/;
const TO_EQUAL = 'A mapping is a JSON Schema; to equal an object, write { const: { … } }.';

export interface SchemaProblem {
  path: JsonPath;
  message: string;
}

function typeFor(keyword: string, schema: ExactObject): string | undefined {
  return keyword === 'format' && NUMBER_FORMATS.test(String(schema.get(keyword)))
    ? 'number'
    : TYPE_OF.get(keyword);
}

/** A `not` passes other types than its own, so it lends its type to the schema around it. */
function impliedTypes(schema: ExactValue | undefined): string[] {
  if (!(schema instanceof Map) || schema.has('type')) return [];
  const own = [...schema.keys()].flatMap((keyword) => typeFor(keyword, schema) ?? []);
  return own.length > 0 ? [...new Set(own)] : impliedTypes(schema.get('not'));
}

function copy(value: ExactValue): ExactValue {
  if (Array.isArray(value)) return value.map(copy);
  return value instanceof Map ? new Map([...value].map(([key, item]) => [key, copy(item)])) : value;
}

/** Outermost first. */
function subschemas(schema: ExactValue, path: JsonPath = []): [JsonPath, ExactValue][] {
  const inner = schema instanceof Map ? childSchemas(schema) : [];
  return [[path, schema], ...inner.flatMap(([keys, child]) => subschemas(child, [...path, ...keys]))];
}

const objectsIn = (schema: ExactValue): ExactObject[] =>
  subschemas(schema).flatMap(([, part]) => (part instanceof Map ? part : []));

/** With the values of its variables. Throws a `VariableError`. */
export function fillSchema(written: ExactObject, lookup: Lookup): ExactObject {
  const schema = copy(written);
  for (const part of objectsIn(schema)) {
    const pattern = part.get('pattern');
    // It is filled once more below, with the rest.
    if (typeof pattern === 'string') part.set('pattern', escapeVariables(fillPattern(pattern, lookup)));
  }
  return fill(schema, lookup) as ExactObject;
}

/** The JSON text of the schema that is run. */
export function tightened(filled: ExactObject): string {
  const schema = copy(filled);
  for (const part of objectsIn(schema)) {
    const [types, properties, prefix] = [impliedTypes(part), part.get('properties'), part.get('prefixItems')];
    if (properties instanceof Map && !part.has('required'))
      part.set(
        'required',
        [...properties].flatMap(([key, wanted]) => (wanted === false ? [] : key)),
      );
    if (types.length === 0) continue;
    part.set('type', types);
    if ((prefix || part.get('items')) && !part.has('minItems'))
      part.set('minItems', new RawJson(String(Array.isArray(prefix) ? prefix.length : 1)));
  }
  return stringifyExact(schema);
}

/** What is wrong with a schema as it is written, before its variables have values. */
export function schemaProblems(written: ExactObject): SchemaProblem[] {
  const problems = subschemas(written).flatMap(([path, part]) => problemsOfPart(part, path));
  if (problems.length > 0) return problems;
  const schema = copy(written) as ExactObject;
  for (const part of objectsIn(schema))
    for (const [keyword, value] of part) {
      // Any value will do for these, and schemas that differ in nothing else are compiled once.
      if (keyword === 'const') part.set(keyword, null);
      else if (typeof value === 'string' && value.includes('${')) part.delete(keyword);
    }
  const { unchecked } = check(tightened(schema), 'null', { strict: true });
  const message = unchecked?.replace(/ ignored in schema at path .*/, '').replace(/\.?$/, '.');
  return message
    ? [{ path: [], message: `${message}${/JSONType/.test(message) ? ` ${TO_EQUAL}` : ''}` }]
    : [];
}

function problemsOfPart(part: ExactValue, path: JsonPath): SchemaProblem[] {
  const key = path.at(-1);
  if (part === false ? key !== 'not' : part === true && MAY_BE_TRUE.test(String(key))) return [];
  if (!(part instanceof Map))
    return [
      {
        path,
        message: `"${key}" takes a schema. To equal a value, write { const: ${stringifyExact(part)} }.`,
      },
    ];
  const keywords = [...part.keys()].filter((keyword) => !ANNOTATIONS.has(keyword));
  if (keywords.length === 0) return [{ path, message: `This schema passes any value. ${TO_EQUAL}` }];
  const types = [part.get('type') ?? []].flat().map((type) => (type === 'integer' ? 'number' : type));
  return keywords.flatMap((keyword) => {
    const type = typeFor(keyword, part);
    const message =
      (!type && !FOR_ANY_TYPE.has(keyword) && `Unknown schema keyword "${keyword}". ${TO_EQUAL}`) ||
      (type &&
        types.length > 0 &&
        !types.includes(type) &&
        `"${keyword}" is for the type ${type}, so beside this "type" it cannot fail.`) ||
      (keyword === 'format' &&
        EMPTY_FORMATS.test(String(part.get(keyword))) &&
        'Any string has this format.');
    return message ? { path: [...path, keyword], message } : [];
  });
}
