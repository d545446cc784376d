import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../../src-main/analysis/schema/check';
import { Boundaries } from '../../src-main/workflows/fuzz/boundaries';
import { PatternSamples } from '../../src-main/workflows/fuzz/patterns';
import { randomCases } from '../../src-main/workflows/fuzz/random';
import { shrink } from '../../src-main/workflows/fuzz/shrink';
import { TypicalValues } from '../../src-main/workflows/fuzz/typical';
import { parseExact, stringifyExact } from '../../src-shared/json/exact';
import { readSchema } from '../../src-shared/schema/read';

function casesOf(schema: object | string, seed = 1) {
  const text = typeof schema === 'string' ? schema : JSON.stringify(schema);
  const root = readSchema(text);
  const typical = new TypicalValues(new PatternSamples(seed));
  const boundaries = new Boundaries(typical);
  const edges = boundaries.casesFor(root);
  const random = [...randomCases(root, { typical, boundaries }, seed, 100)];
  const valid = (cases: string[]) => cases.filter((args) => check(text, args).problems.length === 0);
  return { edges, random, valid, omissions: [...boundaries.omissions], patterns: typical.patterns };
}

const object = (properties: object, required: string[] = []) => ({ type: 'object', properties, required });
const parsed = (cases: string[]) => cases.map((args) => JSON.parse(args));

test('both bounds of any range, and the numbers past them, are sent with the other arguments valid', () => {
  fc.assert(
    fc.property(fc.integer(), fc.nat(), (minimum, span) => {
      const maximum = minimum + span;
      const id = { type: 'string', pattern: '^[A-Z]{2}-\\d{4}$' };
      const { edges, valid } = casesOf(object({ id, n: { type: 'integer', minimum, maximum } }, ['id']));
      expect(parsed(valid(edges)).map(({ n }) => n)).toEqual(expect.arrayContaining([minimum, maximum]));
      expect(parsed(edges).map(({ n }) => n)).toEqual(expect.arrayContaining([minimum - 1, maximum + 1]));
    }),
    { seed: 1, numRuns: 10 },
  );
});

test('a bound keeps every digit', () => {
  const { edges } = casesOf('{"properties":{"n":{"type":"integer","maximum":9223372036854775807}}}');
  expect(edges).toEqual(expect.arrayContaining(['{"n":9223372036854775807}', '{"n":9223372036854775808}']));
});

test('the bounds of strings, arrays, enums and unions are reached at any depth', () => {
  const tags = { type: 'array', maxItems: 30, uniqueItems: true, items: { type: 'string', maxLength: 77 } };
  const size = { anyOf: [{ type: 'integer', exclusiveMaximum: 50, multipleOf: 7 }, { type: 'null' }] };
  const { edges, valid } = casesOf({
    ...object({ rows: { type: 'array', items: { $ref: '#/$defs/row' } } }),
    $defs: { row: object({ tags, size, order: { enum: ['up', 'down', 'none'] } }, ['order']) },
  });
  const rows = parsed(valid(edges)).flatMap((args) => args.rows ?? []);
  expect(rows.map((row) => row.tags?.length)).toEqual(expect.arrayContaining([0, 30]));
  expect(rows.map((row) => row.tags?.[0]?.length)).toEqual(expect.arrayContaining([0, 77]));
  expect(rows.map((row) => row.size)).toEqual(expect.arrayContaining([49, null]));
  expect(new Set(rows.map((row) => row.order))).toEqual(new Set(['up', 'down', 'none']));
});

test('random cases follow the seed, and are mostly valid but not all', () => {
  const schema = object({ when: { type: 'string', format: 'date' }, n: { type: 'number', minimum: 5 } }, [
    'n',
  ]);
  const { random, valid } = casesOf(schema, 7);
  expect(random).toEqual(casesOf(schema, 7).random);
  expect(random).not.toEqual(casesOf(schema, 8).random);
  expect(valid(random).length).toBeGreaterThan(50);
  expect(valid(random).length).toBeLessThan(100);
});

test('a pattern whose strings cannot be made is given up, and the others still work', () => {
  const patterns = new PatternSamples(1);
  expect(patterns.of('^[^\\s\\S]$')).toEqual([]);
  expect(patterns.of('(')).toEqual([]);
  expect(patterns.of('^a{3}$')).toContain('aaa');
  expect([...patterns.unusable]).toEqual(['^[^\\s\\S]$', '(']);
});

test('a schema with no end, or with huge bounds, gives bounded cases and says what was left out', () => {
  const huge = { type: 'array', minItems: 1e9, items: { type: 'string', minLength: 1e9 } };
  const { edges, random, omissions } = casesOf(object({ a: { $ref: '#' }, b: { $ref: '#' }, huge }, ['a']));
  expect([...edges, ...random].join('').length).toBeLessThan(50e6);
  expect(omissions).toContain('A minItems of 1,000,000,000 is too large to try.');
});

test('any mix of keywords gives objects of JSON', () => {
  const odd = fc.constantFrom(-1, 0, 0.5, 3, 1e308, -1e308, 'x', null);
  const bounds = 'minimum maximum exclusiveMinimum multipleOf minLength maxLength minItems maxItems'.split(
    ' ',
  );
  const type = fc.constantFrom('string', 'number', 'integer', 'array', 'object', ['null', 'number']);
  fc.assert(
    fc.property(type, fc.dictionary(fc.constantFrom(...bounds), odd), (kind, keywords) => {
      const { edges, random } = casesOf(object({ a: { type: kind, ...keywords } }, ['a']));
      for (const args of [...edges, ...random]) expect(parseExact(args)).toBeInstanceOf(Map);
    }),
    { seed: 1, numRuns: 150, endOnFailure: true },
  );
});

test.each([
  ['{"a":9007199254740993,"b":"x"}', (args) => args.a >= 1234, '{"a":1234}'],
  ['{"a":-77.25}', (args) => args.a < -3, '{"a":-4}'],
  ['{"a":"one (two) three"}', (args) => /\(.*\)/.test(args.a), '{"a":"()"}'],
  ['{"a":"0123456789"}', (args) => args.a?.length > 3, '{"a":"aaaa"}'],
  ['{"a":[1,{"b":true,"c":5},3]}', (args) => args.a?.some((item) => item.b), '{"a":[{"b":true}]}'],
])('%s shrinks to the least that fails', async (args, fails, smallest) => {
  const shrunk = await shrink(parseExact(args), async (value) =>
    Boolean(fails(JSON.parse(stringifyExact(value)))),
  );
  expect(stringifyExact(shrunk)).toBe(smallest);
});
