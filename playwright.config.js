import { fileURLToPath } from 'node:url';
import { defineConfig } from '@playwright/test';

// The tests drive Electron itself, so Playwright needs no browser of its own.
export default defineConfig({
  testDir: 'tests/e2e',
  testMatch: '**/*.spec.ts',
  tsconfig: 'tsconfig.base.json',
  globalSetup: fileURLToPath(new URL('scripts/build-test-servers.js', import.meta.url)),
  timeout: 180_000,
  expect: { timeout: 30_000 },
  retries: 0,
  // Each worker needs a display of its own, which only Xvfb can give.
  workers: process.platform === 'linux' ? 2 : 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
