import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { FLOOD_ARGS, MILLION, rowsAbove, timed } from '../support/flood.js';
import { FLOOD_SERVER } from '../support/paths.js';
import { openWindow, timeUntil, usageOf, watchTasks } from '../support/window.js';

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

async function inWindow(folder, count) {
  const path = join(folder, 'flood.wirelens');
  const { app, page } = await openWindow(folder, ['--record', path, ...FLOOD_ARGS]);
  await page.getByRole('tab', { name: /^Tools/ }).click();
  await page.getByRole('option', { name: /^flood/ }).click();
  await page.getByLabel(/^count/).fill(String(count));
  const longestTasks = await watchTasks({ app, page });
  const before = await usageOf(app);
  const responded = `document.querySelector('[aria-label=Result]').textContent.includes('sent ${count}')`;
  const call = () => page.getByRole('button', { name: /^Call/ }).click();
  const ms = Math.max(...(await timeUntil(page, call, [rowsAbove(count), responded])));
  const after = await usageOf(app);
  const tasks = await longestTasks();
  await app.close();
  await assertAllKept(path, count);
  return { ms, cpuMs: after.cpuMs - before.cpuMs, megabytes: after.megabytes - before.megabytes, ...tasks };
}

async function assertAllKept(path, count) {
  let kept = 0;
  const lines = createInterface(createReadStream(path));
  lines.on('line', (line) => line.includes(`order ${kept + 1} was`) && kept++);
  await once(lines, 'close');
  assert.equal(kept, count);
}

export const trials = {
  floor: script(byLine),
  tuned: script(byChunk),
  million: ({ folder }) => inWindow(folder, MILLION),
  tenth: ({ folder }) => inWindow(folder, MILLION / 10),
};

export const rows = ({ floor, tuned, million, tenth }) => [
  { label: 'Until all are in the log', value: million.ms, baseline: floor.ms, atMost: 3 },
  { label: 'The same', value: million.ms, baseline: tuned.ms, against: 'tuned script' },
  { label: 'CPU time', value: million.cpuMs, baseline: floor.cpuMs },
  { label: 'Ten times the frames', value: million.ms, baseline: tenth.ms, against: '100,000:', atMost: 12 },
  { label: 'Longest renderer task', value: million.rendererTaskMs, atMost: 100 },
  { label: 'Longest main task', value: million.mainTaskMs, atMost: 100 },
  { label: 'Memory above an empty session', value: million.megabytes, unit: 'MB', atMost: 150 },
];
