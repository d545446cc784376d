import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  escapeVariables,
  fill,
  fillPath,
  fillPattern,
  fillText,
} from '../../../src-main/workflows/test/variables';
import { parseExact, stringifyExact } from '../../../src-shared/json/exact';
import { parsePath } from '../../../src-shared/json/path';
import { select } from '../../../src-shared/json/select';

const values = parseExact('{"n":9007199254740993,"list":[1.0],"empty":""}') as Map<string, any>;
const lookup = (name) => values.get(name);
const awkward = fc
  .array(fc.constantFrom(...'$ { } ${x} " \' \\ ] . * || $& a 😀'.split(' '), ' ', '\n'))
  .map((parts) => parts.join(''));

test.each([
  ['${n}', '9007199254740993'],
  ['${env:list}', '[1.0]'],
  ['#${n} ${list}', '"#9007199254740993 [1.0]"'],
  ['${empty}', '""'],
  ['${empty:-a} ${none:-b c} ${none:-}', '"a b c "'],
  ['$${n} $n', '"${n} $n"'],
])('%s is filled in', (text, json) => expect(stringifyExact(fill(text, lookup))).toBe(json));

test.each([
  ['${none}', 'is not set'],
  ['${a.b}', 'is not a variable'],
  ['a ${n', 'no closing'],
])('%s is refused', (text, message) => expect(() => fill(text, lookup)).toThrow(message));

test('escaped text comes back as it was, and a value is never filled again', () => {
  const property = fc.property(awkward, (text) => {
    expect(fill(escapeVariables(text), lookup)).toBe(text);
    expect(fillText('<${x}>', () => text)).toBe(`<${text}>`);
    expect(new RegExp(`^${fillPattern('${x}', () => text)}$`, 'u').exec(text)?.[0]).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

test('no value changes what a path means', () => {
  const paths = [
    'a[?@.id == ${x}].n',
    'a[?@.id=="${x}"].n',
    "a[?(@.id == '${x}')].n",
    'b.${x}',
    'b[${x}]',
    'b["${x}"]',
  ];
  const property = fc.property(fc.oneof(awkward, fc.nat()), fc.constantFrom(...paths), (id, path) => {
    const json = JSON.stringify({
      a: [
        { id: 'other', n: 1 },
        { id, n: 2 },
      ],
      b: { other: 1, [id]: 2 },
    });
    const filled = fillPath(path, () => parseExact(JSON.stringify(id)));
    expect(select(json, parsePath(filled)).map(({ start, end }) => json.slice(start, end))).toEqual(['2']);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
