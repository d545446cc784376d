const INITIALIZED = {
  protocolVersion: '2025-11-25',
  capabilities: { tools: {} },
  serverInfo: { name: 'srv', version: '1' },
};

/** How far an official TypeScript client gets with a server that has this tool and this result. */
export async function sdkVerdict(Client, { tool, result }): Promise<'list fails' | 'call fails' | 'works'> {
  const results = { initialize: INITIALIZED, 'tools/list': { tools: [tool] }, 'tools/call': result };
  const transport = {
    start: async () => {},
    close: async () => {},
    async send({ id, method }) {
      if (id === undefined) return;
      const line = JSON.stringify({ jsonrpc: '2.0', id, result: results[method] });
      setImmediate(() => transport.onmessage(JSON.parse(line)));
    },
  };
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'legacy' } });
  await client.connect(transport);
  const fails = (request: Promise<unknown>) =>
    request.then(
      () => false,
      () => true,
    );
  if (await fails(client.listTools())) return 'list fails';
  return (await fails(client.callTool({ name: tool.name }))) ? 'call fails' : 'works';
}
