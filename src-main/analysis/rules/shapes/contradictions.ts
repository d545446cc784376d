// Keywords of one schema, and of its allOf, that no value can meet together. What needs a $ref is not looked for.
import { asArray, asObject, isObject, type JsonObject, textsIn } from '@shared/json/values';
import { quote } from '../rule';

/** The type that they bound, the lower keyword, and the upper. */
const RANGES = [
  ['number', 'minimum', 'maximum'],
  ['number', 'exclusiveMinimum', 'maximum'],
  ['number', 'minimum', 'exclusiveMaximum'],
  ['number', 'exclusiveMinimum', 'exclusiveMaximum'],
  ['string', 'minLength', 'maxLength'],
  ['array', 'minItems', 'maxItems'],
  ['object', 'minProperties', 'maxProperties'],
] as const;

const typeOf = (value: unknown): string =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
const typesOf = ({ type }: JsonObject): string[] =>
  textsIn([type].flat()).map((name) => (name === 'integer' ? 'number' : name));

function emptyRange(schema: JsonObject): string | undefined {
  for (const [type, lower, upper] of RANGES) {
    const low = schema[lower];
    const high = schema[upper];
    if (typeof low !== 'number' || typeof high !== 'number') continue;
    // Past 2^53, two bounds that differ may have parsed to one number.
    const touches = low === high && Math.abs(low) < 2 ** 53 && `${lower}${upper}`.includes('exclusive');
    if (low > high || touches) return `no ${type} can meet ${lower} ${low} and ${upper} ${high}`;
  }
  return undefined;
}

function choiceOfWrongType(schema: JsonObject): string | undefined {
  const choices = 'const' in schema ? [schema.const] : asArray(schema.enum);
  const types = choices.length > 0 ? typesOf(schema) : [];
  if (types.length === 0 || choices.some((choice) => types.includes(typeOf(choice)))) return undefined;
  return `its type is ${textsIn([schema.type].flat()).join(' or ')}, but ${'const' in schema ? 'its const is not' : 'no value of its enum is'}`;
}

function forbiddenRequirement(parts: JsonObject[]): string | undefined {
  for (const { required } of parts)
    for (const name of textsIn(required))
      for (const { properties, patternProperties, additionalProperties } of parts) {
        const named = asObject(properties);
        const closed = additionalProperties === false && patternProperties === undefined;
        if (Object.hasOwn(named, name) ? named[name] === false : closed)
          return `it requires ${quote(name)}, and also forbids it`;
      }
  return undefined;
}

function disjointTypes(parts: JsonObject[]): string | undefined {
  const [first = [], ...others] = parts.map(typesOf).filter((types) => types.length > 0);
  return others.length === 0 || first.some((type) => others.every((types) => types.includes(type)))
    ? undefined
    : 'the parts of its allOf have no type in common';
}

export function contradictionIn(schema: JsonObject): string | undefined {
  const parts = [schema, ...asArray(schema.allOf).slice(0, 20).filter(isObject)];
  return (
    emptyRange(schema) ??
    choiceOfWrongType(schema) ??
    forbiddenRequirement(parts) ??
    (parts.length > 1 ? disjointTypes(parts) : undefined)
  );
}
