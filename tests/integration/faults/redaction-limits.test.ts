import { expect, test } from 'vitest';
import { maskArguments, maskUrl } from '../../../src-shared/masking';
import { masked } from '../../support/redaction';

test('a pattern that is wrong, or would never end, is refused', async () => {
  await expect(masked('x', { patterns: ['(a'] })).rejects.toThrow('Invalid regular expression: /(a/');
  await expect(masked(`${'a'.repeat(60)}!`, { patterns: ['(a+)+$'] })).rejects.toThrow(
    'takes too long on record 1',
  );
});

// Each would take minutes, and so time out, if a pattern were quadratic.
test.each([
  'a',
  'token',
  'a_key=',
  'token: the ',
  'password=',
  'password="\\',
  '--token ',
  '://a:',
  ':a',
  'eyJ',
  'sk-',
  'xoxb-',
  'Bearer ',
  ' ',
  'SG.a',
  '\x1b[',
  `-----BEGIN ${'PRIVATE'} KEY-----`,
  '?a&',
  '/a1',
  'cookie=',
  'h://',
  'curl ',
  '<token>',
  "('token', '",
])('a long run of %j is searched to its end', async (unit) => {
  const text = `token ${unit.repeat(300_000 / unit.length)}!\nAPI_KEY=hunter2`;
  expect(await masked(text)).not.toContain('hunter2');
  expect(maskArguments(['-c', text, text]).join()).not.toContain('hunter2');
  expect(maskUrl(`https://h/${text}&key=k1`)).not.toContain('key=k1');
});
