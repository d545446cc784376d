// RFC 6570, with each variable's value as the user types it.
import { parseTemplate } from 'url-template';

/** A list has one item a line; a map has one `key=value` a line. */
export type Shape = 'text' | 'list' | 'map';

export interface Variable {
  name: string;
  exploded: boolean;
  /** A prefix such as `{a:2}` applies to text alone. */
  textOnly: boolean;
}

export interface Typed {
  shape: Shape;
  text?: string;
}

export function variablesOf(template: string): Variable[] {
  const variables = new Map<string, Variable>();
  for (const [, list = ''] of template.matchAll(/\{[+#./;?&]?([^{}]+)\}/g))
    for (const spec of list.split(',')) {
      const name = spec.split(/[:*]/)[0] ?? '';
      const earlier = variables.get(name);
      variables.set(name, {
        name,
        exploded: spec.endsWith('*') || earlier?.exploded === true,
        textOnly: spec.includes(':') || earlier?.textOnly === true,
      });
    }
  return [...variables.values()].filter(({ name }) => name !== '');
}

function valueOf({ shape, text }: Typed): string | string[] | Record<string, string> | null {
  if (text === undefined) return null;
  if (shape === 'text') return text;
  const lines = text.split(/\r?\n/).filter((line) => line !== '');
  // An empty list or map counts as undefined (section 2.3).
  if (lines.length === 0) return null;
  if (shape === 'list') return lines;
  return Object.fromEntries(lines.map((line) => [line.split('=', 1)[0], line.split('=').slice(1).join('=')]));
}

/** Undefined if a value holds half a surrogate pair, which no URI can. */
export function expand(template: string, typed: Map<string, Typed>): string | undefined {
  // Every variable is set, so that one named `constructor` is not found on the prototype.
  const values = variablesOf(template).map(({ name }) => [
    name,
    valueOf(typed.get(name) ?? { shape: 'text' }),
  ]);
  try {
    return parseTemplate(template).expand(Object.fromEntries(values));
  } catch {
    return undefined;
  }
}
