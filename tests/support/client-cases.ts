// A tool and its result, for each thing that one of the official clients may refuse.
const OBJECT = { type: 'object', properties: {} };
const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
const text = (value: string) => ({ content: [{ type: 'text', text: value }] });
const defined = (more: object) => ({ tool: { name: 'a', inputSchema: OBJECT, ...more }, result: text('1') });
const responds = (result: object) => ({ ...defined({}), result });
const gives = (schema: unknown, value: unknown, root = {}, more = {}) => ({
  ...defined({ outputSchema: { type: 'object', properties: { value: schema }, ...root } }),
  result: { ...text('1'), structuredContent: value === undefined ? undefined : { value }, ...more },
});
const pair = [{ type: 'number' }, { type: 'number' }];

export const CLIENT_CASES: Record<string, { tool: object; result: object }> = {
  'a plain tool': defined({}),
  'a name with a space': defined({ name: 'a b' }),
  'a null description': defined({ description: null }),
  'no input schema': defined({ inputSchema: undefined }),
  'no root type': defined({ inputSchema: { properties: {} } }),
  'true as an argument': defined({ inputSchema: { type: 'object', properties: { key: true } } }),
  'required as a boolean': defined({ inputSchema: { ...OBJECT, required: true } }),
  'a hint as a string': defined({ annotations: { readOnlyHint: 'yes' } }),
  'a lone surrogate in a description': defined({ description: '\ud83d' }),
  'a null outputSchema': defined({ outputSchema: null }),
  'an array as the output': {
    ...defined({ outputSchema: { type: 'array' } }),
    result: { ...text('1'), structuredContent: {} },
  },
  'true as an output': gives(true, 1),
  'a result that fits': gives({ type: 'number' }, 1),
  'a result that does not fit': gives({ type: 'number' }, 'one'),
  'an error that does not fit': gives({ type: 'number' }, 'one', {}, { isError: true }),
  'no structuredContent': gives({ type: 'number' }, undefined),
  'an error without structuredContent': gives({ type: 'number' }, undefined, {}, { isError: true }),
  'null under nullable': gives({ type: 'number', nullable: true }, null),
  'nullable without a type': gives({ nullable: true }, 1),
  'a Zod 4 tuple': gives({ type: 'array', prefixItems: pair, items: false }, [1, 2]),
  'a wrong item under prefixItems': gives({ type: 'array', prefixItems: pair }, [1, 'two']),
  'a draft-07 tuple': gives({ type: 'array', items: pair }, [1, 2], { $schema: DRAFT_07 }),
  'a draft-07 tuple with no $schema': gives({ type: 'array', items: pair }, [1, 2]),
  'a wrong format': gives({ type: 'string', format: 'date' }, 'today'),
  'a wrong format in draft-07': gives({ type: 'string', format: 'date' }, 'today', { $schema: DRAFT_07 }),
  'an escaped colon in a pattern': gives({ type: 'string', pattern: '^https\\:' }, 'https://a'),
  'an empty enum': gives({ enum: [] }, 1),
  'a reference to nothing': gives({ $ref: '#/$defs/Gone' }, 1),
  'an unknown type': gives({ type: 'int' }, 1),
  'an unknown dialect': gives({ type: 'number' }, 1, { $schema: 'https://example.com/schema' }),
  'a lone surrogate in a result': responds(text('ok \ud83d')),
  'structuredContent alone': responds({ content: [], structuredContent: { a: 1 } }),
  'no content': responds({}),
  'a text block without text': responds({ content: [{ type: 'text' }] }),
  'a block of an unknown type': responds({ content: [{ type: 'json', json: {} }] }),
};
