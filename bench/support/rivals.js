// Wirelens and the Inspector behind the same few steps, so that a case is written once for both.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rowsAbove } from './flood.js';
import { loadInspector, openBrowser } from './inspector.js';
import { openWindow, timeUntil } from './window.js';

const withText = (selector, text) =>
  `[...document.querySelectorAll('${selector}')].find((it) => it.textContent.startsWith('${text}'))`;

/** `toolsTab`, `toolRow`, `responded` and `logged` give expressions for the page. The rest are Playwright's steps. */
const WIRELENS = {
  async launch(folder, serverArgs) {
    const mcpServers = { bench: { command: process.execPath, args: serverArgs } };
    mkdirSync(join(folder, 'home'));
    writeFileSync(join(folder, 'home/servers.json'), JSON.stringify({ version: 1, mcpServers }));
    const since = performance.now();
    return { ...(await openWindow(folder)), since };
  },
  connectButton: (page) =>
    page.getByRole('list', { name: 'Servers' }).getByRole('button', { name: /^bench/ }),
  toolsTab: withText('[role=tab][aria-selected=false]', 'Tools'),
  toolRow: (name) => withText('[role=listbox] [role=option]', name),
  filterBox: (page) => page.getByPlaceholder('Filter tools'),
  showLog: async () => {},
  async pick(page, name) {
    await page.getByRole('tab', { name: /^Tools/ }).click();
    await page.getByRole('option', { name }).first().click();
  },
  callButton: (page) => page.getByRole('button', { name: /^Call/ }),
  responded: (text) => `document.querySelector('[aria-label=Result]').textContent.includes('${text}')`,
  backToForm: async () => {},
  logged: (count) => rowsAbove(count),
  callTimes: (page) => page.getByRole('row', { name: 'tools/call' }).getByText(/^[\d.]+ m?s$/),
};

const INSPECTOR = {
  async launch(folder, serverArgs) {
    const since = performance.now();
    const browser = await openBrowser(folder);
    const pageSince = performance.now();
    await loadInspector(browser, folder, serverArgs);
    return { ...browser, since, pageSince };
  },
  connectButton: (page) => page.locator('label', { has: page.getByRole('switch') }).first(),
  toolsTab: `document.querySelector('header input[value=Tools]:not(:checked)')`,
  toolRow: (name) => withText('main button', name),
  filterBox: (page) => page.getByPlaceholder('Search tools...'),
  showLog: (page) => page.getByText('Protocol', { exact: true }).click(),
  async pick(page, name) {
    await page.getByText('Tools', { exact: true }).click();
    await page.getByRole('button', { name, exact: true }).click();
  },
  callButton: (page) => page.getByRole('button', { name: 'Execute Tool' }),
  responded: (text) =>
    `${withText('h3', 'Results')} && document.querySelector('main').textContent.includes('${text}')`,
  backToForm: (page) => page.getByRole('button', { name: 'Close results' }).click(),
  logged: (count) =>
    `document.querySelector('main').textContent.split('notifications/message').length > ${count}`,
  /** Newest first, so the calls come before the handshake. */
  callTimes: (page) => page.getByText(/^[\d.]+m?s$/),
};

/** The trials `wirelens` and `inspector`. `measure` gets the steps, and a window with the server not yet connected. */
export function forBoth(serverArgs, measure) {
  const trial =
    (steps) =>
    async ({ folder }) => {
      const window = await steps.launch(folder, serverArgs);
      await steps.connectButton(window.page).waitFor();
      const figures = await measure(steps, window);
      await window.app.close();
      return figures;
    };
  return { wirelens: trial(WIRELENS), inspector: trial(INSPECTOR) };
}

/** Connects, shows the log, and fills in a tool's form. */
export async function openForm(steps, page, tool, values = {}) {
  await steps.connectButton(page).click();
  await steps.pick(page, tool);
  await steps.showLog(page);
  for (const [name, value] of Object.entries(values))
    await page.getByRole('textbox', { name }).fill(String(value));
}

/** From a click or a key until the frame is drawn in which every condition holds. */
export async function timeUntilDrawn(page, act, conditions) {
  return Math.max(...(await timeUntil(page, act, conditions, { drawn: true })));
}

export const againstInspector = (label, figure, { wirelens, inspector }, atMost) => ({
  label,
  value: wirelens[figure],
  baseline: inspector[figure],
  against: 'Inspector',
  atMost,
});
