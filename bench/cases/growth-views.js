import { join } from 'node:path';
import { openRecording } from '../support/flood.js';
import { startCommand } from '../support/growth/command.js';
import {
  hostConfiguration,
  hostFrames,
  newOrders,
  recording,
  rulesFile,
  serverArgs,
  testFile,
} from '../support/growth/inputs.js';
import { TOOLS } from '../support/growth/orders.js';
import { count, rowsOf, trialsOf } from '../support/growth/sizes.js';
import { openWindow, usageOf } from '../support/window.js';

export { giveUpMs } from '../support/growth/sizes.js';

export const title = 'The CPU time of each view for 10N request and response pairs, against that for N';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const showView = (page, name) => page.getByRole('tab', { name: new RegExp(`^${name}`) }).click();
const statusSays = (page, name, hasText) =>
  page.getByRole('status', { name, exact: true }).filter({ hasText }).waitFor();

/** `use` gets the window, and `measure(figure, act)`, which notes the CPU time of all its processes during `act`. */
const job = (size, use) => [
  size,
  async (places) => {
    const { app, page } = await openWindow(places.folder);
    await page.getByText('Open recording').waitFor();
    const figures = {};
    const measure = async (figure, act) => {
      const before = await usageOf(app);
      await act();
      figures[figure] = (await usageOf(app)).cpuMs - before.cpuMs;
    };
    const open = (path, rows = 0) => openRecording({ app, page }, path, rows);
    await use({ ...places, app, page, measure, open });
    await app.close();
    return figures;
  },
];

async function showLatency(page) {
  await showView(page, 'Findings');
  await page.getByRole('radio', { name: 'Latency and sizes' }).click();
}

async function readRecording({ page, measure, open, shared, n }) {
  const path = recording(shared, 'tokens', n);
  await measure('the log', () => open(path, n));
  await measure('Findings', async () => {
    await showView(page, 'Findings');
    await page.getByText(/1 tool called/).waitFor();
    await showLatency(page);
    await page.getByRole('cell', { name: count(n), exact: true }).waitFor();
  });
  await measure('a search', async () => {
    await page.getByRole('combobox', { name: 'Filter frames' }).fill(`order-${n - 1}`);
    await page.locator('[role=grid][aria-rowcount="2"]').waitFor();
  });
}

async function showCatalogs({ page, measure, open, shared, n }) {
  const path = recording(shared, 'catalogs', n);
  await measure('the log', () => open(path, 3 * n));
  await measure('Handshake', async () => {
    await showView(page, 'Handshake');
    await page.getByText('io.modelcontextprotocol/skills').first().waitFor();
  });
  for (const view of ['Resources', 'Prompts', 'Skills', 'Tasks'])
    await measure(view, async () => {
      await showView(page, view);
      await page.getByRole('listbox', { name: view }).getByRole('option').first().waitFor();
    });
}

async function showHosts({ page, measure, open, shared, n }) {
  const path = recording(shared, 'tools', n);
  await measure('cpuMs', async () => {
    await open(path, n);
    await showView(page, 'Hosts');
    await page
      .getByRole('status')
      .filter({ hasText: `of ${count(n)} tools` })
      .waitFor();
  });
}

async function compare({ app, page, measure, open, shared, n }) {
  await open(recording(shared, 'orders', n), n);
  await app.evaluate(
    ({ dialog }, file) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [file] });
    },
    recording(shared, 'reordered', n),
  );
  await showView(page, 'Compare');
  await measure('cpuMs', async () => {
    await button(page, 'Compare with a file').click();
    await statusSays(page, 'Comparison', `${count(n / 2)} different`);
  });
}

async function runAll({ page, measure, open, shared, n }) {
  await open(recording(shared, 'chained', n), n);
  await measure('cpuMs', async () => {
    await showView(page, 'Replay');
    await button(page, 'Run all').click();
    await button(page, 'Start it and run').click();
    await statusSays(page, 'Replay', new RegExp(`^1 same, ${count(n)} different`));
  });
}

async function runTests({ page, measure, open, folder, shared, n }) {
  testFile(folder, n);
  await open(recording(shared, 'orders', 0));
  await showView(page, 'Tests');
  await page.getByRole('button', { name: /^(Folder:|Choose a folder)/ }).click();
  await page.getByRole('textbox', { name: 'Folder' }).fill(folder);
  await measure('cpuMs', async () => {
    await page.keyboard.press('Enter');
    await button(page, 'Run file').click();
    await statusSays(page, 'Tests', '1 passed, 0 failed');
  });
}

/** A view stays open on a tap while a host makes its calls. */
const following = (view, shows) =>
  async function follow({ page, measure, open, folder, n }) {
    const path = join(folder, 'tap.wirelens');
    const tap = startCommand(folder, [
      'tap',
      '--rules',
      rulesFile(folder),
      '--record',
      path,
      ...serverArgs(),
    ]);
    const frames = hostFrames(newOrders(n));
    await tap.send(frames.splice(0, 3));
    await open(path);
    await showView(page, view);
    await measure('cpuMs', async () => {
      await tap.send(frames);
      await page.getByText(shows(n)).first().waitFor();
    });
    await tap.end('patched', n);
  };

async function typeServer(page, pages) {
  const words = serverArgs(pages).slice(1);
  await page
    .getByRole('textbox')
    .first()
    .fill(words.map((word) => JSON.stringify(word)).join(' '));
  // Until then, Enter after a quote starts a new line of JSON.
  await page.getByText('Read as a command line').waitFor();
}

async function callManyTimes({ page, measure, n }) {
  await typeServer(page);
  await page.keyboard.press('Enter');
  await page.getByRole('option', { name: /^get_order/ }).click();
  await page.getByRole('button', { name: 'Call many times' }).click();
  await page.getByLabel('Arguments', { exact: true }).fill('{"id": "${uuid}"}');
  await page.getByLabel('Calls', { exact: true }).fill(String(n));
  await measure('cpuMs', async () => {
    await page.keyboard.press('Enter');
    await page.getByText(`${count(n)} calls in`).waitFor();
  });
  await page.keyboard.press('Escape');
  await measure('Raw afterwards', async () => {
    await showView(page, 'Raw');
    await page.getByRole('button', { name: /^Send/ }).waitFor();
  });
}

async function listPages({ page, measure, n }) {
  await typeServer(page, n);
  await measure('cpuMs', async () => {
    await page.keyboard.press('Enter');
    await page
      .locator(`[role=option][aria-setsize="${n + TOOLS.length}"]`)
      .first()
      .waitFor();
  });
}

async function importAll({ page, measure, folder, n }) {
  await page.getByRole('button', { name: /^Import servers/ }).click();
  await page.getByRole('tab', { name: 'File or text' }).click();
  const file = hostConfiguration(folder, n);
  await measure('cpuMs', async () => {
    await page.getByRole('textbox', { name: 'Configuration file' }).fill(file);
    await page.getByText('Choose all').click();
    await page.getByText(`Import ${count(n)} servers`).click();
    await page.locator('.imports-file').waitFor({ state: 'detached' });
    await page
      .getByText(`server-${n - 1}`, { exact: true })
      .first()
      .waitFor({ state: 'attached' });
  });
}

const JOBS = {
  'A recording': job(10_000, readRecording),
  'N of each kind of item': job(2000, showCatalogs),
  'Hosts, a call of each tool': job(500, showHosts),
  Compare: job(1000, compare),
  'Run all, a new id in each response': job(1000, runAll),
  Tests: job(500, runTests),
  'Intercept, open on a tap': job(
    2000,
    following('Intercept', (n) => `${count(n)} times`),
  ),
  'Replay, open on a tap': job(
    2000,
    following('Replay', (n) => `${count(n)} calls`),
  ),
  'Call many times': job(5000, callManyTimes),
  'Tools, a tool to a page': job(1000, listPages),
  'Import servers': job(100, importAll),
};

export const trials = trialsOf(JOBS);
export const rows = (medians) => rowsOf(JOBS, medians);
