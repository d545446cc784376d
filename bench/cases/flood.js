import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, createWriteStream, openSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { assertAllKept, FLOOD_ARGS, floodInWindow, MILLION, timed } from '../support/flood.js';
import { CLI, FLOOD_SERVER } from '../support/paths.js';

export const title = '1,000,000 notifications of 200 bytes, with the log open';

/** The usual way: line by line, through `readline` and a write stream. Gives the count of notifications. */
async function byLine(input, path) {
  const file = createWriteStream(path);
  let notifications = 0;
  createInterface(input).on('line', (line) => {
    file.write(`${line}\n`);
    if (JSON.parse(line).id === undefined) notifications++;
    else file.end();
  });
  await once(file, 'close');
  return notifications;
}

/** The quickest way: each chunk is written as it came, and only the parsing goes by line. */
async function byChunk(input, path) {
  let notifications = 0;
  let rest = '';
  for await (const chunk of input) {
    appendFileSync(path, chunk);
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    for (const line of lines) {
      if (JSON.parse(line).id !== undefined) return notifications;
      notifications++;
    }
  }
  return notifications;
}

/** A script that parses the server's lines and appends them to a file. */
const script =
  (take) =>
  async ({ folder }) => {
    const server = spawn(process.execPath, [FLOOD_SERVER], { stdio: ['pipe', 'pipe', 'inherit'] });
    const ask = (method, params) =>
      server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    ask('initialize', { protocolVersion: '2025-11-25' });
    await once(server.stdout, 'data');
    const figures = await timed(async () => {
      ask('tools/call', { name: 'flood', arguments: { count: MILLION } });
      assert.equal(await take(server.stdout, join(folder, 'frames.jsonl')), MILLION);
    });
    server.stdin.end();
    return figures;
  };

/** Its stderr, which gets a line for each, is a file. */
async function inShell({ folder }) {
  const [path, printed] = [join(folder, 'flood.wirelens'), join(folder, 'stderr.txt')];
  const { ms } = await timed(() =>
    execFileSync(
      process.execPath,
      [CLI, 'call', 'flood', `count=${MILLION}`, '--record', path, ...FLOOD_ARGS],
      {
        env: { ...process.env, WIRELENS_HOME: folder },
        stdio: ['ignore', 'ignore', openSync(printed, 'w')],
      },
    ),
  );
  for (const file of [path, printed]) await assertAllKept(file, MILLION);
  return { ms };
}

export const trials = {
  floor: script(byLine),
  tuned: script(byChunk),
  million: ({ folder }) => floodInWindow(folder, MILLION),
  tenth: ({ folder }) => floodInWindow(folder, MILLION / 10),
  shell: inShell,
};

export const rows = ({ floor, tuned, million, tenth, shell }) => [
  { label: 'Until all are in the log', value: million.ms, baseline: floor.ms, atMost: 3 },
  { label: 'The same', value: million.ms, baseline: tuned.ms, against: 'tuned script', atMost: 2.5 },
  { label: 'Through wirelens call', value: shell.ms, baseline: tuned.ms, against: 'tuned script', atMost: 4 },
  { label: 'CPU time', value: million.cpuMs, baseline: floor.cpuMs },
  { label: 'Ten times the frames', value: million.ms, baseline: tenth.ms, against: '100,000:', atMost: 12 },
  { label: 'Longest renderer task', value: million.rendererTaskMs, atMost: 100 },
  { label: 'Longest main task', value: million.mainTaskMs, atMost: 100 },
  { label: 'Memory above an empty session', value: million.megabytes, unit: 'MB', atMost: 150 },
];
