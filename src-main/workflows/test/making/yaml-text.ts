// Exact values as the YAML that a person would write. The library's writer has no number that keeps its digits.
import { type ExactValue, stringifyExact } from '@shared/json/exact';
import { unicodeEscape } from '@shared/visible';

const WIDTH = 100;
/** Each of their members gets a line, so that it has a number in a failure and a diff. */
const ALWAYS_BLOCK = new Set(['tests', 'steps', 'expect']);
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Zl}\p{Zp}\ufeff\ufffe\uffff]/gu;

export function scalarText(text: string, inFlow: boolean): string {
  if (text.match(UNPRINTABLE))
    return JSON.stringify(text).replace(UNPRINTABLE, (char) => char.split('').map(unicodeEscape).join(''));
  const mayBePlain =
    /^[\p{L}$_./]/u.test(text) && !/: | #|[:\s]$/.test(text) && !(inFlow && /[,[\]{}]/.test(text));
  // Also not what YAML 1.1 reads as a boolean, which other tools still do.
  const isWord =
    mayBePlain &&
    !/^(y|n|yes|no|on|off)$/i.test(text) &&
    !/^(null|true|false|\.(inf|nan|\d|\.\.).*)$/i.test(text);
  return isWord ? text : `'${text.replaceAll("'", "''")}'`;
}

export function flowText(value: ExactValue, inFlow = true): string {
  if (typeof value === 'string') return scalarText(value, inFlow);
  if (Array.isArray(value)) return `[${value.map((item) => flowText(item)).join(', ')}]`;
  if (!(value instanceof Map)) return stringifyExact(value);
  const members = [...value].map(([key, item]) => `${scalarText(key, true)}: ${flowText(item)}`);
  return members.length > 0 ? `{ ${members.join(', ')} }` : '{}';
}

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

export function memberLines(key: string, value: ExactValue): string[] {
  const head = `${scalarText(key, false)}:`;
  const inline = `${head} ${flowText(value, false)}`;
  const inner = inline.length > WIDTH || ALWAYS_BLOCK.has(key) ? blockLines(value) : [];
  return inner.length > 0 ? [head, ...indented(inner)] : [inline];
}

export function itemLines(value: ExactValue): string[] {
  const [first = flowText(value, false), ...rest] = value instanceof Map ? blockLines(value) : [];
  return [`- ${first}`, ...indented(rest)];
}

/** None for a scalar or an empty collection. */
export function blockLines(value: ExactValue): string[] {
  if (Array.isArray(value)) return value.flatMap(itemLines);
  return value instanceof Map ? [...value].flatMap(([key, item]) => memberLines(key, item)) : [];
}
