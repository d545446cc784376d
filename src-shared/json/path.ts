// How a path into JSON is written: `$.result.items[*].id`, `$..id`, `/result/id`, `items[-1]` or, with a filter
// as in RFC 9535, `items[?@.name == "milk"].id`. `select.ts` finds what it names.
import { pointerKey } from './text';
import { asString, tryParse } from './values';

export const ANY = Symbol('any key');
export const DEEP = Symbol('any depth');

/** A string is a key, or a position in a list. */
export type Segment = string | typeof ANY | typeof DEEP | { fromEnd: number } | { filter: Filter };

export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';
/** A path from the item, or exact JSON text. */
export type Operand = { segments: Segment[] } | { literal: string };
export type Filter =
  | { any: Filter[] }
  | { all: Filter[] }
  | { not: Filter }
  | { exists: Segment[] }
  | { left: Operand; comparison: Comparison; right: Operand };

export class PathError extends Error {}

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const BRACKET = String.raw`\[(?:(\d+|\*)|-([1-9]\d*)|(${STRING})|'([^']*)')\]`;
const SEGMENT = new RegExp(String.raw`(\.\.|\.|)(?:${BRACKET}|(\[\?)|([^.[\]\s]+))`, 'y');
/** In a filter, an operator ends a key. */
const INNER_SEGMENT = new RegExp(String.raw`(\.\.|\.|)(?:${BRACKET}|(\[\?)|([^.[\]\s=!<>&|()]+))`, 'y');
const LITERAL = new RegExp(
  String.raw`${STRING}|'(?:[^'\\]|\\.)*'|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null`,
  'y',
);
const MOST_NESTING = 32;

/** The leading `$` may be left out. Throws a `PathError` that says what was expected where. */
export function parsePath(text: string): Segment[] {
  if (text === '') throw new PathError('it is empty');
  if (!text.startsWith('/')) return new PathReader(text.replace(/^\$/, '')).whole();
  const keys = text.split('/').slice(1);
  return keys.map((key) => (key === '*' ? ANY : pointerKey(key)));
}

/** It names one place at most, whatever the JSON. */
export const isSingular = (segments: Segment[]): boolean =>
  segments.every(
    (segment) => typeof segment === 'string' || (typeof segment === 'object' && 'fromEnd' in segment),
  );

class PathReader {
  private at = 0;
  private nesting = 0;

  constructor(private readonly text: string) {}

  whole(): Segment[] {
    const segments = this.segments(SEGMENT);
    if (this.at < this.text.length) this.expected('.key, [0], [*] or [?@.key == value]');
    return segments;
  }

  private segments(pattern: RegExp): Segment[] {
    const segments: Segment[] = [];
    for (;;) {
      pattern.lastIndex = this.at;
      const [, dots, position, fromEnd, quoted, singleQuoted, filter, word] = pattern.exec(this.text) ?? [];
      if (dots === undefined || (dots === '' && word !== undefined && this.at > 0)) return segments;
      const key = quoted === undefined ? (singleQuoted ?? position ?? word) : asString(tryParse(quoted));
      if (quoted !== undefined && key === undefined) this.expected('a JSON string');
      this.at = pattern.lastIndex;
      if (dots === '..') segments.push(DEEP);
      if (filter) segments.push({ filter: this.closedBy(/\]/y, ']') });
      else if (key === undefined) segments.push({ fromEnd: Number(fromEnd) });
      else segments.push((position ?? word) === '*' ? ANY : key);
    }
  }

  private closedBy(end: RegExp, name: string): Filter {
    if (++this.nesting > MOST_NESTING) throw new PathError('its filters are nested too deeply');
    const any: Filter[] = [];
    do {
      const all = [this.condition()];
      while (this.take(/&&/y)) all.push(this.condition());
      any.push({ all });
    } while (this.take(/\|\|/y));
    if (!this.take(end)) this.expected(`==, !=, <, <=, >, >=, &&, || or ${name}`);
    this.nesting--;
    return { any };
  }

  private condition(): Filter {
    const negated = this.take(/!/y);
    if (this.take(/\(/y)) {
      const group = this.closedBy(/\)/y, ')');
      return negated ? { not: group } : group;
    }
    const left = this.operand();
    const comparison = negated ? undefined : (this.take(/[=!<>]=|[<>]/y) as Comparison | undefined);
    if (!comparison) {
      if ('literal' in left) this.expected('a comparison');
      return negated ? { not: { exists: left.segments } } : { exists: left.segments };
    }
    const right = this.operand();
    if ('literal' in left && 'literal' in right) throw new PathError('a filter compares two fixed values');
    if ([left, right].some((side) => 'segments' in side && !isSingular(side.segments)))
      throw new PathError('a filter compares single values, so its paths take no *, .. or filter');
    return { left, comparison, right };
  }

  private operand(): Operand {
    if (this.take(/@/y)) return { segments: this.segments(INNER_SEGMENT) };
    const written = this.take(LITERAL);
    const literal = written?.startsWith("'") ? doubleQuoted(written) : written;
    if (literal === undefined || tryParse(literal) === undefined)
      this.expected('@.key, a quoted string, a number, true, false or null');
    return { literal };
  }

  private take(pattern: RegExp): string | undefined {
    while (/\s/.test(this.text.charAt(this.at))) this.at++;
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    if (found !== undefined) this.at = pattern.lastIndex;
    return found;
  }

  private expected(what: string): never {
    const rest = this.text.slice(this.at, this.at + 20);
    throw new PathError(`expected ${what} ${rest === '' ? 'at its end' : `at ${JSON.stringify(rest)}`}`);
  }
}

function doubleQuoted(singleQuoted: string): string {
  const inner = singleQuoted.slice(1, -1);
  return `"${inner.replace(/\\.|"/g, (piece) => (piece === "\\'" ? "'" : piece === '"' ? '\\"' : piece))}"`;
}
