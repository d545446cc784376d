import { type ExactValue, RawJson, stringifyExact } from '../json/exact';
import { indent } from '../json/text';
import { listAt } from './alternatives';
import { readSchema } from './read';
import { type Shape, childShape, textKeyword } from './shape';
import { blankValue, tagsOf } from './values';

const MAX_VALUES = 500;
const MAX_DEPTH = 8;
const MAX_LENGTH = 200;

const FORMAT_EXAMPLES = new Map([
  ['date', '2026-01-01'],
  ['date-time', '2026-01-01T00:00:00Z'],
  ['time', '00:00:00Z'],
  ['duration', 'PT1M'],
  ['email', 'user@example.com'],
  ['hostname', 'example.com'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
  ['uri', 'https://example.com/'],
  ['url', 'https://example.com/'],
  ['uuid', '00000000-0000-4000-8000-000000000000'],
]);

/** By the last word of a property's name. */
const NAME_EXAMPLES = new Map([
  ...[...FORMAT_EXAMPLES].filter(([format]) => format !== 'time' && format !== 'duration'),
  ['host', 'example.com'],
  ['domain', 'example.com'],
  ['timestamp', '2026-01-01T00:00:00Z'],
  ['timezone', 'UTC'],
  ['path', 'example.txt'],
  ['file', 'example.txt'],
  ['filename', 'example.txt'],
  ['id', 'example-id'],
]);

export function numberKeyword(shape: Shape, keyword: string): number | undefined {
  const value = shape.keywords.get(keyword);
  const number = value instanceof RawJson ? Number(value.text) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

/** Zero, or else the allowed number nearest to it. */
export function exampleNumber(shape: Shape): RawJson {
  const [min = -Infinity, max = Infinity, above = -Infinity, below = Infinity, multiple] = [
    'minimum',
    'maximum',
    'exclusiveMinimum',
    'exclusiveMaximum',
    'multipleOf',
  ].map((keyword) => numberKeyword(shape, keyword));
  const step = multiple || 1;
  const [low, high] = [Math.max(min, above), Math.min(max, below)];
  const [up, down] = [Math.ceil(low / step) * step, Math.floor(high / step) * step];
  const allowed = [0, up, up + step, down, down - step, (low + high) / 2].filter(
    (number) => Number.isFinite(number) && number >= min && number <= max && number > above && number < below,
  );
  return new RawJson(String(allowed[0] ?? 0));
}

/** What a description offers after "e.g." or "for example", if it is in quotes. */
function exampleInDescription(shape: Shape): string | undefined {
  const description = textKeyword(shape, 'description')?.slice(0, 2000) ?? '';
  return /\b(?:e\.g\.|example|such as)[,:]? ?(["'`])(.{1,100}?)\1/i.exec(description)?.[2];
}

function exampleString(shape: Shape, name: string): string {
  const ofFormat = FORMAT_EXAMPLES.get(textKeyword(shape, 'format') ?? '');
  if (ofFormat) return ofFormat;
  const words =
    name
      .slice(0, 60)
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? [];
  const lastWord = words.at(-1) ?? '';
  const text = exampleInDescription(shape) ?? NAME_EXAMPLES.get(lastWord) ?? ['example', ...words].join(' ');
  // JSON Schema counts code points.
  const characters = Array.from(text);
  const least = Math.min(numberKeyword(shape, 'minLength') ?? 0, MAX_LENGTH);
  while (characters.length < least) characters.push('x');
  return characters.slice(0, numberKeyword(shape, 'maxLength')).join('');
}

/**
 * JSON text with every required property, from the schema's own examples and defaults where it has them.
 * Where none is required, it has them all. It does not try to match a `pattern`.
 */
export function exampleFor(schemaText: string): string {
  let valuesLeft = MAX_VALUES;
  const example = (shape: Shape, depth: number, name: string): ExactValue => {
    const given = listAt(shape.keywords, 'examples')[0] ?? shape.keywords.get('default');
    if (given !== undefined && given !== null) return given;
    if (depth >= MAX_DEPTH) return null;
    const child = (key: string | number): ExactValue =>
      valuesLeft-- > 0
        ? example(childShape(shape, key), depth + 1, typeof key === 'string' ? key : name)
        : null;
    switch (shape.kind) {
      case 'string':
        return exampleString(shape, name);
      case 'number':
      case 'integer':
        return exampleNumber(shape);
      case 'union': {
        const branch = shape.branches[0] as Shape;
        const value = example(branch, depth, name);
        // A tag with a default is not required, yet a server cannot tell the branch without it.
        return value instanceof Map ? new Map([...tagsOf(branch, true), ...value]) : value;
      }
      case 'object': {
        const keys = [...shape.required];
        if (depth === 0 && keys.length === 0) keys.push(...shape.properties.keys());
        return new Map(keys.slice(0, MAX_LENGTH).map((key) => [key, child(key)]));
      }
      case 'array': {
        const length = Math.max(shape.prefix.length, numberKeyword(shape, 'minItems') ?? 0);
        return Array.from({ length: Math.min(length, MAX_LENGTH) }, (_, position) => child(position));
      }
      case 'any':
        return depth === 0 ? new Map() : null;
      default:
        return blankValue(shape);
    }
  };
  return indent(stringifyExact(example(readSchema(schemaText), 0, '')));
}

/** What a field of an elicitation starts from. It cannot hold null, which is how pydantic marks an optional field. */
export function presetValue(shape: Shape): ExactValue | undefined {
  return shape.keywords.get('default') ?? undefined;
}

/** JSON text of an object with each top-level property that has a preset value, and no other. */
export function defaultsFor(schemaText: string): string {
  const { properties } = readSchema(schemaText);
  const defaults = [...properties].map(([key, slot]) => [key, presetValue(slot())] as const);
  return indent(stringifyExact(new Map(defaults)));
}
