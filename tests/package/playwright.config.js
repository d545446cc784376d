import { defineConfig } from '@playwright/test';
import e2e from '../../playwright.config.js';

// An install from git fetches every build tool first.
export default defineConfig(e2e, {
  testDir: '.',
  tsconfig: '../../tsconfig.base.json',
  outputDir: '../../test-results',
  timeout: 900_000,
  // Packing and packaging both build into dist/.
  workers: 1,
});
