import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withChanges } from '../../src-main/platform/storage/json-changes';
import { parseCommented } from '../../src-shared/json/commented';

const KEYS = ['a', 'b', 'c', 'd"'];
const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', '\n  ', ' /* note, */ ', ' // note }\n');
const objectOf = (value: fc.Arbitrary<string>) =>
  fc
    .tuple(
      fc.shuffledSubarray(KEYS),
      fc.array(fc.tuple(gap, value, gap), { minLength: 4 }),
      fc.boolean(),
      gap,
    )
    .map(([keys, parts, hasLastComma, end]) => {
      const members = keys.map(
        (key, at) => `${parts[at][0]}${JSON.stringify(key)}: ${parts[at][1]}${parts[at][2]}`,
      );
      return `{${members.join(',')}${hasLastComma && keys.length > 0 ? ',' : ''}${end}}`;
    });
const key = fc.constantFrom(...KEYS);
const change = fc.oneof(
  fc.tuple(fc.tuple(key, key), fc.constantFrom(undefined, 2, 'x', [3], { e: null })),
  fc.tuple(fc.tuple(key), fc.constantFrom(undefined, { a: 4 })),
);
const read = (text: string) => JSON.parse(JSON.stringify(parseCommented(text)));

test('many changes give what they give one by one, however the file is written', () => {
  fc.assert(
    fc.property(objectOf(objectOf(fc.constant('1'))), fc.array(change), (text, changes) => {
      const expected = read(text);
      for (const [[outer, inner], value] of changes) {
        if (inner === undefined) expected[outer] = structuredClone(value);
        else if (expected[outer] || value !== undefined) (expected[outer] ??= {})[inner] = value;
      }
      const changed = withChanges(text, changes);
      // An object that a change would make and a later one would empty is not written.
      const filled = (root) =>
        Object.entries(root).filter(([, value]) => JSON.stringify(value ?? {}) !== '{}');
      expect(Object.fromEntries(filled(read(changed)))).toEqual(Object.fromEntries(filled(expected)));
      if (changes.every(([path]) => path.length === 2))
        expect(changed.match(/note/g)).toEqual(text.match(/note/g));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('what is added follows the file’s indentation and line ends, and a removed member takes its line along', () => {
  const text = ['{', '\t"a": 1, // kept', '\t"b": 1.0,', '\t"c": 3', '}'].join('\r\n');
  expect(
    withChanges(text, [
      [['c'], undefined],
      [['d', 'e'], 4],
    ]).split('\r\n'),
  ).toEqual(['{', '\t"a": 1, // kept', '\t"b": 1.0,', '\t"d": {', '\t  "e": 4', '\t}', '}']);
});

test('a list is made, appended to and changed by position', () => {
  const made = withChanges('{}', [[['calls', -1], { n: 1 }]]);
  const changed = withChanges(made, [
    [['calls', 0, 'n'], 2],
    [['calls', -1], { n: 3 }],
  ]);
  expect(changed).toBe(JSON.stringify({ calls: [{ n: 2 }, { n: 3 }] }, undefined, 2));
});

test('a value of another type is not overwritten to make room for a member', () => {
  expect(() => withChanges('{"secrets": "mine"}', [[['secrets', 'a'], 1]])).toThrow(
    '"secrets" is not an object',
  );
});
