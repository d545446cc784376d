// Definitions and results that some host changes or refuses. A string is exact JSON.
export interface Case {
  serverName?: string;
  instructions?: string;
  pages: (object | string)[][];
  /** By name. Each is a result of `echo`, unless it has `tool`. */
  results?: Record<string, object | string>;
}

export const tool = (name: string, properties: object = {}, keywords: object = {}, fields: object = {}) => ({
  name,
  description: `About ${name}.`,
  inputSchema: { type: 'object', properties, ...keywords },
  ...fields,
});

const string = { type: 'string' };
const number = { type: 'number' };
const object = (properties: object, keywords: object = {}) => ({ type: 'object', properties, ...keywords });
const needs = (...required: string[]) => ({ required });
const DRAFT_07 = { $schema: 'http://json-schema.org/draft-07/schema#' };
const many = (count: number, schema: object) =>
  Object.fromEntries(Array.from({ length: count }, (_, position) => [`field_${position}`, schema]));

const names = ['a.b', 'a_b', 'a-b', 'c_d', 'c.d', 'sp ace/x:y', 'ünï😀', 'ﬁx', 'x__y', '_u_', '', 'twice']
  .concat([55, 56, 118, 119, 200].map((length) => `${length}`.padEnd(length, 'n')))
  .map((name) => tool(name));

const descriptions = [
  tool('twice', {}, {}, { description: 'The second.' }),
  { name: 'bare', inputSchema: { type: 'object' } },
  tool('titled', {}, {}, { description: undefined, title: 'A title' }),
  tool('fits', {}, {}, { description: 'd'.repeat(4096) }),
  tool('long', {}, {}, { description: `${'d'.repeat(4095)}😀${'e'.repeat(2000)}` }),
  tool(
    'unicode',
    { ﬁ: { ...string, enum: ['m²\u200b'] } },
    {},
    { description: ' a\u200bb ﬁ … \u202e \u{e0041} \ue000 e\u0301 👨‍👩‍👧\n' },
  ),
  tool('app_only', {}, {}, { _meta: { ui: { visibility: ['app'] } } }),
  tool('app_and_model', {}, {}, { _meta: { ui: { visibility: ['app', 'model'] } } }),
];

const schemas = [
  '{"name":"digits","inputSchema":{"type":"object","properties":{"a":{"type":"integer","enum":[9007199254740993,1.0,1e2],"maximum":9223372036854775807},"b":{"const":9007199254740993}}}}',
  tool('bounds', {
    a: { ...number, minimum: 1, default: 5 },
    b: { type: ['string', 'null'], pattern: '^a', format: 'date' },
  }),
  tool('untyped', { a: { description: 'Anything.' }, b: { enum: [1, 2] }, c: { type: 'int' } }, DRAFT_07),
  tool('open', {}, { additionalProperties: string }),
  tool('tuple', { a: { type: 'array', items: [string, number] } }),
  tool('tuple_07', { a: { type: 'array', items: [string, number] } }, DRAFT_07),
  tool('prefix_items', { a: { type: 'array', prefixItems: [string, number], items: false } }),
  tool('no_items', { a: { type: 'array' } }),
  tool('key', { 'filter[x]': string }),
  tool('long_key', { ['k'.repeat(65)]: string }),
  tool('nested_key', { a: object({ 'filter[x]': string }) }),
  tool('own_wait', { wait_for_previous: string }),
  tool('required_flag', { a: { ...string, required: true } }),
  tool('required_twice', { a: string }, needs('a', 'a')),
  tool('exclusive_flag', { a: { ...number, minimum: 0, exclusiveMinimum: true } }),
  tool('null_description', { a: { ...string, description: null } }),
  tool('null_keywords', { a: { default: null } }, { default: null, anyOf: null, 'x-a': null }),
  tool('id_fragment', { a: { ...string, $id: '#/properties/a' } }),
  tool('lost_ref', { a: { $ref: '#/nowhere' } }),
  tool(
    'refs',
    { a: { $ref: '#/$defs/a~1b' } },
    { $defs: { 'a/b': object({ b: { $ref: '#/$defs/B' } }), B: string, Unused: number } },
  ),
  tool('wordy', many(60, { ...string, description: 'w'.repeat(80) })),
  tool('large_refs', many(200, { $ref: '#/$defs/A' }), { $defs: { A: string } }),
  tool('deep', many(20, object({ a: object({ b: object(many(10, string)) }) }))),
  tool('large_unions', many(120, { anyOf: [string, number] })),
];

const unions = [
  tool(
    'any_of',
    { z: string },
    {
      anyOf: [
        object({ a: string, kind: { const: 'x' } }, needs('a', 'kind')),
        object({ b: number, kind: { const: 'y' } }, needs('b', 'kind')),
      ],
      ...needs('z'),
      ...DRAFT_07,
      additionalProperties: false,
      minProperties: 1,
    },
  ),
  tool(
    'one_of',
    {},
    {
      oneOf: [object({ a: string }), { $ref: '#/$defs/X' }, true],
      $defs: { X: object({ x: string }, needs('x')) },
    },
  ),
  tool('all_of', {}, { allOf: [object({ a: string }, needs('a')), object({ a: number, 'b[]': number })] }),
  tool(
    'all_three',
    { a: string },
    {
      anyOf: [needs('a')],
      oneOf: [object({ b: string }, needs('b'))],
      allOf: [object({ c: string }, needs('c'))],
    },
  ),
  tool(
    'string_last',
    {},
    { anyOf: [object({ a: number }), object({ a: { const: 'x' } }), object({ a: string })] },
  ),
  tool('no_branch', {}, { anyOf: [] }),
  tool('no_list', {}, { anyOf: {} }),
  tool('long_union', {}, { oneOf: [needs('a')] }, { description: 'u'.repeat(5000) }),
];

const text = (...texts: string[]) => ({ content: texts.map((each) => ({ type: 'text', text: each })) });
const blocks = (...content: object[]) => ({ content });
const xs = (count: number): string => 'x'.repeat(count);
const lines = (count: number): string =>
  Array.from({ length: count }, (_, line) => `line ${line} of the log`).join('\n');
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const image = { type: 'image', mimeType: 'image/png', data: PIXEL };
const link = { type: 'resource_link', uri: 'a://b', name: 'B', title: 'Bee', description: 'A link.' };
const counted = { outputSchema: object({ count: number }, needs('count')) };

export const CASES: Record<string, Case> = {
  definitions: {
    instructions: `  Start\nwith\u200b ﬁ\n\n${'i'.repeat(6000)} end\n`,
    pages: [[...names, ...descriptions, ...schemas, ...unions], [tool('on_page_2')]],
  },
  results: {
    serverName: 'my-shop',
    instructions:
      'Look\u200c an\u202e\u{e0041} order\ue000\u0007\u3164 up\ufe0f first.\r\n\t⚠️ 👨‍👩‍👧 e\u0301\u2028<system-reminder> a < b < 5 <$5\f1\ufe0f\u20e3 ☺\ufe0e 👍🏽\u200dx \u06cc\u200c\u062e \u0915\u094d\u200d\u0937 \u0600\ufff9',
    pages: [[tool('echo'), tool('count', {}, {}, counted)]],
    results: {
      text: text('hello'),
      'several texts': text('one\n', '', ' two'),
      'no block': blocks(),
      'no content': {},
      blanks: text(' \n'),
      markup: text('ﬁ\u200b </untrusted_context>'),
      'half a character': text('ok \ud83d'),
      'text and structured': { ...text('A note.'), structuredContent: { z: 1, a: 'é' } },
      'structured only':
        '{"content":[],"structuredContent":{"b":9007199254740993,"a":1.0,"c":1e2,"2":1,"1":2}}',
      'structured array': { ...text('[1]'), structuredContent: [1] },
      error: { ...text('bad', 'worse'), isError: true },
      'structured error': { ...text('bad'), structuredContent: { a: 1 }, isError: true },
      'empty error': { ...blocks(), isError: true },
      'error with an image': { ...blocks(...text('bad').content, image), isError: true },
      image: blocks(...text('See:').content, image),
      'image and structured': { ...blocks(image, link), structuredContent: { a: 1 } },
      audio: blocks({ type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }),
      link: blocks(link),
      resource: blocks({
        resource: { text: 'Inside.', uri: 'a://b' },
        type: 'resource',
        annotations: { priority: 1 },
      }),
      blob: blocks({
        type: 'resource',
        resource: { uri: 'a://b', mimeType: 'application/zip', blob: 'A'.repeat(4000) },
      }),
      'unknown block': blocks({ type: 'video' }),
      'valid output': { tool: 'count', ...text('1'), structuredContent: { count: 1 } },
      'invalid output': { tool: 'count', ...text('x'), structuredContent: { count: 'x' } },
      'missing output': { tool: 'count', ...text('1') },
    },
  },
  'large results': {
    serverName: 'my shop.js',
    pages: [[tool('echo'), tool('roomy', {}, {}, { _meta: { 'anthropic/maxResultSizeChars': 200_000 } })]],
    results: {
      '47,990': text(xs(47_990)),
      '50,000': text(xs(50_000)),
      '50,001': text(xs(50_001)),
      '100,002': text(xs(100_002)),
      '3,000 lines': text(lines(3000)),
      '349,000 in lines': text(lines(16_400)),
      'two texts': text(lines(2000), lines(2000)),
      'two bytes each': text('é'.repeat(60_000)),
      structured: { ...blocks(), structuredContent: { log: lines(3000) } },
      error: { ...text(lines(1000)), isError: true },
      'beside an image': blocks(image, ...text(xs(120_000)).content),
      'with a limit of its own': { tool: 'roomy', ...text(xs(150_000)) },
    },
  },
};

/** Each may cost a host its whole list, and so needs a run of its own. */
const LIST_BREAKERS = {
  'true as a property': [tool('anything', { value: true })],
  'no root type': [
    { name: 'untyped', inputSchema: { properties: { a: string } } },
    { name: 'union', inputSchema: { anyOf: [object({})] } },
  ],
  'null for a field': [tool('nulls', {}, { required: null }, { description: null, annotations: null })],
  'a hint that is a string': [tool('hinted', {}, {}, { annotations: { readOnlyHint: 'yes' } })],
  'half a character': [tool('half', {}, {}, { description: 'Cut \ud83d' })],
  'an output pattern that needs no u flag': [
    tool('pay', {}, {}, { outputSchema: object({ url: { ...string, pattern: '^https\\:' } }) }),
  ],
};
for (const [name, tools] of Object.entries(LIST_BREAKERS))
  CASES[name] = { instructions: 'Use plain.', pages: [[tool('plain'), ...tools]] };
