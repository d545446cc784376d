import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Interceptor } from '../../../src-main/proxy/intercept/interceptor';
import { parseRules, RulesFile } from '../../../src-main/proxy/intercept/rules-file';
import { tempFile } from '../../support/temp';

const SAMPLE = readFileSync('tests/samples/rules-v1.yaml', 'utf8');

async function rulesIn(content: string | Buffer) {
  const interceptor = new Interceptor({ record: () => 0 });
  (await RulesFile.read(tempFile('rules.yaml', content))).applyTo(interceptor, () => {});
  return interceptor.rules().map(({ rule }) => rule);
}

test.each([
  ['as it is', SAMPLE],
  ['with a BOM and CRLF', `\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`],
  ['with CR alone', SAMPLE.replaceAll('\n', '\r')],
])('the version 1 sample reads %s, with every digit', async (_, content) => {
  expect(await rulesIn(content)).toEqual([
    { when: 'name:search', times: 1, error: '{"code":-32603,"message":"Café closed"}' },
    { when: 'name:export', delay: 1500 },
    {
      when: 'name:get_order',
      patch: { '$.result.structuredContent.total': '1.0', '$.params.arguments.id': '9007199254740993' },
    },
    { when: 'name:report', status: 429, headers: { 'Retry-After': '7' } },
    { when: 'name:audit', drop: 'request' },
    { when: 'name:refund', hold: 'request' },
  ]);
});

test.each(['utf16le', 'latin1'] as const)('a file in %s is refused with that cause', async (encoding) => {
  await expect(rulesIn(Buffer.from(SAMPLE, encoding))).rejects.toThrow('it is not UTF-8');
});

test.each([
  ['{ when: "name:a", dealy: 1s }', '"dealy" is unknown'],
  ['{ when: "name:a" }', 'It needs an action'],
  ['{ when: "name:a", drop: true, hold: request }', 'Only delay goes with another action'],
  ['{ when: "is:error", drop: true }', 'cannot be known from a host’s request'],
  ['{ when: "", drop: true }', 'write is:request'],
  ['{ when: "name:a", error: planted }', 'a whole number as code'],
  ['{ when: "name:a", patch: { "$.result[": 1 } }', 'not a path'],
  ['{ when: "name:a", status: 503, headers: { X: "a\\r\\nb: c" } }', 'cannot send this header'],
])('the rule %s is refused at its line', (rule, message) => {
  expect(() => parseRules(`version: 1\nrules:\n  - ${rule}\n`)).toThrow(
    expect.objectContaining({ line: 3, message: expect.stringContaining(message) }),
  );
});

test('a Markdown fence is named', () => {
  expect(() => parseRules(`\`\`\`yaml\n${SAMPLE}\`\`\`\n`)).toThrow('Markdown fence');
});

test('a newer version is refused', () => {
  expect(() => parseRules('version: 2\nrules: []')).toThrow('this Wirelens reads version 1');
});

test('a file whose rules are all commented out has none', () => {
  expect(parseRules('version: 1\nrules:\n  # - { when: "name:a", drop: true }\n')).toEqual([]);
});
