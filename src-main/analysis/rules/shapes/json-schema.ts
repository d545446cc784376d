// Whether a tool's schema is valid JSON Schema, by the keywords that hosts and model APIs read.
import { pointerKey } from '@shared/json/text';
import { dig, isObject } from '@shared/json/values';
import { declaredDialect, DIALECTS } from '../../schema/dialects';
import {
  arrayOf,
  at,
  boolean,
  chosen,
  type Inspection,
  mapOf,
  number,
  object,
  oneOf,
  satisfying,
  type Shape,
  string,
} from './shape';

const MAX_DEPTH = 200;
const typeName = oneOf('object', 'array', 'string', 'number', 'integer', 'boolean', 'null');
const count = satisfying('an integer of 0 or more', (value) => Number.isInteger(value) && Number(value) >= 0);
const notSchema = satisfying('a schema, such as {"type": "string"}', () => false);
const knownDialect = satisfying(`the address of a known dialect (${DIALECTS.join(', ')})`, () => false);
const positive = satisfying('a number above 0', (value) => typeof value === 'number' && value > 0);

const filled =
  (shape: Shape): Shape =>
  (value, inspection) =>
    Array.isArray(value) && value.length === 0
      ? inspection.fault('is empty, but needs an item')
      : shape(value, inspection);

const distinct =
  (shape: Shape): Shape =>
  (value, inspection) =>
    Array.isArray(value) && value.length > 1 && new Set(value).size < value.length
      ? inspection.fault('has the same item twice')
      : shape(value, inspection);

export interface SchemaInspection extends Inspection {
  /** Given each `$ref` that points outside the schema. */
  external?(ref: string): void;
}

function resolves(root: unknown, ref: string): boolean {
  let pointer: string;
  try {
    pointer = decodeURIComponent(ref.slice(2));
  } catch {
    return false;
  }
  let node = root;
  for (const step of pointer.split('/')) {
    const key = pointerKey(step);
    node = Array.isArray(node) ? node[Number(key)] : dig(node, key);
  }
  return node !== undefined;
}

/** Inspects the schema at the inspection's path. */
export function inspectSchema(root: unknown, inspection: SchemaInspection): void {
  const dialect = declaredDialect(root);
  // Nothing can be said about the keywords of an unknown dialect.
  if (dialect === 'unknown') return at('$schema', knownDialect, dig(root, '$schema'), inspection);
  const walk: Walk = { ...inspection, dialect, ids: [], anchors: [], refs: [] };
  schema(root, walk);
  for (const { ref, path } of walk.refs) {
    inspection.path.splice(0, Infinity, ...path);
    const [address = ''] = ref.split('#');
    if (address !== '') {
      if (!walk.ids.some((id) => id.replace(/#$/, '').endsWith(address))) inspection.external?.(ref);
      continue;
    }
    // Under a nested $id a pointer starts from there.
    const hasNestedId = walk.ids.length > (dig(root, '$id') === undefined ? 0 : 1);
    const found = ref.startsWith('#/')
      ? hasNestedId || resolves(root, ref)
      : ref.length <= 1 || walk.anchors.includes(ref) || walk.ids.includes(ref);
    if (!found) inspection.fault(`points to ${ref}, which is not in the schema`);
  }
}

interface Walk extends Inspection {
  dialect?: string;
  ids: string[];
  anchors: string[];
  refs: { ref: string; path: Inspection['path'] }[];
}

const schema: Shape = (value, inspection) => {
  if (typeof value === 'boolean' || inspection.path.length > MAX_DEPTH) return;
  if (!isObject(value)) return notSchema(value, inspection);
  const walk = inspection as Walk;
  if (typeof value.$id === 'string') walk.ids.push(value.$id);
  for (const anchor of [value.$anchor, value.$dynamicAnchor])
    if (typeof anchor === 'string') walk.anchors.push(`#${anchor}`);
  if (typeof value.$ref === 'string') walk.refs.push({ ref: value.$ref, path: [...walk.path, '$ref'] });
  keywords(value, walk);
  // As a key in the table, it would make the table look like a promise.
  if (value.then !== undefined) at('then', schema, value.then, walk);
  if (!Array.isArray(value.items)) {
    if (value.items !== undefined) at('items', schema, value.items, walk);
    return;
  }
  // 2020-12 has been the default since 2025-11-25.
  if (walk.dialect ? walk.dialect === '2020-12' : walk.protocolVersion >= '2025-11-25')
    at(
      'items',
      (_, { fault }) => fault('is an array, which JSON Schema 2020-12 writes as prefixItems'),
      undefined,
      walk,
    );
  at('items', schemas, value.items, walk);
};

const schemas = arrayOf(schema);
const branches = filled(schemas);
const names = distinct(arrayOf(string));
const named = mapOf(schema);
const typeNames = filled(distinct(arrayOf(typeName)));
const bound: Shape = (value, inspection) =>
  ((inspection as Walk).dialect === 'draft-04' ? boolean : number)(value, inspection);

const keywords = object(
  {},
  {
    type: chosen((value) => (Array.isArray(value) ? typeNames : typeName)),
    properties: named,
    patternProperties: named,
    $defs: named,
    definitions: named,
    dependentSchemas: named,
    additionalProperties: schema,
    additionalItems: schema,
    unevaluatedItems: schema,
    unevaluatedProperties: schema,
    propertyNames: schema,
    contains: schema,
    not: schema,
    if: schema,
    else: schema,
    allOf: branches,
    anyOf: branches,
    oneOf: branches,
    prefixItems: branches,
    required: names,
    dependentRequired: mapOf(names),
    enum: satisfying('an array', Array.isArray),
    $id: string,
    $ref: string,
    $schema: string,
    title: string,
    description: string,
    format: string,
    pattern: string,
    minimum: number,
    maximum: number,
    multipleOf: positive,
    exclusiveMinimum: bound,
    exclusiveMaximum: bound,
    minLength: count,
    maxLength: count,
    minItems: count,
    maxItems: count,
    minContains: count,
    maxContains: count,
    minProperties: count,
    maxProperties: count,
    uniqueItems: boolean,
  },
);
