// Random arguments. They aim at what the schema allows, with edges and wrong types mixed in.
import { type ExactValue, stringifyExact } from '@shared/json/exact';
import { numberKeyword } from '@shared/schema/examples';
import { childShape, type Shape } from '@shared/schema/shape';
import fc from 'fast-check';
import type { Boundaries } from './boundaries';
import { numberOf, rangeOf, type TypicalValues } from './typical';

type Values = fc.Arbitrary<ExactValue>;

const BATCH = 10;
const MAX_TEXT = 20_000_000;
const MAX_DEPTH = 4;
const MAX_SHAPES = 500;
/** How far a string or an array goes beyond its least length. */
const SPREAD = { string: 24, array: 4 };
const WORD = fc.constantFrom(...'abcdefghijklmnopqrstuvwxyzABCXYZ0123456789 -_');

/** JSON text. The first cases of a seed are the same whatever the count. */
export function* randomCases(
  root: Shape,
  { typical, boundaries }: { typical: TypicalValues; boundaries: Boundaries },
  seed: number,
  count: number,
): Generator<string> {
  const [careful, careless] = [false, true].map((mistypes) =>
    new Arbitraries(typical, boundaries, mistypes).of(root, 0),
  ) as [Values, Values];
  const cases = fc.oneof({ arbitrary: careful, weight: 4 }, { arbitrary: careless, weight: 1 });
  let size = 0;
  for (let made = 0; made < count; made += BATCH)
    for (const value of fc
      .sample(cases, { seed: seed ^ (made << 12), numRuns: BATCH })
      .slice(0, count - made)) {
      const text = value instanceof Map ? stringifyExact(value) : '{}';
      if ((size += text.length) > MAX_TEXT) return;
      yield text;
    }
}

class Arbitraries {
  private shapesLeft = MAX_SHAPES;

  constructor(
    private readonly typical: TypicalValues,
    private readonly boundaries: Boundaries,
    private readonly mistypes: boolean,
  ) {}

  of(shape: Shape, depth: number): Values {
    if (depth > MAX_DEPTH || this.shapesLeft-- <= 0) return this.plain(shape);
    const own = this.ofKind(shape, depth);
    if (depth === 0) return own;
    // Edges of several values meet only here. Long ones would multiply inside an array.
    const edges = [
      ...(shape.nullable ? [null] : []),
      ...(shape.kind === 'union' || shape.kind === 'object' || (shape.kind === 'array' && depth > 1)
        ? []
        : this.boundaries.edgesOf(shape, 'declared')),
      ...(this.mistypes ? this.boundaries.edgesOf(shape, 'mistyped') : []),
    ].filter((edge) => depth === 1 || stringifyExact(edge).length < 1000);
    return edges.length === 0
      ? own
      : fc.oneof({ arbitrary: own, weight: 3 }, { arbitrary: oneOf(edges), weight: 1 });
  }

  private plain(shape: Shape): Values {
    let value: ExactValue | undefined;
    return fc.constant(null).map(() => (value ??= this.typical.of(shape)));
  }

  private ofKind(shape: Shape, depth: number): Values {
    switch (shape.kind) {
      case 'string':
        return this.strings(shape);
      case 'integer':
      case 'number':
        return numbers(shape) ?? this.plain(shape);
      case 'boolean':
        return fc.boolean();
      case 'choice':
        return oneOf(shape.choices.length > 0 ? shape.choices.map(({ value }) => value) : [null]);
      case 'union':
        return fc.oneof(...shape.branches.map((branch) => this.of(branch, depth)));
      case 'object':
        return this.objects(shape, depth);
      case 'array':
        return this.arrays(shape, depth);
      default:
        return fc.oneof(fc.string({ unit: WORD }), fc.integer().map(numberOf), fc.boolean());
    }
  }

  private strings(shape: Shape): Values {
    const samples = this.typical.samplesOf(shape);
    if (samples.length > 0) return oneOf(samples);
    const lengths = lengthsOf(shape, 'minLength', 'maxLength', SPREAD.string);
    if (!lengths) return this.plain(shape);
    return fc.oneof(
      this.plain(shape),
      fc.string({ ...lengths, unit: WORD }),
      fc.string({ ...lengths, unit: 'grapheme-ascii' }),
      fc.string({ ...lengths, unit: 'binary' }),
    );
  }

  private objects(shape: Shape, depth: number): Values {
    const members = [...shape.properties.keys()].slice(0, MAX_SHAPES).map((key) => {
      const member = this.of(childShape(shape, key), depth + 1).map((value): [string, ExactValue] => [
        key,
        value,
      ]);
      if (!shape.required.has(key)) return fc.option(member, { freq: 2 });
      return this.mistypes ? fc.option(member, { freq: 8 }) : member;
    });
    if (shape.rest && shape.properties.size === 0 && depth > 0)
      members.push(fc.tuple(fc.string({ unit: WORD }), this.of(shape.rest(), depth + 1)));
    return fc.tuple(...members).map((entries) => new Map(entries.filter((entry) => entry !== null)));
  }

  private arrays(shape: Shape, depth: number): Values {
    if (shape.prefix.length > 0) return fc.tuple(...shape.prefix.map((slot) => this.of(slot(), depth + 1)));
    const lengths = lengthsOf(shape, 'minItems', 'maxItems', SPREAD.array);
    return lengths ? fc.array(this.of(childShape(shape, 0), depth + 1), lengths) : this.plain(shape);
  }
}

function oneOf(values: ExactValue[]): Values {
  return fc.nat(values.length - 1).map((position) => values[position] ?? null);
}

/** Undefined where the bounds allow nothing short. */
function lengthsOf(
  shape: Shape,
  least: string,
  most: string,
  spread: number,
): { minLength: number; maxLength: number } | undefined {
  const minLength = Math.max(0, Math.ceil(numberKeyword(shape, least) ?? 0));
  const maxLength = Math.floor(Math.min(numberKeyword(shape, most) ?? Infinity, minLength + spread));
  return minLength <= Math.min(maxLength, spread) ? { minLength, maxLength } : undefined;
}

function numbers(shape: Shape): Values | undefined {
  const [low, high] = rangeOf(shape);
  const step = Math.abs(numberKeyword(shape, 'multipleOf') || 1);
  // Small numbers are what tools are mostly given, so they come as often as all others.
  const whole = [100, 2 ** 31].flatMap((reach) => {
    const [min, max] = [Math.max(Math.ceil(low / step), -reach), Math.min(Math.floor(high / step), reach)];
    return min <= max ? fc.integer({ min, max }).map((count) => Number((count * step).toPrecision(15))) : [];
  });
  const [min, max] = [Math.max(low, -1e6), Math.min(high, 1e6)];
  const takesFractions = shape.kind === 'number' && !shape.keywords.has('multipleOf') && min < max;
  const all = takesFractions
    ? [...whole, fc.nat(1e6).map((share) => min + ((max - min) * share) / 1e6)]
    : whole;
  return all.length > 0
    ? fc.oneof(...all).map((number) => numberOf(Number.isFinite(number) ? number : 0))
    : undefined;
}
