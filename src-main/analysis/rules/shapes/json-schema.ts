// Whether a tool's schema is valid JSON Schema, by the keywords that hosts and model APIs read.
import { pointerKey } from '@shared/json/text';
import { asString, dig, isObject } from '@shared/json/values';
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
  const dialect = asString(dig(root, '$schema'));
  const walk: Walk = { ...inspection, dialect, ids: [], refs: [] };
  schema(root, walk);
  for (const { ref, path } of walk.refs) {
    inspection.path.splice(0, Infinity, ...path);
    const [address = ''] = ref.split('#');
    if (address !== '') {
      if (!walk.ids.some((id) => id.replace(/#$/, '').endsWith(address))) inspection.external?.(ref);
      // Under a nested $id a pointer starts from there.
    } else if (
      ref.startsWith('#/') &&
      walk.ids.length <= (dig(root, '$id') === undefined ? 0 : 1) &&
      !resolves(root, ref)
    )
      inspection.fault(`points to ${ref}, which is not in the schema`);
  }
}

interface Walk extends Inspection {
  dialect?: string;
  ids: string[];
  refs: { ref: string; path: Inspection['path'] }[];
}

const schema: Shape = (value, inspection) => {
  if (typeof value === 'boolean' || inspection.path.length > MAX_DEPTH) return;
  if (!isObject(value)) return notSchema(value, inspection);
  const walk = inspection as Walk;
  if (typeof value.$id === 'string') walk.ids.push(value.$id);
  if (typeof value.$ref === 'string') walk.refs.push({ ref: value.$ref, path: [...walk.path, '$ref'] });
  keywords(value, walk);
  // As a key in the table, it would make the table look like a promise.
  if (value.then !== undefined) at('then', schema, value.then, walk);
  if (!Array.isArray(value.items)) {
    if (value.items !== undefined) at('items', schema, value.items, walk);
    return;
  }
  // 2020-12 has been the default since 2025-11-25.
  if (walk.dialect ? walk.dialect.includes('2020-12') : walk.revision >= '2025-11-25')
    at(
      'items',
      (_, { fault }) => fault('is an array, which JSON Schema 2020-12 writes as prefixItems'),
      undefined,
      walk,
    );
  at('items', schemas, value.items, walk);
};

const schemas = arrayOf(schema);
const named = mapOf(schema);
const typeNames = arrayOf(typeName);
const bound: Shape = (value, inspection) =>
  ((inspection as Walk).dialect?.includes('draft-04') ? boolean : number)(value, inspection);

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
    propertyNames: schema,
    contains: schema,
    not: schema,
    if: schema,
    else: schema,
    allOf: schemas,
    anyOf: schemas,
    oneOf: schemas,
    prefixItems: schemas,
    required: arrayOf(string),
    enum: satisfying('an array', Array.isArray),
    $ref: string,
    $schema: string,
    title: string,
    description: string,
    format: string,
    pattern: string,
    minimum: number,
    maximum: number,
    multipleOf: number,
    exclusiveMinimum: bound,
    exclusiveMaximum: bound,
    minLength: count,
    maxLength: count,
    minItems: count,
    maxItems: count,
    uniqueItems: boolean,
  },
);
