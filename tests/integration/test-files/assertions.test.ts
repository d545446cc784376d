import { expect, test } from 'vitest';
import { checkAssertion } from '../../../src-main/workflows/test/assertions';
import { parseTestFile } from '../../../src-main/workflows/test/test-file';
import { withExpect } from '../../support/test-file-text';

const failuresOf = async (line, result) => {
  const [assertion] = parseTestFile(withExpect(line), 'f').tests[0].steps[0].expect;
  return (await checkAssertion(`{"result":${result}}`, assertion, () => 'a.b')).map(({ message }) => message);
};

test.each([
  ['a: 9007199254740993', '{"a":9007199254740993.0}', '{"a":9007199254740992}', 'a has another value'],
  ['a: "1"', '{"a":"1"}', '{"a":1}', 'a has another value'],
  ['a: null', '{"a":null}', '{}', 'a matches nothing'],
  ['a: [{ type: x }]', '{"a":[{"type":"x"}]}', '{"a":[{"type":"x","b":1}]}', 'a[0].b is not expected'],
  ['a: { const: { b: 1 } }', '{"a":{"b":1}}', '{"a":{}}', 'a.b is missing'],
  ['a[*].n: 1', '{"a":[{"n":1}]}', '{"a":[{"n":1},{"n":2}]}', 'a[1].n has another value'],
  ['a[*].n: 1', '{"a":[{"n":1}]}', '{"a":[]}', 'a[*].n matches nothing'],
  ['a[*].n: 1', '{"a":[{"n":1}]}', '{"a":[{"n":1},{}]}', 'a[1].n is missing'],
  ['a.n: 1', '{"a":"{\\"n\\":1}"}', '{"a":"{\\"n\\":2}"}', 'a.n has another value'],
  [
    'a: { maximum: 9007199254740992 }',
    '{"a":1}',
    '{"a":9007199254740993}',
    'a must be at most 9007199254740992',
  ],
  ['a: { format: date }', '{"a":"2026-02-28"}', '{"a":"2026-02-30"}', 'a must be a valid date'],
  ['a: { format: date }', '{"a":"2026-02-28"}', '{"a":null}', 'a must be a string, not null'],
  ['a: { minItems: 1 }', '{"a":[1]}', '{"a":null}', 'a must be an array, not null'],
  ['a: { items: { minimum: 1 } }', '{"a":[1]}', '{"a":[]}', 'a must have at least 1 item'],
  ['a: { type: [string, "null"], format: date }', '{"a":null}', '{"a":"x"}', 'a must be a valid date'],
  [
    'a: { contains: { properties: { n: { const: 1 } } } }',
    '{"a":[2,{"n":1}]}',
    '{"a":[{},null]}',
    'a must contain a matching item',
  ],
  ['a: { not: { contains: { const: 1 } } }', '{"a":[]}', '{"a":null}', 'a must be an array, not null'],
  ['a: { pattern: "^${x}$" }', '{"a":"a.b"}', '{"a":"a-b"}', 'a must match the pattern ^a\\.b$'],
  ['a: { pattern: "^[$${]+$" }', '{"a":"${"}', '{"a":"x"}', 'a must match the pattern ^[${]+$'],
])('%s passes %s and fails %s', async (line, good, bad, message) => {
  expect(await failuresOf(line, good)).toEqual([]);
  expect(await failuresOf(line, bad)).toEqual([message]);
});

test('an assertion says so where two texts only look the same', async () => {
  const [assertion] = parseTestFile(withExpect('a: cafe\u0301 noir'), 'f').tests[0].steps[0].expect;
  const adviceOn = async (text) =>
    (await checkAssertion(`{"result":{"a":"${text}"}}`, assertion, () => ''))[0].advice;
  expect(await adviceOn('caf\u00e9\u00a0noir')).toContain('look alike');
  expect(await adviceOn('cafe noir')).toBeUndefined();
});
