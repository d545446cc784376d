import { copyFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readExactYaml } from '../../../src-main/platform/exact-yaml';
import { SecretNames } from '../../../src-main/workflows/test/making/secret-names';
import { addAssertion, appendTest } from '../../../src-main/workflows/test/making/write';
import { blockLines } from '../../../src-main/workflows/test/making/yaml-text';
import { parseExact, stringifyExact } from '../../../src-shared/json/exact';
import { homePath } from '../../../src-main/platform/home';
import { testFolderOf } from '../../../src-main/workflows/test/saved-folder';
import { addToStep } from '../../../src-main/workflows/test/step-links';
import { tempFile } from '../../support/temp';
import { parseTestFile } from '../../../src-main/workflows/test/test-file';

const made: any = {
  name: 'new',
  steps: [parseExact('{"call":"b"}')],
  notes: ['Look\nhere'],
  secrets: new SecretNames(),
};
const assertion = { path: 'hits[0].n', expected: parseExact('9007199254740993') };
const FILE = `# Notes
version: 1
tests:
-   name: one   # first
    steps:
    - call: a
      expect:
          x:   1.0  # exact
          text: |
            two
            lines

    # between
    - { call: a }
    - call: a # bare

# the end
vars: { a: 1 }
`;

test.each([
  ['as it is', (text) => text],
  ['with CRLF and a byte order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('an edit adds its lines and keeps every other byte of a file %s', (_, saved) => {
  const edited = (step, added = assertion) => addAssertion(saved(FILE), { test: 0, step }, added);
  const withChange = (from, to) => saved(FILE.replace(from, to));
  expect(edited(0)).toBe(withChange('lines\n', 'lines\n          hits[0].n: 9007199254740993\n'));
  expect(edited(1)).toBe(withChange('a }', "a, expect: { 'hits[0].n': 9007199254740993 } }"));
  expect(edited(2)).toBe(withChange('bare\n', 'bare\n      expect:\n        hits[0].n: 9007199254740993\n'));
  expect(edited(0, { path: 'x', expected: 'true' })).toBe(withChange('x:   1.0', "x: 'true'"));
  expect(appendTest(saved(FILE), made)).toBe(
    withChange('bare\n', 'bare\n\n# Look\\nhere\n- name: new\n  steps:\n    - call: b\n'),
  );
});

test('a test is added to an empty list, to JSON, and to a file with no last line break', () => {
  const added = '  # Look\\nhere\n  - name: new\n    steps:\n      - call: b';
  expect(appendTest('tests: [] # none yet\n', made)).toBe(`tests: # none yet\n${added}\n`);
  expect(appendTest('{"tests": [1]}', made)).toBe('{"tests": [1, { name: new, steps: [{ call: b }] }]}');
  expect(appendTest('tests:\n  - 1', made)).toBe(`tests:\n  - 1\n\n${added}`);
});

test('an edit that an anchor would carry to another step is refused', () => {
  const text = 'tests:\n  - steps:\n      - &one\n        call: a\n      - *one\n';
  for (const step of [0, 1, 2])
    expect(() => addAssertion(text, { test: 0, step }, assertion)).toThrow('Nothing can be added');
});

test('any JSON is written as YAML that reads back the same', () => {
  const tricky = fc.constantFrom(
    ...'null|No|1e3|.5|.inf|0x1F|~|<<|a: b|a #b|- a|${x}|a,b|a:|...|*a| a|'.split('|'),
  );
  const text = fc.oneof(tricky, fc.string(), fc.string({ unit: 'binary' }));
  const value = fc.anything({
    key: text,
    values: [text, fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }), fc.boolean()],
    maxDepth: 3,
  });
  const property = fc.property(text, value, (key, item) => {
    const json = JSON.stringify({ [key]: item });
    expect(stringifyExact(readExactYaml(blockLines(parseExact(json)).join('\n')).value)).toBe(json);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

describe('a call’s step is found again after the file was edited', () => {
  const fileWith = (...steps: string[]) =>
    `version: 1\ntests:\n  - name: t\n    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`;
  async function assertIn(before: string, step: number, now: string) {
    const file = tempFile('a.wirelens.yaml');
    writeFileSync(file, now);
    const [first] = parseTestFile(before, file).tests;
    return addToStep({ file, test: first, step: first.steps[step] }, { path: 'a', expected: 'b' });
  }

  test('where it has moved', async () => {
    expect(await assertIn(fileWith('call: x'), 0, fileWith('call: new', 'call: x'))).toBe(8);
  });

  test('among steps that send the same, only while none has come or gone', async () => {
    const twice = fileWith('call: x', 'call: x');
    expect(await assertIn(twice, 1, `# note\n${twice}`)).toBe(9);
    await expect(assertIn(twice, 1, fileWith('call: x'))).rejects.toThrow('has changed');
    await expect(assertIn(twice, 1, fileWith('call: new', 'call: x', 'call: x'))).rejects.toThrow(
      'has changed',
    );
  });

  test('and an assertion with a variable is not replaced', async () => {
    const text = fileWith("{ call: x, expect: { a: '${id}' } }");
    await expect(assertIn(text, 0, text)).rejects.toThrow('Line 5 already asserts');
  });
});

test('a version 1 file of folders is read', async () => {
  copyFileSync('tests/samples/test-folders-v1.json', homePath('test-folders.json'));
  expect(await testFolderOf('orders')).toBe('/srv/orders/tests');
  expect(await testFolderOf('other', { name: 'other', command: 'node', cwd: '/srv/other' })).toBe(
    resolve('/srv/other/tests'),
  );
});
