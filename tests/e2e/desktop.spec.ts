import type { ElectronApplication, Locator, Page } from '@playwright/test';
import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { quoteCommandLine } from '../../src-shared/command-line';
import { expect, test } from '../support/app';
import { button, callTool, field, option, recordingIn, result } from '../support/catalog';
import { ROOT } from '../support/paths';
import { everythingStdio, rawStdio, sdkStdio, serverArgs } from '../support/servers';
import { tempDir, tempFile } from '../support/temp';
import { expectStatus, homeWith, sidebarRow, startBox, tab } from './shell';

const palette = (page: Page) => page.getByRole('dialog', { name: 'Go to anything' });

async function choose(page: Page, typed: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type(typed);
  await page.keyboard.press('Enter');
  await expect(palette(page)).toHaveCount(0);
}

async function tabTo(page: Page, target: Locator) {
  const isThere = () => target.evaluate((element) => element === document.activeElement);
  for (let presses = 0; presses < 20 && !(await isThere()); presses++) await page.keyboard.press('Tab');
  await expect(target).toBeFocused();
}

const isInMenu = (app: ElectronApplication, id: string) =>
  app.evaluate(({ Menu }, name) => Menu.getApplicationMenu().getMenuItemById(name).enabled, id);
const clickInMenu = (app: ElectronApplication, id: string) =>
  app.evaluate(({ Menu }, name) => Menu.getApplicationMenu().getMenuItemById(name).click(), id);

test('the palette, the shortcuts and the menus reach commands, servers, tools and recordings', async ({
  launch,
}) => {
  const { app, page } = await launch({ home: homeWith(rawStdio(), sdkStdio('modern')) });
  await expect(startBox(page)).toBeFocused();

  await test.step('what cannot be done now is not offered, and Escape gives the focus back', async () => {
    await page.keyboard.press('ControlOrMeta+k');
    await page.keyboard.type('restart');
    await expect(palette(page)).toContainText('Nothing matches');
    await page.keyboard.press('Escape');
    await expect(startBox(page)).toBeFocused();
    expect(await isInMenu(app, 'restart')).toBe(false);
  });

  await choose(page, 'sdk');
  await expect(option(page, 'echo')).toBeVisible();
  await expect(tab(page, 'Tools')).toBeFocused();
  await choose(page, 'raw server');
  await expect(option(page, 'crash')).toBeVisible();

  await test.step("another server's tool is called without the mouse", async () => {
    await choose(page, 'echo in sdk');
    await expect(field(page, 'message')).toBeFocused();
    await page.keyboard.type('by keys');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(result(page)).toContainText('Echo: by keys');
    await page.keyboard.press('ControlOrMeta+1');
    await expect(tab(page, 'Handshake')).toBeFocused();
    await page.keyboard.press('ControlOrMeta+PageDown');
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('raw');
    await expect(page).toHaveTitle('raw – Wirelens');
  });

  await expect.poll(() => isInMenu(app, 'disconnect')).toBe(true);
  await clickInMenu(app, 'disconnect');
  await expectStatus(page, 'Not connected');
  await expect.poll(() => isInMenu(app, 'disconnect')).toBe(false);

  await page.keyboard.press('ControlOrMeta+w');
  await expect(sidebarRow(page, 'raw', 'Recordings')).toBeVisible();
  await choose(page, 'recording raw');
  await expect(page.getByRole('main').getByRole('img', { name: 'Recording' })).toBeVisible();
});

test('a first run goes all the way to a replay with keys alone', async ({ launch }) => {
  const { page } = await launch();
  const { keyboard } = page;
  await expect(startBox(page)).toBeFocused();
  await keyboard.insertText(quoteCommandLine([process.execPath, ...sdkStdio().args]));
  await keyboard.press('Enter');
  await expect(option(page, 'add')).toBeVisible();
  await choose(page, 'add');
  await expect(field(page, 'a')).toBeFocused();
  await keyboard.type('40');
  await tabTo(page, field(page, 'b'));
  await keyboard.type('2');
  await keyboard.press('ControlOrMeta+Enter');
  await expect(result(page).locator('pre')).toHaveText('42');

  await keyboard.press('ControlOrMeta+w');
  await expect(sidebarRow(page, 'sdk-fixture', 'Recordings')).toBeVisible();
  await choose(page, 'recording sdk-fixture');
  await expect(result(page).locator('pre')).toHaveText('42');
  await choose(page, 'show the replay');
  await expect(page.getByRole('tabpanel', { name: 'Replay' })).toContainText('{"a":40,"b":2}');
  await keyboard.press('ControlOrMeta+Enter');
  await tabTo(page, button(page, 'Start it'));
  await keyboard.press('Enter');
  await expect(page.getByRole('tabpanel', { name: 'Replay' }).getByText(/^\d+ same$/)).toBeVisible();
});

test('a later launch hands over its server, its environment and its file', async ({ launch }) => {
  const { app, page, home } = await launch();
  await expect(startBox(page)).toBeVisible();
  const launchAgain = (args: string[], cwd: string) =>
    promisify(execFile)(process.execPath, [join(ROOT, 'dist/main/cli.js'), 'open', ...args], {
      cwd,
      timeout: 60_000,
      env: { ...process.env, WIRELENS_HOME: home, ONLY_IN_THIS_TERMINAL: 'Zürich 東京' },
    });

  // Electron would take the last two for its own: it would wait for a debugger, or print its version and exit.
  const { command, args } = everythingStdio();
  const { stderr } = await launchAgain([command, ...args, '--inspect-brk=0', '--version'], ROOT);
  expect(stderr).toContain('already running');
  expect(stderr).not.toContain('Debugger listening');
  await callTool(page, 'get-env');
  await expect(result(page)).toContainText('"ONLY_IN_THIS_TERMINAL": "Zürich 東京"');
  await expect(result(page)).not.toContainText(/WIRELENS_(OPEN|NODE)/);

  const copy = tempFile('a bug.wirelens');
  copyFileSync(recordingIn(home), copy);
  await launchAgain([basename(copy)], dirname(copy));
  await expect(page.getByRole('main').getByTitle(copy)).toBeVisible();
  expect(app.windows()).toHaveLength(1);

  await test.step("macOS's open-file event opens a file and never runs it", async () => {
    const openFile = (path: string) =>
      app.evaluate(
        ({ app: electron }, file) => electron.emit('open-file', { preventDefault() {} }, file),
        path,
      );
    const script = join(tempDir(), 'script');
    writeFileSync(script, '#!/bin/sh\n', { mode: 0o755 });
    await openFile(script);
    await expect(page.getByRole('alert').filter({ hasText: /not a Wirelens recording/i })).toBeVisible();
    await page.keyboard.press('ControlOrMeta+n');
    await expect(startBox(page)).toBeVisible();
    await openFile(copy);
    await expect(page.getByRole('main').getByTitle(copy)).toBeVisible();
  });
});

test('the settings, the window and its panes are as they were left', async ({ launch }) => {
  const home = tempDir();
  copyFileSync(join(ROOT, 'tests/samples/window-v1.json'), join(home, 'window.json'));
  const bounds = (app: ElectronApplication) =>
    app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());
  const theme = (app: ElectronApplication) => app.evaluate(({ nativeTheme }) => nativeTheme.themeSource);
  const sidebarWidth = async (page: Page) => (await page.getByRole('navigation').boundingBox()).width;

  const { app, page } = await launch({ home });
  const area = await app.evaluate(({ screen }) => screen.getPrimaryDisplay().workArea);
  const first = await bounds(app);
  expect(first.width).toBe(Math.min(1100, area.width));
  expect(first.x, 'a window from a screen that is gone comes back').toBeLessThan(9000);

  await button(page, 'Settings').click();
  await page.getByRole('radio', { name: 'Dark' }).click();
  await field(page, 'Room for recordings').fill('1,500');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('must be a number');
  await field(page, 'Room for recordings').fill('0.5');
  await page.keyboard.press('Enter');
  await expect(button(page, 'Settings')).toBeFocused();
  expect(await theme(app)).toBe('dark');
  expect(JSON.parse(readFileSync(join(home, 'settings.json'), 'utf8'))).toEqual({
    version: 1,
    theme: 'dark',
    retentionBytes: 2 ** 29,
  });

  const place = { x: area.x + 10, y: area.y + 20, width: 1000, height: 620 };
  await app.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setBounds(to), place);
  await expect.poll(() => page.evaluate(() => window.innerWidth)).toBeLessThanOrEqual(1000);
  const narrow = await sidebarWidth(page);
  await page.getByRole('separator', { name: 'Resize main' }).press('ArrowRight');
  await expect.poll(() => sidebarWidth(page)).toBeGreaterThan(narrow);
  const wide = await sidebarWidth(page);
  await app.close();

  const later = await launch({ home });
  expect(await bounds(later.app)).toEqual(place);
  expect(await sidebarWidth(later.page)).toBeCloseTo(wide, -1);
  await expect.poll(() => theme(later.app)).toBe('dark');
});

test('a reload and a crash of the page leave the connection, the call and the form as they were', async ({
  launch,
}) => {
  const { app, page, home } = await launch({ args: serverArgs(sdkStdio('modern')) });
  await callTool(page, 'slow', { steps: '20000' });
  await expect(result(page)).toContainText(/step \d+ of 20000/);
  await page.getByLabel('Filter frames').fill('name:slow');

  await page.reload();
  await expect(field(page, 'steps')).toHaveValue('20000');
  await expect(page.getByLabel('Filter frames')).toHaveValue('name:slow');
  await expect(result(page)).toContainText(/step \d+ of 20000/);

  // Playwright lets go of a page that has crashed, so the new one is reached through Electron.
  await app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const back = new Promise((resolve) => webContents.once('did-finish-load', resolve));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return back.then(() => {});
  });
  const shown = () =>
    app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(
        `[document.querySelector('[aria-label=Result]')?.innerText, document.querySelector('.entry-body input')?.value].join('|')`,
      ),
    );
  await expect.poll(shown).toMatch(/step \d+ of 20000.*\|20000$/s);
  await clickInMenu(app, 'cancelCall');
  await expect.poll(shown).toMatch(/Cancelled.*The call was cancelled/s);
  expect(readFileSync(recordingIn(home), 'utf8').match(/"pid":/g)).toHaveLength(1);
});
