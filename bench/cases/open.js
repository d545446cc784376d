import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { floodRecording, MILLION, openRecording, timed } from '../support/flood.js';
import { openWindow, usageOf, watchTasks } from '../support/window.js';

const COUNTS = { million: MILLION, tenth: MILLION / 10, small: 100 };

export const title = 'Opening a recording of 1,000,000 notifications';

export function prepare({ shared }) {
  for (const count of Object.values(COUNTS)) floodRecording(shared, count);
}

/** Parses each line, but not the frame in it. */
async function readAndParse({ shared }) {
  let records = 0;
  const figures = await timed(() => {
    const lines = createInterface(createReadStream(floodRecording(shared, MILLION)));
    lines.on('line', (line) => JSON.parse(line).seq && records++);
    return once(lines, 'close');
  });
  assert.ok(records > MILLION);
  return figures;
}

const inWindow =
  (count) =>
  async ({ folder, shared }) => {
    const { app, page } = await openWindow(folder);
    await page.getByText('Open recording').waitFor();
    const longestTasks = await watchTasks({ app, page });
    const before = await usageOf(app);
    const times = await openRecording({ app, page }, floodRecording(shared, count), count);
    const after = await usageOf(app);
    const tasks = await longestTasks();
    await app.close();
    return { ...times, ...tasks, cpuMs: after.cpuMs - before.cpuMs, megabytes: after.megabytes };
  };

export const trials = {
  floor: readAndParse,
  ...Object.fromEntries(Object.entries(COUNTS).map(([name, count]) => [name, inWindow(count)])),
};

export const rows = ({ floor, million, tenth, small }) => [
  { label: 'First rows', value: million.firstRowsMs, baseline: small.firstRowsMs, against: '100:' },
  { label: 'Fully indexed', value: million.ms, baseline: floor.ms, atMost: 1.5 },
  { label: 'CPU time', value: million.cpuMs, baseline: floor.cpuMs },
  { label: 'Ten times the frames', value: million.ms, baseline: tenth.ms, against: '100,000:', atMost: 12 },
  { label: 'Longest renderer task', value: million.rendererTaskMs, atMost: 100 },
  { label: 'Memory above 100 frames', value: million.megabytes - small.megabytes, unit: 'MB', atMost: 150 },
];
