import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { INSPECTOR_NODE, inspectorCommand } from '../support/inspector.js';
import { CLI, LOAD_SERVER } from '../support/paths.js';

const [IN_FLIGHT, SECONDS] = [32, 5];

export { installInspector as prepare } from '../support/inspector.js';
export const title = `Calls a second with ${IN_FLIGHT} in flight to an instant stdio server, both on the Inspector’s Node`;

const reportOf = (args, env) =>
  JSON.parse(execFileSync(INSPECTOR_NODE, args, { env, encoding: 'utf8', stdio: 'pipe' }));

/** Parses each response, and sends a request for it. */
async function bareClient() {
  const server = spawn(process.execPath, [LOAD_SERVER], { stdio: ['pipe', 'pipe', 'inherit'] });
  let [sent, rest] = [0, ''];
  const request = () => `{"jsonrpc":"2.0","id":${++sent},"method":"tools/call","params":{"name":"ok"}}\n`;
  const end = performance.now() + SECONDS * 1000;
  server.stdin.write(Array.from({ length: IN_FLIGHT }, request).join(''));
  for await (const chunk of server.stdout) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    if (performance.now() > end) break;
    server.stdin.write(lines.map((line) => JSON.parse(line).result && request()).join(''));
  }
  server.kill();
  return { rate: (sent - IN_FLIGHT) / SECONDS };
}

export const trials = {
  wirelens({ folder }) {
    const plan = ['--concurrency', IN_FLIGHT, '--duration', SECONDS, '--json'];
    const report = reportOf([CLI, 'load', 'ok', ...plan, '--', process.execPath, LOAD_SERVER], {
      ...process.env,
      WIRELENS_HOME: folder,
    });
    assert.deepEqual([report.errors, report.findings, report.limitedByWirelens], [[], [], true]);
    return { rate: report.callsPerSecond };
  },
  inspector({ folder }) {
    const { args, env } = inspectorCommand(folder, '--cli', [LOAD_SERVER]);
    args.push('--server', 'bench', '--method', 'tools/call', '--tool-name', 'ok', '--format', 'json');
    const report = reportOf(
      [...args, '--load', '--load-concurrency', IN_FLIGHT, '--load-duration', SECONDS],
      env,
    );
    return { rate: (report.result ?? report).throughput };
  },
  floor: bareClient,
};

const microseconds = ({ rate }) => 1e6 / rate;

export const rows = ({ wirelens, inspector, floor }) => [
  {
    label: 'Calls a second',
    value: wirelens.rate,
    unit: '/s',
    baseline: inspector.rate,
    against: 'Inspector',
  },
  { label: 'The same', value: wirelens.rate, unit: '/s', baseline: floor.rate },
  {
    label: 'Time for a call',
    value: microseconds(wirelens),
    unit: 'µs',
    baseline: microseconds(inspector),
    against: 'Inspector',
    atMost: 1 / 2.5,
  },
];
