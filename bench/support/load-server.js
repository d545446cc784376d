// A stdio server that responds to a whole chunk of requests with one write, so that the client is the limit.
const RESULTS = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'instant', version: '1.0.0' },
  },
  'tools/list': {
    tools: [
      {
        name: 'ok',
        description: 'Says ok.',
        inputSchema: { type: 'object' },
        annotations: { readOnlyHint: true },
      },
    ],
  },
  'tools/call': { content: [{ type: 'text', text: 'ok' }] },
};
const OUTCOMES = new Map(
  Object.entries(RESULTS).map(([method, result]) => [method, `"result":${JSON.stringify(result)}`]),
);
const UNKNOWN = '"error":{"code":-32601,"message":"Method not found"}';

let rest = '';
process.stdin.setEncoding('utf8').on('data', (chunk) => {
  const lines = (rest + chunk).split('\n');
  rest = lines.pop();
  let output = '';
  for (const line of lines) {
    const { id, method } = JSON.parse(line);
    if (id !== undefined)
      output += `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${OUTCOMES.get(method) ?? UNKNOWN}}\n`;
  }
  process.stdout.write(output);
});
