import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../../src-main/analysis/schema/check';
import { testFileJsonSchema } from '../../../src-main/workflows/test/definition';
import { readExactYaml } from '../../../src-main/platform/exact-yaml';
import { planFile } from '../../../src-main/workflows/test/plan';
import { parseTestFile } from '../../../src-main/workflows/test/test-file';
import { stringifyExact } from '../../../src-shared/json/exact';
import { withExpect, withStep } from '../../support/test-file-text';

const SAMPLES = join(import.meta.dirname, '../../samples');
const SAMPLE = readFileSync(join(SAMPLES, 'tests-v1.wirelens.yaml'), 'utf8');
const plan = (text, options = {}) =>
  planFile(parseTestFile(text, join(SAMPLES, 'f.yaml')), { env: {}, ...options });

test('a version 1 file is read, with exact numbers and paths from the file', () => {
  const [{ server, steps, variables }] = plan(SAMPLE);
  expect(server).toMatchObject({ cwd: SAMPLES, env: { LEVEL: 'info', RATE: '1.10' } });
  expect(stringifyExact(steps[0].args)).toBe('{"text":"${text}","serial":9007199254740993}');
  expect(steps.map(({ line }) => line)).toEqual([10, 18, 23, 26, 27]);
  expect(variables.get('text')).toBe('milk');
});

test('an environment with a target replaces the server, and one without adds to it', () => {
  const [staging] = plan(SAMPLE, {
    environment: 'staging',
    env: { STAGING_URL: 'http://127.0.0.1:1/mcp', text: 'not this' },
  });
  expect(staging.server).toEqual({ name: expect.any(String), url: 'http://127.0.0.1:1/mcp' });
  expect(staging.variables.get('text')).toBe('oat milk');
  expect(plan(SAMPLE, { environment: 'seeded' })[0].server.env).toEqual({
    LEVEL: 'info',
    RATE: '1.10',
    SEED: 'not yours',
  });
  expect(() => plan(SAMPLE, { environment: 'staging' })).toThrow(':5: ${STAGING_URL} is not set');
  expect(() => plan(SAMPLE, { environment: 'prod' })).toThrow('This file has: staging, seeded');
});

test('the published schema is current, takes the sample and refuses a typo', async () => {
  const schema = testFileJsonSchema();
  await expect(schema).toMatchFileSnapshot('../../../docs/test-file.schema.json');
  const problemsIn = (text) => check(schema, stringifyExact(readExactYaml(text).value));
  expect(problemsIn(SAMPLE)).toEqual({ problems: [] });
  for (const wrong of [withStep('call: a', 'expct: 1'), withStep('call: a', 'read: b')])
    expect(problemsIn(wrong).problems).toHaveLength(1);
});

test.each([
  ['', ':1: The file is empty'],
  ['- a', ':1: The file must be a mapping'],
  ['version: "1"', '"version" must be 1, without quotes'],
  [`# CR\r${withStep('call: a', 'expct: 1').replaceAll('\n', '\r')}`, ':8: Unknown key "expct"'],
  ['version: 2\nsuites: []', ':1: Version 2 needs a newer Wirelens'],
  ['tests: []', '"version" is missing'],
  ['version: 1\ntests: []', ':2: "tests" is empty'],
  ['version: 1\ntests:\n- name: a\n  steps: []', ':4: "steps" is empty'],
  [withStep('call: a').replace('command', 'comand'), ':2: Unknown key "comand"'],
  [withStep('call: a').replace(/server.*\n/, ''), 'There is no server'],
  [withStep('call: a', 'expct: { a: 1 }'), ':7: Unknown key "expct". The keys here: call, read'],
  [withStep('call: a', 'read: b'), ':6: A step has exactly one of'],
  [withStep('read: a', 'args: { a: 1 }'), ':7: "read" takes no "args"'],
  [withStep('list: tool'), ':6: "list" must be tools or'],
  [withStep('call: a', 'expect: {}'), ':7: "expect" is empty'],
  [withStep('call: a', 'expect:'), ':7: "expect" has no value'],
  [withStep('call: a', 'within: 500'), ':7: "within" must be a time with its unit'],
  [withStep('call: a', 'args: { zip: 01234 }'), ':7: 01234 is not a JSON number'],
  [withStep('call: a', 'args: { id: ${id} }'), 'put a variable in quotes'],
  [withStep('call: a', 'args: { id: "${id}" }', 'save: { id: id }'), ':7: ${id} is not set'],
  [withStep('call: a', 'save: { my-id: id }'), ':7: "my-id" is no name for a variable'],
  [withStep('call: a', 'save: { id: { path: a, pattern: "(" } }'), ':7: The pattern cannot be used'],
  [withStep('call: a', 'args: &a { b: *a }'), 'nested too deeply'],
  [`${withExpect('a: 1')}      a: 2\n`, ':9: Map keys must be unique'],
  [withExpect('a[?@.id == ${id}]: 1'), ':8: ${id} is not set'],
  [withExpect('a[?@.id = 1]: 1'), ':8: a[?@.id = 1] is not a path'],
  [withExpect('a: { minItem: 1 }'), ':8: Unknown schema keyword "minItem"'],
  [withExpect('a: { id: 1 }'), 'to equal an object, write { const'],
  [withExpect('a: { type: text }'), 'to equal an object, write { const'],
  [withExpect('a: {}'), 'passes any value'],
  [withExpect('a: { title: milk, description: oat }'), 'passes any value'],
  [withExpect('a: { contains: { title: milk } }'), 'passes any value'],
  [withExpect('a: { anyOf: [{ const: 1 }, true] }'), 'takes a schema'],
  [withExpect('a: { properties: { done: true } }'), 'write { const: true }'],
  [withExpect('a: { type: array, minLength: 1 }'), 'cannot fail'],
  [withExpect('a: { format: uid }'), 'unknown format "uid"'],
  [withExpect('a: { format: password }'), 'Any string has this format'],
  [withExpect('a: { then: { const: 1 } }'), '"then" without "if"'],
  [withExpect('a: { minItems: many }'), 'minItems value must be'],
])('a mistake is refused with its line (%#)', (text, message) => expect(() => plan(text)).toThrow(message));
