import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { breakingInPrompt, breakingInTool } from '../../src-main/analysis/diff/breaking';
import { deepDifferences } from '../../src-main/analysis/diff/differences';
import { covers, parseRule, readableRules, ruleFor } from '../../src-main/analysis/diff/ignore-rules';
import { counts, Classifier, suggestedRules } from '../../src-main/analysis/diff/classify';
import { sideBySide } from '../../src-main/analysis/diff/side-by-side';
import { withSecrets } from '../../src-main/workflows/replay/recorded-server';
import { sameJson } from '../../src-shared/json/compare';

const json = JSON.stringify;
const SEEDED = { seed: 4, numRuns: 300 };
const subject = { method: 'tools/call', name: 'find' };
const [OLD, NEW] = ['0b7e4a52-9c1d-4f3e-8a60-5d2c7b91e4f8', '6f1c2d93-47ab-4e05-b8d1-93a0c5e7f214'];

describe('an ignore rule', () => {
  const path = ['result', 'items', 2, 'made at'];
  test.each([
    ['$.result.items[2]["made at"]', true],
    ["result.items.2['made at']", true],
    ['items[*]', true],
    ['/result/items/*/made at', true],
    ['$..["made at"]', true],
    ['find:$.result.*', true],
    ['tools/call:$..items', true],
    ['other:$.result', false],
    ['$.result.items[1]', false],
    ['$.result.item', false],
    ['$.result.items[2]["made at"].zone', false],
    ['$.*[2]', false],
  ])('%s covers the path: %s', (rule, covered) =>
    expect(covers(parseRule(rule), subject, path)).toBe(covered),
  );

  test.each(['', '$.', '$.a[', '$.a b', '$["\\x"]'])('%j is refused', (rule) =>
    expect(() => parseRule(rule)).toThrow('is not a path'),
  );

  test('that is made for a path covers it, whatever the name and the keys', () => {
    const paths = fc.array(fc.oneof(fc.string(), fc.constantFrom('*', ':$', '..'), fc.nat(9)), {
      maxLength: 5,
    });
    fc.assert(
      fc.property(fc.string(), paths, fc.boolean(), (name, keys, everyItem) => {
        const about = { method: 'resources/read', name };
        return covers(parseRule(ruleFor(about, keys, everyItem)), about, keys);
      }),
      SEEDED,
    );
  });
});

describe('a generated value', () => {
  test('that is ignored excuses its repeats, but nothing that changed beside them', () => {
    const classifier = new Classifier(readableRules(['find:$.id', 'find:$.count']));
    const counted = (name: string, before: object, after: object) =>
      classifier
        .classify({ ...subject, name }, deepDifferences(json({ result: before }), json({ result: after })))
        .filter(counts)
        .map(({ path }) => path);
    expect(
      counted('find', { id: OLD, count: 1, text: `1 at ${OLD}` }, { id: NEW, count: 2, text: `2 at ${NEW}` }),
    ).toEqual([]);
    expect(
      counted(
        'show',
        { a: `x/${OLD}`, b: `${OLD} ok`, count: 1 },
        { a: `x/${NEW}`, b: `${NEW} bad`, count: 2 },
      ),
    ).toEqual(['$.result.b', '$.result.count']);
  });
});

test('times and random ids are suggested for ignoring, and other numbers are not', () => {
  const response = (id: string, day: number, big: string) =>
    `{"result":{"data":{"rows":[{"at":"2026-01-0${day}T10:00:00Z","ms":176000000000${day}}]},"id":"${id}","cart":"c_${day > 1 ? 'Dn2jKsOn' : 'aMMuXMbn'}","model":"model-v${day}","big":${big},"n":${day}}}`;
  const found = deepDifferences(response(OLD, 1, '9007199254740993'), response(NEW, 2, '9007199254740992'));
  expect(suggestedRules([{ differences: new Classifier([]).classify(subject, found) }]).toSorted()).toEqual([
    'find:$.result.cart',
    'find:$.result.data.rows[*].at',
    'find:$.result.data.rows[*].ms',
    'find:$.result.id',
  ]);
});

test('the side-by-side view lines keys up and changes no value', () => {
  const { before, after } = sideBySide('{"a":1,"b":{"c":2,"d":3}}', '{"b":{"d":3,"c":2},"a":1}', []);
  expect(after).toBe(before);
  fc.assert(
    fc.property(fc.json(), fc.json(), (one, other) => sameJson(sideBySide(one, other, []).after, other)),
    SEEDED,
  );
});

describe('a change to a schema', () => {
  const tool = (field: string, x: object, more = {}) =>
    json({ [field]: { type: 'object', properties: { x }, ...more } });
  const [text, whole] = [{ type: 'string' }, { type: 'integer' }];
  test.each([
    [{ type: 'number' }, whole, 'argument x was number, and is now integer'],
    [{ type: ['string', 'null'] }, text, 'argument x was string or null, and is now string'],
    [{ anyOf: [text, whole] }, text, 'argument x was string or integer, and is now string'],
    [{}, text, 'argument x was any JSON, and is now string'],
    [text, { enum: ['a', 'b'] }, 'argument x was string, and is now enum'],
    [{ enum: ['a', 'b'] }, { enum: ['a'] }, 'argument x no longer takes "b"'],
    [{ ...whole, maximum: 9 }, { ...whole, maximum: 5 }, 'argument x now has maximum 5'],
    [{ items: { type: 'number' } }, { items: whole }, 'argument x[*] was number, and is now integer'],
    [
      { properties: { y: text } },
      { properties: { y: text }, required: ['y'] },
      'argument x.y is now required',
    ],
  ])('from %j to %j breaks callers, and the way back does not', (wide, narrow, message) => {
    expect(breakingInTool(tool('inputSchema', wide), tool('inputSchema', narrow))).toEqual([message]);
    expect(breakingInTool(tool('inputSchema', narrow), tool('inputSchema', wide))).toEqual([]);
    expect(breakingInTool(tool('outputSchema', wide), tool('outputSchema', narrow))).toEqual([]);
    expect(breakingInTool(tool('outputSchema', narrow), tool('outputSchema', wide))).toHaveLength(1);
  });

  test('is found through a reference to itself, once', () => {
    const tree = (label: object) =>
      tool(
        'inputSchema',
        { $ref: '#/$defs/node' },
        { $defs: { node: { properties: { label, next: { $ref: '#/$defs/node' } } } } },
      );
    expect(breakingInTool(tree(text), tree(whole))[0]).toBe(
      'argument x.label was string, and is now integer',
    );
    expect(breakingInTool(tree(text), tree(whole))).toHaveLength(1);
    expect(breakingInTool(tree(text), tree({ ...text, description: 'new' }))).toEqual([]);
  });

  test('of a prompt breaks callers where it requires more', () => {
    const after = {
      arguments: [{ name: 'a', required: true }, { name: 'b', required: true }, { name: 'c' }],
    };
    expect(breakingInPrompt(json({ arguments: [{ name: 'a' }] }), json(after))).toEqual([
      'argument a is now required',
      'new required argument b',
    ]);
  });
});

test('a secret takes the place of its mask, typed with or without what stands around it', () => {
  const server = {
    name: 's',
    url: 'http://localhost/?key=***&v=2',
    headers: { A: 'Bearer ***', B: 'Bearer ***' },
  };
  expect(withSecrets(server, { url: 'k$&', 'headers.A': 't', 'headers.B': 'Bearer t' })).toMatchObject({
    url: 'http://localhost/?key=k$&&v=2',
    headers: { A: 'Bearer t', B: 'Bearer t' },
  });
});
