import { parseExact, RawJson, stringifyExact } from '@shared/json/exact';
import { compact } from '@shared/json/text';
import { completionsAt } from '@shared/schema/completions';
import { branchLabel, choiceLabel, describeShape } from '@shared/schema/describe';
import { defaultsFor, exampleFor } from '@shared/schema/examples';
import { readSchema } from '@shared/schema/read';
import { childShape, type Shape } from '@shared/schema/shape';
import { blankValue, branchFor, numberFromText, valueForBranch } from '@shared/schema/values';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check } from '../../src-main/analysis/schema/check';
import pydantic from '../servers/forms/pydantic-schemas.json';

const read = (schema: unknown) => readSchema(JSON.stringify(schema));
const summary = (shape: Shape) =>
  Object.fromEntries([...shape.properties].map(([key, slot]) => [key, describeShape(slot())]));
const SEEDED = { seed: 20261225, numRuns: 200 };

describe('pydantic', () => {
  test('optional arguments are plain fields that may be null', () => {
    expect(summary(read(pydantic.optionals))).toEqual({
      city: 'string or null',
      size: 'enum or null',
      limit: 'integer, 1 to 100',
      ratio: 'number or null',
      urgent: 'boolean or null',
      tags: 'array of string or null',
      day: 'string or null, date',
    });
    expect(childShape(read(pydantic.optionals), 'size').choices.map(choiceLabel)).toEqual(['s', 'm']);
  });

  test('models, unions, tuples and dicts keep their structure', () => {
    const shape = read(pydantic.nested);
    expect(summary(shape)).toEqual({
      home: 'object',
      pet: 'object',
      work: 'object or null',
      key: 'integer or string or null',
      point: 'tuple or null',
      stock: 'map of integer',
      sizes: 'array of enum',
      extra: 'any JSON',
    });
    expect(childShape(shape, 'pet').branches.map(branchLabel)).toEqual(['Cat', 'Dog']);
  });

  test('a recursive model unfolds as far as it is followed', () => {
    let node = childShape(read(pydantic.tree), 'root');
    for (let level = 0; level < 50; level++) node = childShape(childShape(node, 'children'), 0);
    expect([...node.properties.keys()]).toEqual(['label', 'children', 'next']);
  });

  test.each(Object.entries(pydantic))('the example for %s is valid', (_, schema) => {
    const text = JSON.stringify(schema);
    expect(check(text, exampleFor(text))).toEqual({ problems: [] });
  });
});

describe('reading a schema', () => {
  const exampleOf = (properties: object) =>
    JSON.parse(exampleFor(JSON.stringify({ type: 'object', properties })));

  test('an example of a union has its tag, even one with a default', () => {
    const animal = (kind: string) => ({
      type: 'object',
      properties: { kind: { const: kind, default: kind }, lives: { type: 'integer' } },
      required: ['lives'],
    });
    const pet = { anyOf: [{ oneOf: [animal('cat'), animal('dog')] }, { type: 'null' }], default: null };
    expect(exampleOf({ pet })).toEqual({ pet: { kind: 'cat', lives: 0 } });
  });

  test('an example string comes from the description or the name', () => {
    const type = 'string';
    expect(
      exampleOf({
        city: { type, description: "A city, e.g. 'Oslo'." },
        senderEmail: { type },
        search_query: { type },
        code: { type, maxLength: 3 },
      }),
    ).toEqual({
      city: 'Oslo',
      senderEmail: 'user@example.com',
      search_query: 'example search query',
      code: 'exa',
    });
  });

  test('an example has the required arguments, or all of them where none is required', () => {
    const properties = {
      name: { type: 'string', examples: ['Ada'] },
      limit: { type: 'integer', default: 10 },
    };
    const example = (required: string[]) =>
      JSON.parse(exampleFor(JSON.stringify({ type: 'object', properties, required })));
    expect(example(['name'])).toEqual({ name: 'Ada' });
    expect(example([])).toEqual({ name: 'Ada', limit: 10 });
  });

  test.each([
    [{ type: ['string', 'null'] }, 'string or null'],
    [{ type: 'string', nullable: true }, 'string or null'],
    [{ enum: ['a', 'b', null] }, 'enum or null'],
    [{ type: 'null' }, 'null'],
    [{ const: 3 }, 'constant'],
    [{ items: [{ type: 'string' }] }, 'tuple'],
    [{ patternProperties: { '^x': { type: 'boolean' } } }, 'map of boolean'],
    [{ allOf: [{ type: 'number' }, { type: 'integer', exclusiveMinimum: 0 }] }, 'integer, > 0'],
    [{ $ref: '#/definitions/a~1b%20c', definitions: { 'a/b c': { type: 'boolean' } } }, 'boolean'],
    [{ $ref: '#flag', $defs: { a: { $anchor: 'flag', type: 'boolean' } } }, 'boolean'],
    [{ $ref: 'other.json#/a' }, 'any JSON'],
    [{ $ref: '#' }, 'any JSON'],
    [{ anyOf: [{ $ref: '#' }, { type: 'null' }] }, 'any JSON or null'],
  ])('%j is %s', (schema, expected) => {
    expect(describeShape(read(schema))).toBe(expected);
  });

  test('allOf merges properties and what is required of them', () => {
    const shape = read({
      allOf: [
        { properties: { a: { type: 'integer' } }, required: ['a'] },
        { properties: { a: { minimum: 1 }, b: { type: 'string' } }, required: ['c'] },
      ],
    });
    expect(summary(shape)).toEqual({ a: 'integer, ≥ 1', b: 'string', c: 'any JSON' });
    expect([...shape.required]).toEqual(['a', 'c']);
  });

  test('titled choices are one list, in either spelling', () => {
    const titled = read({
      oneOf: [
        { const: 'r', title: 'Red' },
        { const: 'g', title: 'Green' },
      ],
    });
    const named = read({ enum: ['r', 'g'], enumNames: ['Red', 'Green'] });
    for (const shape of [titled, named])
      expect(shape.choices.map(choiceLabel)).toEqual(['Red (r)', 'Green (g)']);
  });

  test('choices that look alike get different labels, and keep their digits', () => {
    const { choices } = readSchema('{"enum":["1",1,1.0,"true",true,"",9007199254740993]}');
    expect(choices.map(choiceLabel)).toEqual(['"1"', '1', '1.0', '"true"', 'true', '""', '9007199254740993']);
  });

  test('properties keep their order, whatever their names', () => {
    const shape = readSchema('{"properties":{"b":{},"2":{},"__proto__":{},"1":{}}}');
    expect([...shape.properties.keys()]).toEqual(['b', '2', '__proto__', '1']);
  });

  test('a union that doubles at each of 60 levels falls back to JSON', () => {
    const $defs = Object.fromEntries(
      Array.from({ length: 60 }, (_, n) => [
        n,
        { anyOf: [{ $ref: `#/$defs/${n + 1}` }, { $ref: `#/$defs/${n + 1}` }] },
      ]),
    );
    expect(read({ $ref: '#/$defs/0', $defs }).kind).toBe('any');
  });

  test('an object that requires itself many times over gets a bounded example', () => {
    const keys = [...'abcdefghijklmnopqrst'];
    const schema = {
      properties: Object.fromEntries(keys.map((key) => [key, { $ref: '#' }])),
      required: keys,
    };
    expect(compact(exampleFor(JSON.stringify(schema))).length).toBeLessThan(20_000);
  });

  test('keywords with any values at all never throw', () => {
    const keyword = fc.constantFrom(
      ...'type properties items prefixItems required enum const anyOf oneOf allOf $ref default additionalProperties minItems minLength maxLength multipleOf examples a'.split(
        ' ',
      ),
    );
    const { junk } = fc.letrec((tie) => ({
      junk: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(
          'object',
          'array',
          'string',
          'integer',
          '#',
          '#/properties/a',
          '#/%',
          'a',
          -1,
          0,
          0.5,
          1e9,
          null,
          true,
          false,
        ),
        fc.array(tie('junk'), { maxLength: 3 }),
        fc.dictionary(keyword, tie('junk'), { maxKeys: 5 }),
      ),
    }));
    fc.assert(
      fc.property(junk, (schema) => {
        const text = JSON.stringify(schema);
        expect(describeShape(readSchema(text))).not.toBe('');
        for (const json of [
          exampleFor(text),
          defaultsFor(text),
          stringifyExact(blankValue(readSchema(text))),
        ])
          expect(() => JSON.parse(json)).not.toThrow();
      }),
      { ...SEEDED, numRuns: 2000 },
    );
  });
});

describe('values', () => {
  test('any typed text is shown as typed and is valid JSON on the wire', () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'-+0123.eE,x') }), (typed) => {
        const value = parseExact(stringifyExact(numberFromText(typed)));
        expect(value instanceof RawJson ? value.text : value).toBe(typed);
      }),
      SEEDED,
    );
    for (const text of ['-3.05', '2.0', '9007199254740993', '1E+2'])
      expect(stringifyExact(numberFromText(text))).toBe(text);
  });

  test("a switch of branch keeps that branch's keys only", () => {
    const pet = childShape(read(pydantic.nested), 'pet');
    const dog = valueForBranch(pet.branches[1]!, parseExact('{"kind":"cat","lives":3}'));
    expect(stringifyExact(dog)).toBe('{"kind":"dog"}');
    expect(branchFor(pet, dog)).toBe(1);
  });

  test('an elicitation’s defaults keep their digits and false, and leave out null, which it cannot hold', () => {
    const schema = '{"properties":{"a":{"default":1.0},"b":{},"c":{"default":false},"d":{"default":null}}}';
    expect(compact(defaultsFor(schema))).toBe('{"a":1.0,"c":false}');
  });

  test('examples satisfy generated schemas', () => {
    const { schema } = fc.letrec<{ schema: object }>((tie) => ({
      schema: fc.oneof(
        { maxDepth: 3 },
        fc.record({
          type: fc.constant('string'),
          minLength: fc.nat(9),
          maxLength: fc.integer({ min: 9, max: 20 }),
        }),
        fc
          .constantFrom('date', 'date-time', 'time', 'email', 'uri', 'uuid')
          .map((format) => ({ type: 'string', format })),
        fc
          .integer({ min: -50, max: 50 })
          .map((n) => ({ type: 'integer', exclusiveMinimum: n, maximum: n + 5, multipleOf: 5 })),
        fc
          .integer({ min: -5, max: 5 })
          .map((n) => ({ type: 'number', exclusiveMinimum: n, exclusiveMaximum: n + 1 })),
        fc.record({ enum: fc.uniqueArray(fc.string(), { minLength: 1 }) }),
        fc.record({ type: fc.constant('array'), items: tie('schema'), minItems: fc.nat(2) }),
        fc.record({ anyOf: fc.array(tie('schema'), { minLength: 1, maxLength: 3 }) }),
        fc
          .dictionary(fc.constantFrom('a', 'b', 'c/d'), tie('schema'))
          .map((properties) => ({ type: 'object', properties, required: Object.keys(properties) })),
      ),
    }));
    fc.assert(
      fc.property(schema, (generated) => {
        const text = JSON.stringify(generated);
        expect(check(text, exampleFor(text))).toEqual({ problems: [] });
      }),
      SEEDED,
    );
  });
});

describe('completion', () => {
  const complete = (marked: string) => {
    const text = marked.replace('|', '');
    const { start, end, items } = completionsAt(read(pydantic.nested), text, marked.indexOf('|'));
    return items.map((item) => text.slice(0, start) + item.text + text.slice(end));
  };

  test('it offers the keys of a nested object', () => {
    expect(complete('{"home":{"s|"}}')).toEqual(['{"home":{"street": }}', '{"home":{"zip": }}']);
  });

  test('it offers the values of every branch', () => {
    expect(complete('{"pet":{"kind":|}}')).toEqual(['{"pet":{"kind":"cat"}}', '{"pet":{"kind":"dog"}}']);
    expect(complete('{"sizes":["|"]}')).toEqual(['{"sizes":["s"]}', '{"sizes":["m"]}']);
  });
});
