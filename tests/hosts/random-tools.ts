import fc from 'fast-check';
import { tool } from './cases';

const key = fc.constantFrom(
  'id',
  'name',
  'type',
  'items',
  'description',
  'a.b',
  'max-size',
  'enum',
  '2',
  'tags',
  'q',
);
const prose = fc.oneof(
  fc.lorem({ maxCount: 6 }),
  fc.lorem({ maxCount: 120, size: 'max' }),
  fc.constantFrom('', 'm² … é', '"a"\n\\'),
);
const literal = fc.constantFrom<unknown>('a', 'b', 0, 1.5, true, null, { type: ['a', 'null'] });
const ref = fc.constantFrom('#/$defs/A', '#/$defs/B', '#/definitions/C', '#/$defs/A/properties/id', '#');
const mapOf = (value: fc.Arbitrary<unknown>, maxKeys: number) =>
  fc.dictionary(key, value, { maxKeys, noNullPrototype: true });

/** Each keyword is there with about that chance. */
function some(chance: number, keywords: Record<string, fc.Arbitrary<unknown>>): fc.Arbitrary<object> {
  const sometimes = (value: fc.Arbitrary<unknown>) =>
    fc.oneof(
      { arbitrary: value, weight: chance * 100 },
      { arbitrary: fc.constant(undefined), weight: 100 - chance * 100 },
    );
  return fc.record(
    Object.fromEntries(Object.entries(keywords).map(([name, value]) => [name, sometimes(value)])),
  );
}

const merged = (...parts: fc.Arbitrary<object>[]): fc.Arbitrary<object> =>
  fc
    .tuple(...parts)
    .map((values) => Object.assign({}, ...values.map((value) => JSON.parse(JSON.stringify(value)))));
const typed = (...types: unknown[]) => some(0.9, { type: fc.constantFrom(...types) });
const count = fc.nat(9);
const required = fc.uniqueArray(key, { maxLength: 3 });

const notes = merged(
  some(0.5, { description: prose }),
  some(0.1, {
    title: key,
    default: literal,
    examples: fc.array(literal, { maxLength: 2 }),
    nullable: fc.boolean(),
    'x-order': count,
  }),
);
const leaf = fc.oneof(
  merged(
    typed('string', ['string', 'null']),
    some(0.25, {
      format: fc.constantFrom('date', 'uri'),
      pattern: fc.constant('^a+$'),
      minLength: count,
      maxLength: count,
    }),
  ),
  merged(
    typed('number', 'integer', ['null', 'integer'], ['string', 'number', 'null']),
    some(0.25, { minimum: count, exclusiveMaximum: count, multipleOf: fc.constant(0.5) }),
  ),
  merged(
    some(0.5, {
      type: fc.constantFrom('string', 'boolean', 'null', ['string']),
      enum: fc.array(literal, { maxLength: 3 }),
      const: literal,
    }),
  ),
  fc.record({ $ref: ref }),
);
const mistake = fc.constantFrom<object>(
  { type: 'int' },
  { required: true },
  { items: [{}] },
  { minItems: -1 },
  { examples: 'a' },
  { anyOf: [] },
  { enum: 'a' },
  { properties: { a: 'string' } },
);

const unions = (branch: fc.Arbitrary<unknown>, chance: number) => {
  const branches = fc.array(branch, { minLength: 1, maxLength: 3 });
  return some(chance, { anyOf: branches, oneOf: branches, allOf: branches });
};

function schemaOf(depth: number): fc.Arbitrary<object> {
  if (depth === 0) return merged(leaf, notes);
  const inner = schemaOf(depth - 1);
  const child = fc.oneof({ arbitrary: inner, weight: 15 }, { arbitrary: fc.boolean(), weight: 1 });
  const shape = fc.oneof(
    { weight: 40, arbitrary: leaf },
    {
      weight: 30,
      arbitrary: merged(
        typed('object', ['object', 'null']),
        some(0.9, { properties: mapOf(child, 5) }),
        some(0.3, { required, additionalProperties: fc.oneof(child, fc.boolean()) }),
        some(0.05, { patternProperties: mapOf(inner, 1), not: inner }),
      ),
    },
    {
      weight: 15,
      arbitrary: merged(
        typed('array', ['array', 'null']),
        some(0.8, { items: child }),
        some(0.15, {
          prefixItems: fc.array(inner, { minLength: 1, maxLength: 2 }),
          minItems: count,
          maxItems: count,
          uniqueItems: fc.boolean(),
        }),
      ),
    },
    { weight: 12, arbitrary: unions(child, 0.4) },
    { weight: 1, arbitrary: mistake },
  );
  return merged(shape, notes);
}

const branch = fc.oneof(
  merged(typed('object'), some(0.7, { properties: mapOf(schemaOf(1), 3), required })),
  fc.record({ $ref: ref }),
);
/** Branches that describe the same arguments, for a host that merges them. */
const overlapping = some(0.8, { properties: some(0.7, { id: schemaOf(0), q: schemaOf(1) }), required });
const keywords = merged(
  some(0.4, {
    required,
    additionalProperties: fc.oneof(fc.boolean(), schemaOf(0)),
    $schema: fc.constantFrom(
      'http://json-schema.org/draft-07/schema#',
      'https://json-schema.org/draft/2020-12/schema',
    ),
    $defs: fc.record({ A: schemaOf(2), B: schemaOf(2) }),
    definitions: fc.record({ C: schemaOf(1) }),
  }),
  unions(branch, 0.1),
  some(0.1, { anyOf: fc.array(overlapping, { minLength: 2, maxLength: 4 }) }),
  notes,
);

/** None of them costs a host its whole list, which would leave nothing to compare. */
export function randomTools(seed: number, numRuns: number): object[] {
  const name = fc.string({ unit: fc.constantFrom(...'abcXY09_-./ é'), maxLength: 70, size: 'max' });
  const properties = fc.oneof(
    { weight: 3, arbitrary: mapOf(schemaOf(2), 4) },
    {
      weight: 1,
      arbitrary: fc.dictionary(fc.lorem({ maxCount: 1 }), schemaOf(4), {
        minKeys: 12,
        maxKeys: 30,
        noNullPrototype: true,
      }),
    },
  );
  return fc
    .sample(fc.tuple(name, properties, keywords), { seed, numRuns, unbiased: true })
    .map(([suffix, own, others], position) => tool(`t${position}_${suffix}`, own, others));
}
