// A stdio server with as many tools as its argument says. Each takes 7 ms.
// With `detailed` as a second argument, each has a schema of its own, with bounds and descriptions.
import { serveLines, textResult } from '../../tests/servers/line-server.js';

const CALL_MS = 7;

const detailed = (n) => ({
  item: {
    type: 'string',
    pattern: '^[A-Z]{3}-\\d+$',
    description: `An article on shelf ${n}, as printed on its label.`,
  },
  limit: {
    type: 'integer',
    minimum: 1,
    maximum: 50,
    default: 10,
    description: 'How many entries to return.',
  },
  since: { type: 'string', format: 'date', description: 'The first day to include.' },
  states: { type: 'array', items: { type: 'string', enum: ['stocked', 'reserved', 'shipped'] } },
});
const plain = () => ({ item: { type: 'string' }, limit: { type: 'integer' } });
const propertiesOf = process.argv[3] === 'detailed' ? detailed : plain;

const tools = Array.from({ length: Number(process.argv[2]) }, (_, n) => ({
  name: `tool_${n}`,
  description: `Looks up entry ${n} in the warehouse's stock list.`,
  inputSchema: { type: 'object', properties: propertiesOf(n) },
}));
let calls = 0;

serveLines({
  'tools/list': () => ({ tools }),
  'tools/call'() {
    // Timers are not exact enough.
    for (const end = performance.now() + CALL_MS; performance.now() < end;);
    return textResult(`call ${++calls} done`);
  },
});
