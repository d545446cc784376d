import { _electron, test as base, expect, type ElectronApplication, type Page } from '@playwright/test';
import { startDisplay } from '../../scripts/display.js';
import { windowVariables } from '../../src-main/platform/own-arguments';
import { findElectron } from '../../src-main/apps/launcher/find-electron';
import { ROOT } from './paths';
import { stopServers } from './servers';
import { removeTempDirs, tempDir } from './temp';

export { expect };

export interface LaunchOptions {
  /** What follows `electron . open`. */
  args?: string[];
  /** WIRELENS_HOME; a new folder by default. */
  home?: string;
  env?: Record<string, string>;
  size?: { width: number; height: number };
  theme?: 'light' | 'dark';
  /** Errors and CSP violations that the test provokes in an MCP App's view. */
  viewFaults?: RegExp;
}

export interface Launched {
  app: ElectronApplication;
  page: Page;
  home: string;
}

type Launch = (options?: LaunchOptions) => Promise<Launched>;

/** Collects uncaught errors and CSP violations, those from before Playwright attached too. */
async function watchForFaults(page: Page, faults: Set<string>, provoked?: RegExp): Promise<void> {
  const add = (text: string) => provoked?.test(text) || faults.add(text);
  const onError = (error: Error) => add(error.stack || error.message);
  const onText = (text: string) => /Content.Security.Policy/i.test(text) && add(text);
  page.on('pageerror', onError).on('console', (message) => onText(message.text()));
  for (const error of await page.pageErrors()) onError(error);
  for (const message of await page.consoleMessages()) onText(message.text());
}

export const test = base.extend<{ launch: Launch }, { ownDisplay: void; cleanUp: void }>({
  // Windows on one display share the keyboard focus and the clipboard. The first worker has the run's own.
  ownDisplay: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide, { parallelIndex }) => {
      if (parallelIndex === 0) return provide();
      if (process.platform !== 'linux') throw new Error('A second worker needs Xvfb, which only Linux has.');
      const { env, stop } = await startDisplay();
      Object.assign(process.env, env);
      await provide();
      await stop();
    },
    { scope: 'worker', auto: true },
  ],

  cleanUp: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      await provide();
      await stopServers();
      removeTempDirs();
    },
    { scope: 'worker', auto: true },
  ],

  launch: async ({ colorScheme }, provide, testInfo) => {
    const apps: ElectronApplication[] = [];
    const faults = new Set<string>();
    let stderr = '';

    await provide(async ({ args = [], home = tempDir(), env, size, theme, viewFaults } = {}) => {
      const { ELECTRON_RUN_AS_NODE: _, ...inherited } = process.env as Record<string, string>;
      const app = await _electron.launch({
        executablePath: findElectron(),
        // A virtual display has no GPU, and the window draws no frames while Chromium keeps trying for one.
        args: ['--disable-gpu', '.'],
        cwd: ROOT,
        env: {
          ...inherited,
          WIRELENS_HOME: home,
          WIRELENS_KEYCHAIN: 'off',
          ...windowVariables(['open', ...args]),
          ...env,
        },
        chromiumSandbox: process.getuid?.() !== 0,
        colorScheme: theme ?? colorScheme,
        timeout: 90_000,
      });
      apps.push(app);
      app.process().stderr?.on('data', (chunk) => (stderr += chunk));
      const page = await app.firstWindow({ timeout: 90_000 });
      page.setDefaultTimeout(30_000);
      await watchForFaults(page, faults, viewFaults);
      if (theme) await app.evaluate(({ nativeTheme }, name) => void (nativeTheme.themeSource = name), theme);
      if (size) {
        const window = await app.browserWindow(page);
        await window.evaluate((it, { width, height }) => it.setContentSize(width, height), size);
      }
      return { app, page, home };
    });

    if (testInfo.status !== testInfo.expectedStatus) {
      await testInfo.attach('stderr', { body: stderr });
      for (const [index, page] of apps.flatMap((app) => app.windows()).entries()) {
        // The window may be the very thing that hangs.
        await page
          .screenshot({ path: testInfo.outputPath(`failed-${index}.png`), timeout: 5000 })
          .catch(() => {});
      }
    }
    await Promise.all(apps.map((app) => app.close()));
    expect([...faults], 'errors and CSP violations in the window').toEqual([]);
  },
});
