import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePath, PathError } from '../../src-shared/json/path';
import { replaceSpans, select } from '../../src-shared/json/select';
import { formatPath, textAt } from '../../src-shared/json/text';

const RESPONSE = `{"id": 1, "result": {"id": 2, "hits": [
  {"id": 9007199254740993, "text": "it's", "tags": ["a"]},
  {"id": 9007199254740992, "text": "b]", "done": null},
  {"id": 1.0, "text": "c", "text": "d"}]}}`;
const found = (path, text = RESPONSE) =>
  select(text, parsePath(path)).map(({ start, end }) => text.slice(start, end));

test.each([
  ['id', ['1']],
  ['$.result.id', ['2']],
  ['/result/hits/2/id', ['1.0']],
  ['hits[-1].text', ['"d"']],
  ['hits[-4]', []],
  ['$..id', ['1', '2', '9007199254740993', '9007199254740992', '1.0']],
  ['$..*..tags[0]', ['"a"']],
  ['hits[?@.id == 9007199254740993].text', [`"it's"`]],
  ['hits[?(@.id>9007199254740992)].text', [`"it's"`]],
  ['hits[?@.id <= 1].text', ['"d"']],
  ['hits[?@.id == "1"]', []],
  [String.raw`hits[?@.text == 'it\'s' || @.text == "b]"].id`, ['9007199254740993', '9007199254740992']],
  ['hits[?@.done].text', ['"b]"']],
  ['hits[?!@.done && !(@.text > "e")].text', ['"d"']],
  ['hits[?@.done != null].text', [`"it's"`, '"d"']],
  ['hits[?@.tags[?@ == "a"]].text', [`"it's"`]],
  ['hits[?@.text < 5]', []],
])('%s finds the exact text of each value', (path, texts) => expect(found(path)).toEqual(texts));

test.each([
  ['', 'empty'],
  ['a b', 'at " b"'],
  ['a[0]b', 'at "b"'],
  ['a[?@.id = 1]', 'expected ==, !='],
  ['a[?@.id == milk]', 'a quoted string'],
  ['a[?1 == 1]', 'two fixed values'],
  ['a[?true]', 'a comparison'],
  ['a[?@.* == 1]', 'single values'],
  ['a[?@.id == 1', 'at its end'],
  [`a[?${'('.repeat(10_000)}`, 'too deeply'],
])('a mistake in a path is named (%#)', (path, message) => expect(() => parsePath(path)).toThrow(message));

test('replacing what a path names leaves every other byte', () => {
  const text = '{ "a": {"a": 1.0}, "b": [ {"a": 2} ], "c": 1e3 }';
  expect(replaceSpans(text, select(text, parsePath('$..a')), '0')).toBe(
    '{ "a": 0, "b": [ {"a": 0} ], "c": 1e3 }',
  );
});

test('every place in any JSON is found again by its own path', () => {
  const property = fc.property(fc.json({ maxDepth: 3, stringUnit: 'binary' }), (text) => {
    for (const match of select(text, parsePath('$..*'))) {
      expect(select(text, parsePath(formatPath(match.path)))).toEqual([match]);
      expect(text.slice(match.start, match.end)).toBe(textAt(text, match.path));
    }
  });
  fc.assert(property, { seed: 1 });
});

test('a filter keeps the items that Array.filter keeps', () => {
  const value = fc.oneof(fc.string(), fc.integer({ min: -2, max: 2 }), fc.boolean(), fc.constant(null));
  const property = fc.property(fc.array(value), value, (values, wanted) => {
    const text = JSON.stringify([...values, wanted].map((key, at) => ({ key, at })));
    const kept = [...values, wanted].flatMap((key, at) => (key === wanted ? String(at) : []));
    expect(found(`$[?@.key == ${JSON.stringify(wanted)}].at`, text)).toEqual(kept);
  });
  fc.assert(property, { seed: 1 });
});

test('any text is a path or a PathError', () => {
  const pieces = fc.constantFrom(...'$ . .. [ ] [? @ a 0 -1 * == < ! && || ( ) " \' \\'.split(' '), ' ');
  const property = fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
    try {
      return Array.isArray(found(parts.join('')));
    } catch (error) {
      return error instanceof PathError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
