// What the cases about a million notifications share.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CLI, FLOOD_SERVER } from './paths.js';
import { openWindow, timeUntil, usageOf, watchTasks } from './window.js';

export const MILLION = 1_000_000;
export const FLOOD_ARGS = ['--', process.execPath, FLOOD_SERVER];

/** The path of a recording of so many notifications. The first to ask for it makes it. */
export function floodRecording(shared, count) {
  const path = join(shared, `flood-${count}.wirelens`);
  if (!existsSync(path)) {
    execFileSync(
      process.execPath,
      [CLI, 'call', 'flood', `count=${count}`, '--record', path, ...FLOOD_ARGS],
      {
        env: { ...process.env, WIRELENS_HOME: join(shared, 'home') },
        stdio: 'ignore',
      },
    );
  }
  return path;
}

/** A condition for `timeUntil`: the log has more rows than this. */
export const rowsAbove = (count) => `document.querySelector('[role=grid]')?.ariaRowCount > ${count + 1}`;

/** Opens a file from the sidebar. Gives the time until the first rows show, and until all are there. */
export async function openRecording({ app, page }, path, count) {
  await app.evaluate(({ dialog }, file) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [file] });
  }, path);
  const button = page.getByRole('button', { name: 'Open a recording file' });
  const [firstRowsMs, ms] = await timeUntil(page, () => button.click(), [rowsAbove(0), rowsAbove(count)]);
  return { firstRowsMs, ms };
}

/** The wall and CPU time that this process takes for a job. */
export async function timed(job) {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  await job();
  const { user, system } = process.cpuUsage(cpu);
  return { ms: performance.now() - start, cpuMs: (user + system) / 1000 };
}

export async function floodInWindow(folder, count) {
  const path = join(folder, 'flood.wirelens');
  // Log messages do not put off a call's timeout, and ten million take about a minute.
  const { app, page } = await openWindow(folder, ['--record', path, '--timeout', '600', ...FLOOD_ARGS]);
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
  return {
    ms,
    cpuMs: after.cpuMs - before.cpuMs,
    megabytes: after.megabytes - before.megabytes,
    totalMegabytes: after.megabytes,
    ...tasks,
  };
}

export async function assertAllKept(path, count) {
  let kept = 0;
  const lines = createInterface(createReadStream(path));
  lines.on('line', (line) => line.includes(`order ${kept + 1} was`) && kept++);
  await once(lines, 'close');
  assert.equal(kept, count);
}
