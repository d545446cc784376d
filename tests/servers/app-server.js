// A server with MCP Apps. Its argument is a JSON file of `{ NAME: { html, ui } }`, read at each request. Each is a
// tool with the view ui://test/NAME, which exists if it has `html`. A call with `wait` never gets its response.
import { readFileSync } from 'node:fs';
import { initializeAs, NO_RESPONSE, RpcError, serveLines, textResult } from './line-server.js';

const views = () => JSON.parse(readFileSync(process.argv[2], 'utf8'));
const inputSchema = { type: 'object', properties: { city: { type: 'string' }, wait: { type: 'boolean' } } };
const HELPERS = [
  { name: 'count', _meta: { ui: { visibility: ['app'] } } },
  { name: 'private', _meta: { ui: { visibility: ['model'] } } },
  { name: 'wipe', annotations: { destructiveHint: true } },
];
let calls = 0;

serveLines({
  initialize: initializeAs('app-server', { tools: {}, resources: {} }),
  'tools/list': () => ({
    tools: [
      ...Object.keys(views()).map((name) => ({ name, _meta: { ui: { resourceUri: `ui://test/${name}` } } })),
      ...HELPERS,
    ].map((tool) => ({ description: `The tool ${tool.name}.`, inputSchema, ...tool })),
  }),
  'tools/call': ({ name, arguments: args }) => (args?.wait ? NO_RESPONSE : textResult(`${name} ${++calls}`)),
  'resources/list': () => ({ resources: [] }),
  'resources/templates/list': () => ({ resourceTemplates: [] }),
  'resources/read'({ uri }) {
    if (uri === 'notes://today') return { contents: [{ uri, text: 'Roast more.' }] };
    const { html, ui } = views()[uri.replace('ui://test/', '')] ?? {};
    if (!html) throw new RpcError(-32002, 'Resource not found');
    return { contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text: html, _meta: { ui } }] };
  },
});
