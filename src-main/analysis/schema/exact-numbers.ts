// Ajv works on doubles. Each number that a double cannot hold is swapped for a placeholder: a double of its own,
// which is an integer only if the number is. That makes `integer`, `const`, `enum` and `uniqueItems` exact as they
// are, and the keywords that do arithmetic look the digits up.
import { canonicalJson } from '@shared/json/compare';
import { eachToken } from '@shared/json/text';
import type { FuncKeywordDefinition } from 'ajv';
import { compareDecimals, isInteger, isMultiple } from '@shared/json/decimal';

/** Numbers from here up always get a placeholder, so none is mistaken for one. */
const FIRST_PLACEHOLDER = 1e15;

function mapNumbers(json: string, replace: (number: string) => string): string {
  let output = '';
  let copied = 0;
  eachToken(json, (start, end) => {
    if (!/[-\d]/.test(json.charAt(start))) return;
    output += json.slice(copied, start) + replace(json.slice(start, end));
    copied = end;
  });
  return output + json.slice(copied);
}

/** False only where JSON.parse keeps the value of every number, and none is as large as a placeholder. */
export const mayLoseDigits = (json: string): boolean =>
  /\d(?:[\d.]{15}|[eE][-+]?\d+\s*(?:[,\]}]|$))/.test(json);

export class ExactNumbers {
  private readonly placeholders = new Map<string, number>();
  private readonly texts = new Map<number, string>();

  /** `outer` has the numbers of the schema, which outlive those of a value. */
  constructor(private readonly outer?: ExactNumbers) {}

  /** Throws as JSON.parse does. */
  parse(json: string): unknown {
    const value: unknown = JSON.parse(json);
    return mayLoseDigits(json) ? JSON.parse(mapNumbers(json, (text) => String(this.doubleFor(text)))) : value;
  }

  stringify(value: unknown): string {
    return mapNumbers(JSON.stringify(value), (text) => this.textOf(Number(text)));
  }

  textOf(double: number): string {
    return this.texts.get(double) ?? this.outer?.textOf(double) ?? String(double);
  }

  compare(a: number, b: number): number {
    return Math.max(a, b) < FIRST_PLACEHOLDER ? a - b : compareDecimals(this.textOf(a), this.textOf(b));
  }

  private doubleFor(text: string): number {
    const double = Number(text);
    const small = Math.abs(double) < FIRST_PLACEHOLDER;
    if (small && String(double) === text) return double;
    const key = canonicalJson(text);
    if (small && canonicalJson(String(double)) === key) return double;
    const known = this.outer?.placeholders.get(key) ?? this.placeholders.get(key);
    if (known !== undefined) return known;
    const taken = this.texts.size + (this.outer?.texts.size ?? 0);
    const placeholder = FIRST_PLACEHOLDER + taken + (isInteger(text) ? 0 : 0.5);
    this.placeholders.set(key, placeholder);
    this.texts.set(placeholder, text);
    return placeholder;
  }
}

/** In place of Ajv's own. Each is called with the value's numbers as `this`. */
export function arithmeticKeywords(draft04: boolean): (FuncKeywordDefinition & { keyword: string })[] {
  type Test = (
    numbers: ExactNumbers,
    value: number,
    limit: number,
    schema: Record<string, unknown>,
  ) => boolean;
  const define = (keyword: string, test: Test): FuncKeywordDefinition & { keyword: string } => ({
    keyword,
    type: 'number',
    // In draft-04 an exclusive bound is a flag on the inclusive one.
    schemaType: draft04 && keyword.startsWith('exclusive') ? ['number', 'boolean'] : 'number',
    errors: false,
    validate(this: ExactNumbers, limit: number | boolean, value: number, schema = {}) {
      return typeof limit === 'boolean' || test(this, value, limit, schema);
    },
  });
  const within = (distance: number, exclusive: unknown): boolean =>
    exclusive === true ? distance > 0 : distance >= 0;
  return [
    define('maximum', (numbers, value, limit, schema) =>
      within(numbers.compare(limit, value), schema.exclusiveMaximum),
    ),
    define('minimum', (numbers, value, limit, schema) =>
      within(numbers.compare(value, limit), schema.exclusiveMinimum),
    ),
    define('exclusiveMaximum', (numbers, value, limit) => numbers.compare(value, limit) < 0),
    define('exclusiveMinimum', (numbers, value, limit) => numbers.compare(value, limit) > 0),
    define('multipleOf', (numbers, value, step) => isMultiple(numbers.textOf(value), numbers.textOf(step))),
  ];
}
