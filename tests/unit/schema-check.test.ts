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
])('%s leaves the value unchecked, and says why', (schema, reason) => {
  expect(check(schema, '{}')).toEqual({ problems: [], unchecked: expect.stringMatching(reason) });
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
