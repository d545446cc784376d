import type { Problem } from '@shared/api/schemas';
import { clip, plural } from '@shared/format';
import { pointerKey, type JsonPath } from '@shared/json/text';
import type { ErrorObject } from 'ajv';
import type { ExactNumbers } from './exact-numbers';
import { allowedBy } from './unions';

const MAX_CHOICES = 8;

export function problemOf(error: ErrorObject, root: unknown, numbers: ExactNumbers): Problem {
  const { missingProperty, additionalProperty, unevaluatedProperty } = error.params;
  const key: unknown = missingProperty ?? additionalProperty ?? unevaluatedProperty ?? error.propertyName;
  const path = pathOf(error.instancePath, root);
  return {
    path: typeof key === 'string' ? [...path, key] : path,
    message: (error.propertyName === undefined ? '' : 'has a name that ') + describe(error, numbers),
  };
}

/** A pointer does not say whether `0` is a position or a key; the value does. */
function pathOf(pointer: string, root: unknown): JsonPath {
  let node = root;
  return pointer
    .split('/')
    .slice(1)
    .map((step) => {
      const key = Array.isArray(node) ? Number(step) : pointerKey(step);
      node = (node as Record<string | number, unknown> | undefined)?.[key];
      return key;
    });
}

function either(words: string[]): string {
  if (words.length > MAX_CHOICES)
    return `${words.slice(0, MAX_CHOICES).join(', ')} or one of ${words.length - MAX_CHOICES} more`;
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} or ${words.at(-1)}` : words.join('');
}

function withArticle(type: string): string {
  return type === 'null' ? type : `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`;
}

function describeType(wanted: string[], value: unknown): string {
  const type = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  const found = type === 'number' && wanted.includes('integer') ? 'a fraction' : withArticle(type);
  return `must be ${either([...new Set(wanted)].map(withArticle))}, not ${found}`;
}

function describe(error: ErrorObject, numbers: ExactNumbers): string {
  const { params } = error;
  const limit = Number(numbers.textOf(params.limit as number));
  const bound = (): string => clip(numbers.textOf(error.schema as number), 60);
  switch (error.keyword) {
    case 'required':
      return 'is required';
    case 'dependencies':
    case 'dependentRequired':
      return `is required when ${params.property} is sent`;
    case 'additionalProperties':
    case 'unevaluatedProperties':
    case 'false schema':
      return 'is not allowed by the schema';
    case 'type':
      return describeType([params.type as string | string[]].flat(), error.data);
    case 'const':
    case 'enum':
      return `must be ${either(allowedBy(error).map((choice) => clip(numbers.stringify(choice), 60)))}`;
    case 'minimum':
      return `must be ${error.parentSchema?.exclusiveMinimum === true ? 'more than' : 'at least'} ${bound()}`;
    case 'maximum':
      return `must be ${error.parentSchema?.exclusiveMaximum === true ? 'less than' : 'at most'} ${bound()}`;
    case 'exclusiveMinimum':
      return `must be more than ${bound()}`;
    case 'exclusiveMaximum':
      return `must be less than ${bound()}`;
    case 'multipleOf':
      return `must be a multiple of ${bound()}`;
    case 'minLength':
      return `must have at least ${plural(limit, 'character')}`;
    case 'maxLength':
      return `must have at most ${plural(limit, 'character')}`;
    case 'minItems':
      return `must have at least ${plural(limit, 'item')}`;
    case 'maxItems':
    case 'items':
    case 'additionalItems':
    case 'unevaluatedItems':
      return `must have at most ${plural(limit, 'item')}`;
    case 'minProperties':
      return `must have at least ${plural(limit, 'key')}`;
    case 'maxProperties':
      return `must have at most ${plural(limit, 'key')}`;
    case 'uniqueItems':
      return 'must not hold the same item twice';
    case 'pattern':
      return `must match the pattern ${clip(params.pattern as string, 120)}`;
    case 'format':
      return `must be a valid ${params.format}`;
    case 'not':
      return 'is a value that the schema rules out';
    case 'anyOf':
    case 'oneOf':
      return params.passingSchemas
        ? 'fits more than one of the alternatives, and must fit exactly one'
        : 'fits none of the alternatives';
    default:
      return error.message ?? `fails ${error.keyword}`;
  }
}
