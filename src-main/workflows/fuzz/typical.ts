// Plain values that a schema is likely to allow. Each boundary case is one change to such a value.
import { type ExactValue, RawJson, stringifyExact } from '@shared/json/exact';
import { listAt } from '@shared/schema/alternatives';
import { exampleNumber, numberKeyword } from '@shared/schema/examples';
import { childShape, type Shape, textKeyword } from '@shared/schema/shape';
import { blankValue } from '@shared/schema/values';
import type { PatternSamples } from './patterns';

/** The longest string and array that are made. */
export const MAX_STRING = 100_000;
export const MAX_ITEMS = 10_000;
const MAX_TEXT = 1_000_000;
/** Past this much text, the rest of a plain value is null. */
const MAX_PLAIN_TEXT = 200_000;
const MAX_VALUES = 2000;
const MAX_DEPTH = 8;

const HOSTS = ['https://example.invalid/', 'https://example.invalid:65535/a%20b/?q=%C3%A9&q=#top'];

/** A plain value, then the edges. A tool may visit what it is given, so names and addresses are reserved ones. */
export const FORMAT_VALUES = new Map([
  ['date', ['2026-01-15', '0001-01-01', '9999-12-31', '2024-02-29', '1969-12-31', '2026-02-30']],
  [
    'date-time',
    [
      '2026-01-15T12:00:00Z',
      '0001-01-01T00:00:00Z',
      '9999-12-31T23:59:59.999999999Z',
      '1970-01-01T00:00:00+14:00',
      '2016-12-31T23:59:60Z',
    ],
  ],
  ['time', ['12:00:00Z', '00:00:00Z', '23:59:59.999-12:00']],
  ['duration', ['PT1M', 'PT0S', 'P9999Y']],
  ['email', ['user@example.invalid', "o'neil+tag@mail.example.invalid"]],
  ['hostname', ['example.invalid', `${'a'.repeat(63)}.invalid`]],
  ['ipv4', ['192.0.2.1', '192.0.2.255']],
  ['ipv6', ['2001:db8::1', '2001:0db8:ffff:ffff:ffff:ffff:ffff:ffff']],
  ['uri', [...HOSTS, 'urn:example:a']],
  ['url', HOSTS],
  [
    'uuid',
    [
      '00000000-0000-4000-8000-000000000000',
      '00000000-0000-0000-0000-000000000000',
      'FFFFFFFF-FFFF-4FFF-BFFF-FFFFFFFFFFFF',
    ],
  ],
]);

export const numberOf = (number: number | bigint | string): RawJson => new RawJson(String(number));

/** Both are inclusive or not, as the schema has them. */
export function rangeOf(shape: Shape): [low: number, high: number] {
  const all = (...keywords: string[]): number[] =>
    keywords.flatMap((name) => numberKeyword(shape, name) ?? []);
  return [Math.max(...all('minimum', 'exclusiveMinimum')), Math.min(...all('maximum', 'exclusiveMaximum'))];
}

export class TypicalValues {
  constructor(readonly patterns: PatternSamples) {}

  /** An object has its required properties, or with `full` all of its own. */
  of(shape: Shape, full = false): ExactValue {
    return this.build(shape, 0, { values: MAX_VALUES, text: MAX_PLAIN_TEXT }, full);
  }

  /** Undefined if it would be too large. Its items differ where the schema asks for that. */
  array(shape: Shape, length: number): ExactValue[] | undefined {
    if (length > MAX_ITEMS + 1) return undefined;
    const further = this.of(childShape(shape, shape.prefix.length));
    if (stringifyExact(further).length * length > MAX_TEXT) return undefined;
    return Array.from({ length }, (_, position) =>
      position < shape.prefix.length
        ? this.of(childShape(shape, position))
        : this.item(shape, position, further),
    );
  }

  /** Of exactly this length, and as like the usual value as it can be. */
  string(shape: Shape, length: number): string {
    const samples = this.samplesOf(shape);
    const model = [...(samples.find((sample) => sample.length >= length) ?? samples.at(-1) ?? 'text')];
    return model.slice(0, length).join('') + (model.at(-1) ?? 'x').repeat(Math.max(0, length - model.length));
  }

  /** From its `format` or its `pattern`. */
  samplesOf(shape: Shape): string[] {
    const known = FORMAT_VALUES.get(textKeyword(shape, 'format') ?? '');
    const pattern = textKeyword(shape, 'pattern');
    return known ?? (pattern === undefined ? [] : this.patterns.of(pattern));
  }

  private build(
    shape: Shape,
    depth: number,
    left: { values: number; text: number },
    full = false,
  ): ExactValue {
    if (depth >= MAX_DEPTH || left.values-- <= 0 || left.text <= 0) return null;
    const child = (key: string | number): ExactValue => this.build(childShape(shape, key), depth + 1, left);
    const spend = (value: ExactValue): ExactValue => {
      left.text -= stringifyExact(value).length;
      return value;
    };
    const given = listAt(shape.keywords, 'examples')[0] ?? shape.keywords.get('default');
    if (given !== undefined && given !== null && !full) return spend(given);
    switch (shape.kind) {
      case 'string':
        return spend(this.plainString(shape));
      case 'number':
      case 'integer':
        return plainNumber(shape);
      case 'union':
        return this.build(shape.branches[0] as Shape, depth + 1, left, full);
      case 'object':
        return new Map(
          [...(full ? shape.properties.keys() : shape.required)].map((key) => [key, child(key)]),
        );
      case 'array': {
        const wanted = Math.max(shape.prefix.length, numberKeyword(shape, 'minItems') ?? (depth < 3 ? 1 : 0));
        const length = Math.min(wanted, numberKeyword(shape, 'maxItems') ?? wanted, MAX_ITEMS, left.values);
        return Array.from({ length }, (_, position) => this.item(shape, position, child(position)));
      }
      case 'any':
        return 'text';
      default:
        return spend(blankValue(shape));
    }
  }

  private plainString(shape: Shape): string {
    const min = Math.min(numberKeyword(shape, 'minLength') ?? 0, MAX_STRING);
    const max = numberKeyword(shape, 'maxLength') ?? Infinity;
    const fitting = this.samplesOf(shape).find(({ length }) => length >= Math.max(min, 1) && length <= max);
    return fitting ?? this.string(shape, Math.max(0, Math.min(Math.max(min + 1, 4), max)));
  }

  private item(array: Shape, position: number, usual: ExactValue): ExactValue {
    if (array.keywords.get('uniqueItems') !== true || position === 0) return usual;
    const { choices } = childShape(array, position);
    return choices.length > 0 ? (choices[position]?.value ?? usual) : varied(usual, position);
  }
}

/** Inside the range, so that a fault at a bound does not fail every other case too. */
function plainNumber(shape: Shape): RawJson {
  const [low, high] = rangeOf(shape);
  const inside = [2, Math.floor(low) + 2, Math.ceil(high) - 2].find(
    (number) => number > low && number < high,
  );
  return inside === undefined || shape.keywords.has('multipleOf') ? exampleNumber(shape) : numberOf(inside);
}

function varied(value: ExactValue, by: number): ExactValue {
  if (value instanceof RawJson)
    return Number.isFinite(Number(value.text)) ? numberOf(Number(value.text) + by) : value;
  if (typeof value === 'string') return value.slice(0, -String(by).length) + by;
  if (typeof value === 'boolean') return !value;
  if (Array.isArray(value)) return value.map((item) => varied(item, by));
  return value && new Map([...value].map(([key, member]) => [key, varied(member, by)]));
}
