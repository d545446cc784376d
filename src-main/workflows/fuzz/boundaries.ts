// The cases that every run sends: each is the plain arguments with one value moved to an edge, or past it.
import { formatCount } from '@shared/format';
import { type ExactObject, type ExactValue, RawJson, stringifyExact } from '@shared/json/exact';
import { numberKeyword } from '@shared/schema/examples';
import { branchesOf, childShape, type Shape, textKeyword } from '@shared/schema/shape';
import { withMember } from '@shared/schema/values';
import { FORMAT_VALUES, MAX_ITEMS, MAX_STRING, numberOf, rangeOf, type TypicalValues } from './typical';

const MAX_CASES = 2000;
const MAX_TEXT = 20_000_000;
const MAX_DEPTH = 5;

/** In the order in which they are sent: what the schema names, what often breaks code, and the wrong type. */
const TIERS = ['declared', 'awkward', 'mistyped'] as const;
export type Tier = (typeof TIERS)[number];

/** None of them is a command, a query or a path that leads out of a folder. */
const AWKWARD_STRINGS = [
  ' ',
  'a\nb',
  '\u0000',
  `'"\\`,
  '([',
  '%',
  'é漢\u{1F600}',
  '0',
  'null',
  '__proto__',
  'constructor',
  'x'.repeat(10_000),
];
const AWKWARD_INTEGERS = [2 ** 31 - 1, 2 ** 31, -(2 ** 31) - 1, 2 ** 53 - 1, 2n ** 53n + 1n, -(2n ** 63n)];
const AWKWARD_FRACTIONS = ['0.5', '-0.5', '-0.0', '5e-324', '1e308', '-1e308'];
const ONE_OF_EACH_TYPE: ExactValue[] = [null, 'text', numberOf(1), numberOf(1.5), true, [], new Map()];

export class Boundaries {
  /** What was left out for its size. */
  readonly omissions = new Set<string>();

  constructor(private readonly typical: TypicalValues) {}

  /** A tool's arguments as JSON text, each once. They are always an object. */
  casesFor(root: Shape): string[] {
    const cases = new Set<string>();
    let size = 0;
    for (const value of this.allCases(root)) {
      if (!(value instanceof Map)) continue;
      const text = stringifyExact(value);
      size += text.length;
      if (cases.size >= MAX_CASES || size > MAX_TEXT) {
        this.omissions.add(`The schema has more boundary cases than the ${formatCount(cases.size)} made.`);
        break;
      }
      cases.add(text);
    }
    return [...cases];
  }

  /** Those of the value itself, with nothing changed inside it. */
  edgesOf(shape: Shape, tier: Tier): ExactValue[] {
    if (tier === 'mistyped') return ONE_OF_EACH_TYPE;
    const declared = tier === 'declared';
    switch (shape.kind) {
      case 'string':
        return declared ? this.stringEdges(shape) : AWKWARD_STRINGS;
      case 'integer':
        return (declared ? numberEdges(shape) : AWKWARD_INTEGERS).map(numberOf);
      case 'number':
        return (declared ? numberEdges(shape) : [...AWKWARD_FRACTIONS, ...AWKWARD_INTEGERS]).map(numberOf);
      case 'boolean':
        return declared ? [false, true] : [];
      case 'choice':
        return declared ? shape.choices.map(({ value }) => value) : ['', 'unlisted'];
      case 'array':
        return this.arrayEdges(shape, declared);
      case 'object':
        return declared ? [this.typical.of(shape), this.typical.of(shape, true), new Map()] : [];
      default:
        return declared ? ONE_OF_EACH_TYPE : [];
    }
  }

  private *allCases(root: Shape): Generator<ExactValue> {
    yield this.typical.of(root);
    yield new Map();
    for (const tier of TIERS) yield* this.variants(root, tier, []);
  }

  /** A recursive schema is followed once round. */
  private *variants(whole: Shape, tier: Tier, above: Shape[]): Generator<ExactValue> {
    if (whole.nullable && tier === 'declared') yield null;
    for (const shape of branchesOf(whole)) {
      yield* this.edgesOf(shape, tier);
      if (above.filter(({ properties }) => properties === shape.properties && properties.size > 0).length > 1)
        continue;
      if (shape.kind !== 'object' && shape.kind !== 'array') continue;
      if (above.length >= MAX_DEPTH)
        this.omissions.add(`Values below ${MAX_DEPTH} levels got no boundary cases.`);
      else if (shape.kind === 'object') yield* this.inObject(shape, tier, [...above, shape]);
      else yield* this.inArray(shape, tier, [...above, shape]);
    }
  }

  private *inObject(shape: Shape, tier: Tier, above: Shape[]): Generator<ExactValue> {
    const plain = this.typical.of(shape);
    const base: ExactObject = plain instanceof Map ? plain : new Map();
    for (const key of shape.properties.keys())
      for (const value of this.variants(childShape(shape, key), tier, above))
        yield withMember(base, key, value);
    if (tier === 'awkward' && shape.rest && shape.rest().kind !== 'any')
      for (const value of this.variants(shape.rest(), 'declared', above))
        yield withMember(base, 'key', value);
    if (tier !== 'mistyped') return;
    for (const key of shape.required) yield withMember(base, key, undefined);
    yield withMember(base, 'unexpected', 'text');
  }

  private *inArray(shape: Shape, tier: Tier, above: Shape[]): Generator<ExactValue> {
    const places = Math.max(1, shape.prefix.length);
    const base = this.typical.array(shape, Math.max(places, numberKeyword(shape, 'minItems') ?? 0));
    if (!base) return;
    for (let position = 0; position < places; position++)
      for (const value of this.variants(childShape(shape, position), tier, above))
        yield base.with(position, value);
  }

  private stringEdges(shape: Shape): string[] {
    const samples = this.typical.samplesOf(shape);
    const lengths = this.lengthsOf(shape, 'minLength', 'maxLength', MAX_STRING);
    return [
      ...lengths.map((length) => this.typical.string(shape, length)),
      ...(FORMAT_VALUES.has(textKeyword(shape, 'format') ?? '')
        ? samples
        : [...samples.slice(0, 1), ...samples.slice(-1)]),
    ];
  }

  private arrayEdges(shape: Shape, declared: boolean): ExactValue[] {
    const lengths = declared ? this.lengthsOf(shape, 'minItems', 'maxItems', MAX_ITEMS) : [2, 100];
    const arrays = lengths.map((length) => this.typical.array(shape, length));
    if (declared && arrays.includes(undefined))
      this.omissions.add('An array at its bound was too large to send.');
    const [item = null] = this.typical.array(shape, 1) ?? [];
    return [...arrays.filter((array) => array !== undefined), ...(declared ? [] : [[item, item]])];
  }

  private lengthsOf(shape: Shape, least: string, most: string, limit: number): number[] {
    const bounds = [least, most].flatMap((keyword) => {
      const bound = numberKeyword(shape, keyword);
      if (bound === undefined || !Number.isInteger(bound)) return [];
      if (bound <= limit) return [bound, bound + 1, bound - 1];
      this.omissions.add(`A ${keyword} of ${formatCount(bound)} is too large to try.`);
      return [];
    });
    return [...bounds, 0, 1].filter((length) => length >= 0);
  }
}

function numberEdges(shape: Shape): (string | number | bigint)[] {
  const step = numberKeyword(shape, 'multipleOf');
  const edges = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'].flatMap((keyword) => {
    const bound = shape.keywords.get(keyword);
    return bound instanceof RawJson ? [bound.text, ...neighboursOf(bound.text, shape.kind === 'number')] : [];
  });
  // The multiples on both sides of each bound.
  const multiples = step
    ? [...rangeOf(shape), 0].flatMap((bound) =>
        [-1, 0, 1].map((offset) => rounded((Math.round(bound / step) + offset) * step)),
      )
    : [];
  return [...edges, ...multiples.filter(Number.isFinite), 0, 1, -1];
}

/** An integer keeps every digit. */
function neighboursOf(text: string, withFractions: boolean): (number | bigint)[] {
  const bound = Number(text);
  if (!Number.isFinite(bound)) return [];
  const whole = /^-?\d+$/.test(text)
    ? [BigInt(text) - 1n, BigInt(text) + 1n]
    : [Math.ceil(bound) - 1, Math.floor(bound) + 1];
  const near = [-1e-9, 1e-9].map((offset) => rounded(bound + offset * Math.max(1, Math.abs(bound))));
  return withFractions ? [...whole, ...near.filter(Number.isFinite)] : whole;
}

const rounded = (number: number): number => Number(number.toPrecision(15));
