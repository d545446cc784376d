import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareWithLock, type Definitions } from '../../src-main/analysis/lock/definitions';
import { lockText, parseLock } from '../../src-main/analysis/lock/lock-file';

const withTools = (tools: Record<string, unknown>): Definitions => ({
  instructions: new Map(),
  tools: new Map(Object.entries(tools).map(([name, tool]) => [name, JSON.stringify(tool)])),
  templates: new Map(),
  prompts: new Map(),
  skills: new Map(),
});

test('any definitions come back from their lock unchanged, and write the same bytes again', () => {
  const tools = fc.dictionary(fc.string({ unit: 'binary' }), fc.jsonValue({ stringUnit: 'binary' }));
  fc.assert(
    fc.property(tools, (items) => {
      const text = lockText(withTools(items));
      expect(compareWithLock(parseLock(text), withTools(items))).toEqual({
        changes: [],
        same: Object.keys(items).length,
        unchecked: [],
        unlocked: ['resources'],
      });
      expect(lockText(parseLock(text))).toBe(text);
    }),
    { seed: 20261229, numRuns: 100 },
  );
});

test('what could hide from a reviewer is written as escapes', () => {
  expect(lockText(withTools({ a: `b\u{e0041}${' '.repeat(40)}c` }))).toContain(
    `"b\\udb40\\udc41${'\\u0020'.repeat(40)}c"`,
  );
});

test('added and removed items are changes, and so is spacing inside a string that holds JSON', () => {
  const lock = withTools({ gone: {}, kept: { default: '{"a":1}' } });
  const { changes } = compareWithLock(
    lock,
    withTools({ kept: { default: '{"a": 1}' }, fresh: { name: 'fresh' } }),
  );
  expect(changes.map(({ name, change }) => `${change} ${name}`)).toEqual([
    'added fresh',
    'removed gone',
    'changed kept',
  ]);
});

const VALID = lockText(withTools({}));

test.each([
  ['{}', 'it has no "format"'],
  [VALID.slice(0, -4), 'line 6'],
  [VALID.replace('"version": 1', '"version": 2'), 'version 2'],
  [VALID.replace('"tools"', '"tool"'), 'unknown field "tool"'],
  [VALID.replace('"tools": {},', ''), '"tools" has to be an object'],
])('a damaged lock is refused with its cause: case %#', (text, cause) => {
  expect(() => parseLock(text)).toThrow(cause);
});
