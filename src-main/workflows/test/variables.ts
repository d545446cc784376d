// `${name}` and `${name:-fallback}`, in values and in paths. `$${` is a plain `${`.
import { type ExactValue, stringifyExact } from '@shared/json/exact';
import { escapeRegExp } from '../export/secret-finder';

/** Undefined for a variable that is not set. */
export type Lookup = (name: string) => ExactValue | undefined;

export class VariableError extends Error {}

const REFERENCE = /\$\$\{|\$\{([^{}]*)(\}?)/g;
const ALONE = /^\$\{([^{}]*)\}$/;

/** A string's content, or the JSON of anything else. */
export const textOf = (value: ExactValue): string =>
  typeof value === 'string' ? value : stringifyExact(value);

/** The text that `fillText` turns back into this one. */
export const escapeVariables = (text: string): string => text.replaceAll('${', () => '$${');

function valueOf(body: string, lookup: Lookup): ExactValue {
  const [, name, fallback] = /^(?:env:)?([A-Za-z_]\w*)(?::-(.*))?$/s.exec(body) ?? [];
  if (name === undefined)
    throw new VariableError(`\${${body}} is not a variable. Write \${name}, or $\${ for a plain \${.`);
  const value = lookup(name);
  if (fallback !== undefined && (value === undefined || value === '')) return fallback;
  if (value !== undefined) return value;
  throw new VariableError(`\${${name}} is not set: not by an earlier save, in vars or in the environment.`);
}

/** A value is put in once: a `${` inside it stays as it is. Throws a `VariableError`. */
export function fillText(text: string, lookup: Lookup, escape = (piece: string): string => piece): string {
  return text.replace(REFERENCE, (_, body?: string, end?: string) => {
    if (body === undefined) return '${';
    if (!end) throw new VariableError(`\${${body} has no closing }. Write $\${ for a plain \${.`);
    return escape(textOf(valueOf(body, lookup)));
  });
}

/** A variable that is alone in a value keeps its type. */
export function fill(value: ExactValue, lookup: Lookup): ExactValue {
  if (Array.isArray(value)) return value.map((item) => fill(item, lookup));
  if (value instanceof Map)
    return new Map([...value].map(([key, item]) => [fillText(key, lookup), fill(item, lookup)]));
  if (typeof value !== 'string') return value;
  const body = ALONE.exec(value)?.[1];
  return body === undefined ? fillText(value, lookup) : valueOf(body, lookup);
}

/** In a regular expression a variable stands for its own text. */
export const fillPattern = (pattern: string, lookup: Lookup): string =>
  fillText(pattern, lookup, escapeRegExp);

const IN_PATH = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|(\.*)(\$\{[^{}]*\})/g;

/** Each value goes in as one key or one literal, so that no value can change what the path means. */
export function fillPath(path: string, lookup: Lookup): string {
  if (!path.includes('${')) return path;
  return path.replace(IN_PATH, (written, double?: string, single?: string, dots = '', bare = '', at = 0) => {
    if (!written.includes('${')) return written;
    const quoted = single?.replaceAll("\\'", "'") ?? (double && (JSON.parse(written) as string));
    const value = fill(quoted ?? (bare as string), lookup);
    const key = JSON.stringify(textOf(value));
    if (dots || at === 0) return `${dots === '..' ? dots : ''}[${key}]`;
    return path[at - 1] === '[' ? key : stringifyExact(value);
  });
}
