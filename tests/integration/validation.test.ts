import { expect, test } from 'vitest';
import { validate, validateOutput } from '../../src-main/analysis/schema/validate';

const WRONG_TYPE = { problems: [{ path: [], message: 'must be a string, not a number' }] };

test('a catastrophic pattern is stopped and not run on the next result, and other checks go on', async () => {
  const [stopped, again, next] = await Promise.all([
    validateOutput('{"pattern":"^(a+)+$"}', `"${'a'.repeat(60)}!"`),
    validateOutput('{"pattern":"^(a+)+$"}', `"${'a'.repeat(61)}!"`),
    validate('{"type":"string"}', '1'),
  ]);
  expect(stopped).toEqual({ problems: [], unchecked: expect.stringContaining('stopped after') });
  expect(again).toEqual({ problems: [], unchecked: expect.stringContaining('on an earlier result') });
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
