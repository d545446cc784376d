import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CLI } from '../support/paths.js';

const WARM_UP = 2000;
const CALLS = 10_000;
// The least that a server can do, so that it hides nothing of the tap's cost.
const SERVER = `
  require('node:readline').createInterface(process.stdin).on('line', (line) => {
    const { id, params } = JSON.parse(line);
    process.stdout.write(JSON.stringify({ jsonrpc: '2.0', id, result: params.arguments }) + '\\n');
  });`;
const RELAY = `
  const server = require('node:child_process').spawn(process.execPath, ['-e', process.argv[1]]);
  process.stdin.pipe(server.stdin);
  server.stdout.pipe(process.stdout);`;

export const title = 'One round trip through a stdio tap';

/** Calls a tool again and again, each time after the last response, and gives the median and the mean in µs. */
async function roundTrips(args) {
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const responses = createInterface(child.stdout)[Symbol.asyncIterator]();
  const params = { name: 'echo', arguments: { message: 'x'.repeat(200) } };
  const times = [];
  for (let id = 0; id < WARM_UP + CALLS; id++) {
    const line = `${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params })}\n`;
    const start = performance.now();
    child.stdin.write(line);
    const { value } = await responses.next();
    if (id >= WARM_UP) times.push((performance.now() - start) * 1000);
    const response = JSON.parse(value);
    if (response.id !== id || !response.result) throw new Error(`Call ${id} got ${value}`);
  }
  child.stdin.end();
  await once(child, 'close');
  const mean = times.reduce((sum, time) => sum + time) / CALLS;
  return { median: times.toSorted((a, b) => a - b)[CALLS / 2], mean };
}

export const trials = {
  async wirelens({ folder }) {
    const file = join(folder, 'tap.wirelens');
    const figures = await roundTrips([CLI, 'tap', '--record', file, '--', process.execPath, '-e', SERVER]);
    const frames = readFileSync(file, 'utf8').match(/"type":"frame"/g).length;
    if (frames !== 2 * (WARM_UP + CALLS)) throw new Error(`The recording has ${frames} frames.`);
    return figures;
  },
  relay: () => roundTrips(['-e', RELAY, SERVER]),
};

export const rows = ({ wirelens, relay }) =>
  ['median', 'mean'].map((figure) => ({
    label: `Round trip, ${figure}`,
    value: wirelens[figure],
    unit: 'µs',
    baseline: relay[figure],
    against: 'a bare pipe relay',
    atMost: 2,
  }));
