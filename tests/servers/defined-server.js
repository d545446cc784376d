// Its definitions come from the environment as JSON text: TOOLS, and INSTRUCTIONS. Without TOOLS the list fails.
import { createInterface } from 'node:readline';

const { TOOLS, INSTRUCTIONS = '"Look an order up first."' } = process.env;
const RESULTS = {
  initialize: `{"protocolVersion":"2025-11-25","capabilities":{"tools":{},"resources":{}},"serverInfo":{"name":"orders","version":"1"},"instructions":${INSTRUCTIONS}}`,
  ping: '{}',
  'tools/list': TOOLS && `{"tools":${TOOLS}}`,
  'resources/list': '{"resources":[{"uri":"orders://open","name":"open"}]}',
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  if (id === undefined) return;
  const outcome = RESULTS[method]
    ? `"result":${RESULTS[method]}`
    : '"error":{"code":-32601,"message":"No such method"}';
  console.log(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${outcome}}`);
});
