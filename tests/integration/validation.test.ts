import { expect, test } from 'vitest';
import { validate } from '../../src-main/analysis/schema/validate';

const WRONG_TYPE = { problems: [{ path: [], message: 'must be a string, not a number' }] };

test('a catastrophic pattern is stopped, and the check behind it still gets its answer', async () => {
  const [stopped, next] = await Promise.all([
    validate('{"pattern":"^(a+)+$"}', `"${'a'.repeat(60)}!"`),
    validate('{"type":"string"}', '1'),
  ]);
  expect(stopped).toEqual({ problems: [], unchecked: expect.stringContaining('stopped after') });
  expect(next).toEqual(WRONG_TYPE);
});

test('a union that doubles at each of 60 levels ends as unchecked', async () => {
  const levels = Array.from({ length: 60 }, (_, n) => [
    n,
    { anyOf: [{ $ref: `#/$defs/${n + 1}` }, { $ref: `#/$defs/${n + 1}` }] },
  ]);
  const schema = { $ref: '#/$defs/0', $defs: { ...Object.fromEntries(levels), 60: { type: 'string' } } };
  expect(await validate(JSON.stringify(schema), '1')).toEqual({
    problems: [],
    unchecked: expect.any(String),
  });
  expect(await validate('{"type":"string"}', '1')).toEqual(WRONG_TYPE);
});
