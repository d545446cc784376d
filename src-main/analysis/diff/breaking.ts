// The changes to a definition over which a client of the old one may fail.
import { canonicalJson } from '@shared/json/compare';
import { type ExactValue, RawJson, stringifyExact } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import { asArray, dig, tryParse } from '@shared/json/values';
import { describeShape, showValue } from '@shared/schema/describe';
import { readSchema } from '@shared/schema/read';
import { ANY, branchesOf, type Shape, textKeyword } from '@shared/schema/shape';

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'];
/** A schema may refer to itself, and unions multiply. */
const MOST_PAIRS = 20_000;
const DEEPEST = 32;

export function breakingInTool(before: string, after: string): string[] {
  const shapes = (field: string): [Shape, Shape] => [
    readSchema(textAt(before, [field])),
    readSchema(textAt(after, [field])),
  ];
  const [oldOutput, newOutput] = shapes('outputSchema');
  const losesOutput = oldOutput.kind !== 'any' && textAt(after, ['outputSchema']) === undefined;
  const needsTask = (tool: string): boolean => textAt(tool, ['execution', 'taskSupport']) === '"required"';
  return [
    ...new Fit('argument').misfits(...shapes('inputSchema'), ''),
    ...(losesOutput ? ['the output schema is gone'] : new Fit('output').misfits(newOutput, oldOutput, '')),
    ...(needsTask(after) && !needsTask(before) ? ['it now has to be called as a task'] : []),
  ];
}

export function breakingInPrompt(before: string, after: string): string[] {
  const [olds, news] = [before, after].map(
    (text) =>
      new Map(
        asArray(dig(tryParse(text), 'arguments')).map((argument) => [
          String(dig(argument, 'name')),
          dig(argument, 'required') === true,
        ]),
      ),
  ) as [Map<string, boolean>, Map<string, boolean>];
  return [
    ...[...news]
      .filter(([name, required]) => required && !olds.get(name))
      .map(([name]) =>
        olds.has(name) ? `argument ${name} is now required` : `new required argument ${name}`,
      ),
    ...[...olds.keys()].filter((name) => !news.has(name)).map((name) => `argument ${name} was removed`),
  ];
}

/** Each reference to a schema has a shape of its own, but they share their properties. */
function isSameShape(one: Shape, other: Shape): boolean {
  const { properties } = one;
  if (properties.size === 0 || properties.size !== other.properties.size) return one === other;
  return [...properties].every(([key, slot]) => other.properties.get(key) === slot);
}

const canonical = (value: ExactValue): string => canonicalJson(stringifyExact(value));

function takesValueOfKind({ kind }: Shape, value: ExactValue): boolean {
  if (value instanceof RawJson)
    return kind === 'number' || (kind === 'integer' && Number.isInteger(Number(value.text)));
  return kind === (value instanceof Map ? 'object' : Array.isArray(value) ? 'array' : typeof value);
}

/**
 * Whether all that a sender may send is taken by its receiver. For arguments the sender is the old schema
 * and the receiver the new one; for output it is the other way round.
 */
class Fit {
  private readonly open: [Shape, Shape][] = [];
  private pairs = 0;

  constructor(private readonly noun: 'argument' | 'output') {}

  misfits(sent: Shape, taken: Shape, path: string): string[] {
    const recurs = this.open.some(([one, other]) => isSameShape(one, sent) && isSameShape(other, taken));
    if (taken.kind === 'any' || recurs || this.open.length > DEEPEST || ++this.pairs > MOST_PAIRS) return [];
    this.open.push([sent, taken]);
    const retyped = this.retyped(sent, taken, path);
    const found = branchesOf(sent).flatMap((branch) => {
      const takers = branchesOf(taken);
      if (takers.some(({ kind }) => kind === 'any')) return [];
      if (branch.kind === 'choice') return this.lostChoices(branch, takers, path);
      const tries = takers
        .filter(({ kind }) => kind === branch.kind || (kind === 'number' && branch.kind === 'integer'))
        .map((taker) => [...this.bounds(branch, taker, path), ...this.members(branch, taker, path)]);
      return tries.toSorted((one, other) => one.length - other.length)[0] ?? [retyped];
    });
    this.open.pop();
    return [...new Set(sent.nullable && !taken.nullable ? [...found, retyped] : found)];
  }

  private label(path: string): string {
    return path === '' ? (this.noun === 'output' ? 'the output' : 'the input') : `${this.noun} ${path}`;
  }

  private retyped(sent: Shape, taken: Shape, path: string): string {
    const [before, after] = this.noun === 'argument' ? [sent, taken] : [taken, sent];
    return `${this.label(path)} was ${describeShape(before)}, and is now ${describeShape(after)}`;
  }

  private lostChoices({ choices }: Shape, takers: Shape[], path: string): string[] {
    const listed = new Set(takers.flatMap((taker) => taker.choices).map(({ value }) => canonical(value)));
    const lost = choices.filter(
      ({ value }) => !listed.has(canonical(value)) && !takers.some((taker) => takesValueOfKind(taker, value)),
    );
    if (lost.length === 0) return [];
    const values = lost.slice(0, 5).map(({ value }) => showValue(value));
    const verb = this.noun === 'argument' ? 'no longer takes' : 'may now be';
    return [`${this.label(path)} ${verb} ${values.join(', ')}${lost.length > 5 ? ' and more' : ''}`];
  }

  private bounds(sent: Shape, taken: Shape, path: string): string[] {
    const bound = ({ keywords }: Shape, keyword: string, otherwise: number): number => {
      const value = keywords.get(keyword);
      // Zod bounds every integer by the largest safe one.
      const number = value instanceof RawJson ? Number(value.text) : otherwise;
      return Math.abs(number) === Number.MAX_SAFE_INTEGER ? otherwise : number;
    };
    const least = (keyword: string): number => (/^min[LI]/.test(keyword) ? 0 : -Infinity);
    const tighter = [
      ...LOWER_BOUNDS.filter((word) => bound(taken, word, least(word)) > bound(sent, word, least(word))),
      ...UPPER_BOUNDS.filter((word) => bound(taken, word, Infinity) < bound(sent, word, Infinity)),
      ...['pattern', 'format'].filter(
        (word) =>
          textKeyword(taken, word) !== undefined && textKeyword(taken, word) !== textKeyword(sent, word),
      ),
    ];
    const closes = (shape: Shape): boolean => shape.keywords.get('additionalProperties') === false;
    if (this.noun === 'argument' && closes(taken) && sent.rest) tighter.push('additionalProperties');
    return tighter.map((keyword) => {
      const value = (this.noun === 'argument' ? taken : sent).keywords.get(keyword);
      const now = value === undefined ? `no ${keyword}` : `${keyword} ${showValue(value)}`;
      return `${this.label(path)} now has ${now}`;
    });
  }

  private members(sent: Shape, taken: Shape, path: string): string[] {
    const found: string[] = [];
    const isInput = this.noun === 'argument';
    const below = (key: string): string => (path === '' ? key : `${path}.${key}`);
    for (const [key, slot] of taken.properties) {
      const label = this.label(below(key));
      const own = sent.properties.get(key);
      const nowMissed = taken.required.has(key) && !sent.required.has(key);
      if (isInput && nowMissed) found.push(own ? `${label} is now required` : `new required ${label}`);
      if (!isInput && (nowMissed || !own))
        found.push(`${label} ${own ? 'may now be missing' : 'was removed'}`);
      if (own) found.push(...this.misfits(own(), slot(), below(key)));
    }
    for (const key of isInput ? sent.properties.keys() : [])
      if (!taken.properties.has(key)) found.push(`${this.label(below(key))} was removed`);
    taken.prefix.forEach((slot, at) => {
      const own = (sent.prefix[at] ?? sent.rest)?.() ?? ANY;
      found.push(...this.misfits(own, slot(), `${path}[${at}]`));
    });
    if (sent.rest && taken.rest) found.push(...this.misfits(sent.rest(), taken.rest(), `${path}[*]`));
    return found;
  }
}
