// Tools with every shape of schema that the form handles. Each responds with the exact text of its arguments.
// pydantic-schemas.json is what the Python SDK (mcp 1.28, pydantic 2.14) lists for three tools of ours.
import { readFileSync } from 'node:fs';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { request, serveLines, textResult, toolHandlers } from '../line-server.js';

const object = (properties, required = []) => ({ type: 'object', properties, required });
const levels = Array.from({ length: 40 }, (_, level) => {
  const next = { $ref: `#/$defs/d${level + 1}` };
  return [`d${level}`, { anyOf: [next, next] }];
});

const schemas = {
  ...JSON.parse(readFileSync(new URL('pydantic-schemas.json', import.meta.url), 'utf8')),
  lookup: {
    type: 'object',
    oneOf: [
      object({ by: { const: 'id' }, id: { type: 'integer' } }, ['by', 'id']),
      object({ by: { const: 'name' }, name: { type: 'string' } }, ['by', 'name']),
    ],
  },
  hostile: {
    ...object({
      word: { type: 'string', pattern: '^(a+)+$', description: '<img src=x onerror=alert(1)>' },
      wide: { $ref: '#/$defs/d0' },
      loop: { $ref: '#/properties/loop2' },
      loop2: { allOf: [{ $ref: '#/properties/loop' }] },
      ...Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`p${n}`, { type: 'string' }])),
    }),
    $defs: { ...Object.fromEntries(levels), d40: { type: 'string' } },
  },
};

function echo(_, { line }) {
  const { offset, length } = findNodeAtLocation(parseTree(line), ['params', 'arguments']);
  return textResult(`sent ${line.slice(offset, offset + length)}`);
}

/** Sends the client any input request, however ill-formed, and returns its response. */
const ask = {
  inputSchema: object({ method: { type: 'string' }, params: {} }),
  run: async ({ method, params }) => textResult(JSON.stringify(await request(method, params))),
};

const tools = Object.entries(schemas).map(([name, inputSchema]) => [name, { inputSchema, run: echo }]);
serveLines(toolHandlers({ ...Object.fromEntries(tools), ask }));
