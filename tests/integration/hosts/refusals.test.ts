import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withTokens } from '../../../src-main/analysis/hosts/tokens';
import { countTokens } from '../../../src-main/analysis/tokens/count';
import { headlineOf, knowsTools, occurrencesIn } from '../../../src-shared/host-summary';
import { LONGEST_COUNTED } from '../../../src-shared/tokens';
import { predicted, toolWith } from '../../support/hosts';

const text = (value: string) => ({ content: [{ type: 'text', text: value }] });
const gives = (value: unknown) => [
  toolWith('get', {}, {}, { outputSchema: { type: 'object', properties: { value } } }),
];
const structured = (value: unknown) => ({ ...text(JSON.stringify({ value })), structuredContent: { value } });
const many = (count: number) => Array.from({ length: count }, (_, n) => toolWith(`t${n}`));
const number = { type: 'number' };

/** By host, the rule that it has to name. No other of these hosts may name any. */
type Named = Record<string, string>;
const each = (rule: string, ...ids: string[]): Named => Object.fromEntries(ids.map((id) => [id, rule]));
const HOSTS =
  'vscode cursor claude-desktop windsurf openai anthropic gemini bedrock typescript-1 typescript-2 python'.split(
    ' ',
  );

test.each<[string, object[], Named, RegExp, object?]>([
  [
    'an array without items',
    [toolWith('tag', { labels: { type: 'array' } })],
    each('array-without-items', 'vscode', 'openai', 'gemini'),
    /Add "items"/,
  ],
  [
    'a result of 300 kB',
    [toolWith('docs')],
    each('result-cut', 'claude-desktop'),
    /paging/,
    text('some words here '.repeat(19_000)),
  ],
  ['true as a property', [toolWith('get', { key: true })], each('boolean-property', 'typescript-1'), /\{\}/],
  [
    'a dot in a name',
    [toolWith('photos.list')],
    each('name-character', 'claude-desktop', 'openai', 'anthropic', 'bedrock'),
    /only letters/,
  ],
  ['a name that starts with a digit', [toolWith('2fa')], each('name-character', 'gemini'), /Start it/],
  [
    'half of an emoji',
    [toolWith('snippet')],
    each('lone-surrogate', 'anthropic', 'python'),
    /toWellFormed/,
    text('ok \ud83d'),
  ],
  [
    'a name of 70 characters',
    [toolWith('a'.repeat(70))],
    { vscode: 'name-cut', ...each('name-too-long', 'cursor', 'claude-desktop', 'openai', 'bedrock') },
    /Shorten it by \d+/,
  ],
  [
    'a name of 57 characters',
    [toolWith('a'.repeat(57))],
    { vscode: 'name-cut', cursor: 'name-too-long' },
    /Shorten it by 1 /,
  ],
  ['150 tools', many(150), each('too-many-tools', 'vscode', 'cursor', 'windsurf', 'openai'), /Merge/],
  ['81 tools', many(81), each('too-many-tools', 'cursor'), /Merge/],
  [
    'null under nullable',
    gives({ ...number, nullable: true }),
    each('output-mismatch', 'python'),
    /"null"\]/,
    structured(null),
  ],
  [
    'an enum of numbers',
    [toolWith('quantile', { level: { ...number, enum: [0.5, 0.9] } })],
    each('enum-of-non-strings', 'gemini'),
    /strings/,
  ],
  [
    'an escaped colon in an output pattern',
    gives({ type: 'string', pattern: '^https\\:' }),
    each('unusable-output-schema', 'typescript-1', 'typescript-2'),
    /u flag/,
  ],
  [
    'brackets in an argument’s name',
    [toolWith('calls', { 'page[size]': number })],
    each('property-key', 'anthropic'),
    /Rename/,
  ],
  [
    'a union at the root',
    [toolWith('find', { id: number }, { anyOf: [{ required: ['id'] }] })],
    { vscode: 'union-removed', ...each('root-union', 'claude-desktop', 'openai', 'anthropic') },
    /under "properties"/,
  ],
  [
    'a Zod 4 tuple in the output',
    gives({ type: 'array', prefixItems: [number, number], items: false }),
    each('output-mismatch', 'typescript-1'),
    /ignores "prefixItems"/,
    structured([1, 2]),
  ],
  [
    'no properties',
    [{ ...toolWith('me'), inputSchema: { type: 'object' } }],
    each('no-properties', 'openai'),
    /"properties": \{\}/,
  ],
  [
    'an empty description',
    [{ ...toolWith('me'), description: '' }],
    each('empty-description', 'bedrock'),
    /Say what/,
  ],
  [
    'an undefined required argument',
    [toolWith('run', {}, { required: ['model'] })],
    each('undefined-required', 'gemini'),
    /Describe it/,
  ],
  ['const', [toolWith('run', { kind: { const: 'a' } })], each('unsupported-keyword', 'gemini'), /"enum"/],
  [
    'an exclusive bound',
    [toolWith('run', { a: { ...number, exclusiveMinimum: 0 } })],
    each('unsupported-keyword', 'gemini'),
    /"minimum"/,
  ],
  [
    'allOf as an object',
    [toolWith('run', { a: { allOf: number } })],
    each('invalid-schema', 'vscode', 'windsurf', 'anthropic'),
    /valid JSON Schema/,
  ],
  [
    'text beside other data',
    [toolWith('get')],
    each('text-not-sent', 'vscode'),
    /both/,
    { ...text('Late: call Ada.'), structuredContent: { id: 1 } },
  ],
])('%s is named with a fix, by the hosts that mind', async (_, tools, named, fix, result) => {
  const found = Object.values(await predicted(tools, result, HOSTS)).flatMap(occurrencesIn);
  expect([...new Set(found.map(({ host, issue }) => `${host.id} ${issue.rule}`))].toSorted()).toEqual(
    Object.entries(named)
      .map((pair) => pair.join(' '))
      .toSorted(),
  );
  for (const { issue } of found)
    expect(issue).toMatchObject({
      fix: expect.stringMatching(fix),
      source: expect.stringMatching(/\w/),
      date: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
    });
});

test('80 plain tools raise nothing, and a host of which little is known does not count as the same', async () => {
  const hosts = Object.values(await predicted([...many(79), toolWith('a'.repeat(40))], structured(1)));
  expect(hosts.flatMap(occurrencesIn)).toEqual([]);
  expect(headlineOf(hosts)).toMatchObject({ title: 'No known loss or change', details: [] });
  expect(hosts.filter((host) => !knowsTools(host)).map(({ id }) => id)).toEqual(
    'cursor claude-desktop windsurf openai anthropic gemini bedrock'.split(' '),
  );
});

test('the headline counts the tool at fault, and not those that go down with it', async () => {
  const hosts = await predicted([toolWith('a.b'), toolWith('c'), toolWith('d'.repeat(58))], undefined, [
    'vscode',
    'bedrock',
  ]);
  expect(headlineOf(Object.values(hosts))).toEqual({
    lost: 1,
    rejected: true,
    title: '1 of 3 tools is lost in some host',
    details: ['1 host loses every tool', '1 more tool is changed'],
  });
  expect(hosts.vscode.tools[0].seen.name).toBe('mcp_srv_a_b');
  expect(hosts.bedrock.tools.map(({ seen }) => seen)).toEqual([null, null, null]);
});

test('no profile throws, whatever a server lists or returns', async () => {
  const keyword = fc.constantFrom(
    ...'type properties items required enum anyOf $ref $schema pattern nullable content'.split(' '),
  );
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(
      keyword,
      fc.oneof(
        { maxDepth: 3 },
        fc.jsonValue({ maxDepth: 1 }),
        fc.constantFrom('object', 'array'),
        tie('schema'),
      ),
      { maxKeys: 4 },
    ),
  }));
  const any = fc.oneof(schema, fc.jsonValue({ maxDepth: 1 }));
  const tool = fc.record(
    { name: fc.string(), description: any, inputSchema: any, outputSchema: any },
    { requiredKeys: ['name'] },
  );
  await fc.assert(
    fc.asyncProperty(tool, fc.record({ content: any, structuredContent: any }), async (listed, result) => {
      for (const { tools } of Object.values(await predicted([listed], result, HOSTS)))
        if (tools[0].status === 'rejected') expect(tools[0].seen).toBeNull();
    }),
    { seed: 15, numRuns: 150, endOnFailure: true },
  );
});

test('tokens are those of o200k_base, and a special token is plain text', async () => {
  const counts = await countTokens([
    ['hello world'],
    ['hello world', 'hello'],
    [],
    ['<|endoftext|>'],
    ['a'.repeat(LONGEST_COUNTED + 1)],
  ]);
  expect(counts).toEqual([2, 3, 0, 7, null]);
});

test('only what a model gets is counted', async () => {
  const plain = {
    name: 'hello',
    description: 'hello world',
    inputSchema: { type: 'object', properties: {} },
  };
  const tools = [{ ...plain, icons: [{ src: `data:,${'x1'.repeat(500)}` }] }];
  const [openai, client] = await withTokens(
    Object.values(await predicted(tools, text('hello world'), ['openai', 'python'])),
  );
  const [schemaTokens] = await countTokens([[JSON.stringify(plain.inputSchema)]]);
  expect([openai.tokens, openai.tools[0].tokens, client.tokens]).toEqual([
    3 + schemaTokens,
    3 + schemaTokens,
    null,
  ]);
  const [vscode] = await withTokens(Object.values(await predicted(tools, text('hello world'), ['vscode'])));
  expect(vscode.results[0].tokens).toBe(2);
});
