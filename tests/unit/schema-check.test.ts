import { formatPath } from '@shared/json/text';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../../src-main/analysis/schema/check';
import pydantic from '../servers/forms/pydantic-schemas.json';

function problems(schema: unknown, value: unknown) {
  const validation = check(JSON.stringify(schema), JSON.stringify(value));
  expect(validation.unchecked).toBeUndefined();
  return validation.problems.map(({ path, message }) => `${formatPath(path)} ${message}`);
}

const home = { street: 'x' };

test.each([
  [pydantic.optionals, { city: 3 }, ['$.city must be a string or null, not a number']],
  [pydantic.optionals, { size: 'xl' }, ['$.size must be "s" or "m"']],
  [
    pydantic.optionals,
    { limit: 0.5 },
    ['$.limit must be an integer, not a fraction', '$.limit must be at least 1'],
  ],
  [pydantic.optionals, { tags: ['a', 2] }, ['$.tags[1] must be a string, not a number']],
  [pydantic.optionals, { day: 'today' }, ['$.day must be a valid date']],
  [pydantic.nested, {}, ['$.home is required', '$.pet is required']],
  [
    pydantic.nested,
    { home, pet: { kind: 'dog', tricks: 1 } },
    ['$.pet.tricks must be an array, not a number'],
  ],
  [pydantic.nested, { home, pet: { kind: 'fish' } }, ['$.pet.kind must be "cat" or "dog"']],
  [
    pydantic.tree,
    { root: { label: 'a', next: { label: 'b', next: {} } } },
    ['$.root.next.next.label is required'],
  ],
  [{ additionalProperties: false }, { 'a/b': 1 }, ['$["a/b"] is not allowed by the schema']],
  [{ additionalProperties: { type: 'null' } }, { 0: 1 }, ['$["0"] must be null, not a number']],
  [{ required: ['constructor'] }, {}, ['$.constructor is required']],
  [
    { oneOf: [{ type: 'string' }, {}, {}] },
    1,
    ['$ fits more than one of the alternatives, and must fit exactly one'],
  ],
  [{ pattern: '^a\\_b$' }, 'x', ['$ must match the pattern ^a\\_b$']],
  [{ multipleOf: 0.1 }, 0.3, []],
  [{ $async: true, type: 'string' }, 1, ['$ must be a string, not a number']],
  [{ items: [{ type: 'string' }] }, [1], ['$[0] must be a string, not a number']],
  [{ prefixItems: [{ type: 'string' }] }, [1], ['$[0] must be a string, not a number']],
  [{ $schema: 'http://json-schema.org/draft-07/schema#', prefixItems: [false] }, [1], []],
  [
    {
      $id: 'https://example.com/s',
      anyOf: [{ $ref: '#/$defs/a' }, { type: 'null' }],
      $defs: { a: { maximum: 1 } },
    },
    2,
    ['$ must be at most 1'],
  ],
])('problems are few and plain: case %#', (schema, value, expected) => {
  expect(problems(schema, value)).toEqual(expected);
});

test.each([
  ['{"$ref":"http://127.0.0.1:9/s.json"}', /never fetched/],
  ['{"allOf":[{"$ref":"#"}]}', /refers to itself/],
  ['{"type":"text"}', /cannot be used/],
  ['3', /not an object/],
  ['{"$schema":"https://example.com/draft-07"}', /not a supported dialect/],
])('%s leaves the value unchecked, and says why', (schema, reason) => {
  expect(check(schema, '{}')).toEqual({ problems: [], unchecked: expect.stringMatching(reason) });
});

const DRAFT_07 = '"$schema":"http://json-schema.org/draft-07/schema#"';
const BESIDE_REF =
  '"properties":{"a":{"$ref":"#/definitions/a","type":"string","maximum":0}},"definitions":{"a":{}}';

test.each([
  ['{"multipleOf":0.01}', '1234567.89', '1234567.891', 'a multiple of 0.01'],
  ['{"multipleOf":3}', '9007199254740993', '9007199254740992', 'a multiple of 3'],
  ['{"multipleOf":0.16}', '1e999999999', '1e-999999999', 'a multiple of 0.16'],
  ['{"maximum":9007199254740992}', '9007199254740992.0', '9007199254740993', 'at most 9007199254740992'],
  ['{"minimum":-9223372036854775808}', '-1', '-9223372036854775809', 'at least -9223372036854775808'],
  ['{"exclusiveMinimum":0}', '1e-400', '-0', 'more than 0'],
  ['{"exclusiveMaximum":1e400}', '9e399', '10e399', 'less than 1e400'],
  ['{"const":[9007199254740993]}', '[9007199254740993.0]', '[9007199254740992]', '[9007199254740993]'],
  ['{"const":9007199254740993}', '9007199254740993', '1000000000000000', '9007199254740993'],
  ['{"enum":[0.1,"a"]}', '0.10000000000000000000', '0.10000000000000000001', '0.1 or "a"'],
  ['{"type":"integer"}', '1e400', '9007199254740993.5', 'not a fraction'],
  ['{"anyOf":[{"type":"null"},{"maximum":1}]}', '1.0', '1.00000000000000000001', 'at most 1'],
  ['{"uniqueItems":true}', '[9007199254740992,9007199254740993]', '[1e20,100000000000000000000]', 'twice'],
  ['{"type":"number","nullable":true}', '1', 'null', 'not null'],
  [
    '{"$schema":"http://json-schema.org/draft-04/schema#","maximum":1,"exclusiveMaximum":true}',
    '0',
    '1',
    'less than 1',
  ],
])('%s takes %s and refuses %s', (schema, valid, invalid, message) => {
  expect(check(schema, valid)).toEqual({ problems: [] });
  expect(check(schema, invalid).problems).toEqual([{ path: [], message: expect.stringContaining(message) }]);
});

test('bounds and multiples agree with integer arithmetic', () => {
  const big = fc.oneof(fc.bigInt(-(10n ** 25n), 10n ** 25n), fc.bigInt(-200n, 200n));
  fc.assert(
    fc.property(big, fc.bigInt(-2n, 2n), fc.bigInt(1n, 64n), fc.nat(30), (limit, offset, step, scale) => {
      const value = limit + offset;
      const passes = (keyword: string, bound: bigint) =>
        check(`{"${keyword}":${bound}e-${scale}}`, `${value}e-${scale}`).problems.length === 0;
      expect(passes('maximum', limit)).toBe(value <= limit);
      expect(passes('exclusiveMinimum', limit)).toBe(value > limit);
      expect(passes('multipleOf', step)).toBe(value % step === 0n);
    }),
    { seed: 20261229, numRuns: 100 },
  );
});

test('keywords beside $ref count from 2019-09 on', () => {
  expect(check(`{${DRAFT_07},${BESIDE_REF}}`, '{"a":1}')).toEqual({ problems: [] });
  expect(check(`{${BESIDE_REF}}`, '{"a":1}').problems).toHaveLength(2);
});

test('by dialect, a format mismatch is a warning in 2020-12 and a problem in draft-07', () => {
  const mismatch = [{ path: [], message: 'must be a valid date' }];
  const options = { formats: 'by-dialect' } as const;
  expect(check('{"format":"date"}', '"today"', options)).toEqual({ problems: [], warnings: mismatch });
  expect(check(`{${DRAFT_07},"format":"date"}`, '"today"', options)).toEqual({ problems: mismatch });
});

test.each(['{"requried":["a"]}', '{"properties":{"a":{"nullable":true}}}', '{"format":"dat"}'])(
  'only strict mode refuses %s',
  (schema) => {
    expect(check(schema, '{}')).toEqual({ problems: [] });
    expect(check(schema, '{}', { strict: true }).unchecked).toMatch(/unknown (keyword|format)/);
  },
);

test('strict mode takes the annotations and anchors of 2020-12', () => {
  const schema =
    '{"title":"a","examples":[],"deprecated":true,"$ref":"#a","$defs":{"a":{"$anchor":"a","minimum":2}}}';
  expect(check(schema, '1', { strict: true })).toEqual({
    problems: [{ path: [], message: 'must be at least 2' }],
  });
});

test('text that is not JSON is a problem of the whole value', () => {
  expect(check('{}', '{"a":').problems).toEqual([
    { path: [], message: expect.stringMatching(/^is not JSON/) },
  ]);
});

test("reducing unions never changes the verdict, nor loses a neighbour's problem", () => {
  const { schema } = fc.letrec<{ schema: unknown }>((tie) => {
    const branches = fc.array(tie('schema'), { minLength: 1, maxLength: 3 });
    return {
      schema: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(
          true,
          false,
          { type: 'string' },
          { type: 'object' },
          { const: 1 },
          { required: ['a'] },
        ),
        fc.record({ anyOf: branches }),
        fc.record({ oneOf: branches }),
        fc.record({ properties: fc.record({ a: tie('schema') }) }),
      ),
    };
  });
  const values = fc.constantFrom(1, 'x', null, {}, { a: 1 }, { a: 'x' }, { a: { a: 2 } });
  const ajv = new Ajv2020({ strict: false });
  fc.assert(
    fc.property(schema, values, (inner, value) => {
      const found = problems({ properties: { first: false, inner } }, { first: 1, inner: value });
      expect(found[0]).toBe('$.first is not allowed by the schema');
      expect(found.length === 1).toBe(ajv.validate(inner as object, value));
    }),
    { seed: 20261225, numRuns: 200 },
  );
});
