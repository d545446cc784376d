// Tools that go wrong under load, each in its own way.
import { setTimeout as sleep } from 'node:timers/promises';
import { NO_RESPONSE, RpcError, serveLines, textResult, toolHandlers } from './line-server.js';

const readOnly = (run) => ({
  description: `Does what its name says: ${run.name}.`,
  annotations: { readOnlyHint: true },
  inputSchema: { type: 'object', properties: { n: { type: 'integer' }, id: { type: 'string' } } },
  run,
});
let inFlight = 0;
let current;

const tools = {
  async overlap() {
    const seen = ++inFlight;
    await sleep(150);
    inFlight--;
    return textResult(`in flight: ${seen}`);
  },
  flaky({ n }) {
    if (n % 10 === 0) throw new RpcError(-32603, `Pool exhausted after ${n} tries`);
    return n % 4 === 1 ? { ...textResult(`No order ${n}`), isError: true } : textResult('fine');
  },
  stall({ n }) {
    if (n === 2) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600);
    return textResult('fine');
  },
  async shared({ id }) {
    current = id;
    await sleep(5);
    return textResult(`order ${current}`);
  },
  forget: ({ n }) => (n === 3 ? NO_RESPONSE : textResult('fine')),
  hang() {
    console.error('hanging');
    return NO_RESPONSE;
  },
  crash: ({ n }) => (n === 5 ? process.exit(7) : textResult('fine')),
};

serveLines(
  toolHandlers({
    ...Object.fromEntries(Object.entries(tools).map(([name, run]) => [name, readOnly(run)])),
    write: { description: 'Saves.', run: () => textResult('saved') },
  }),
);
