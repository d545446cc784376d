import { defineConfig } from 'vitest/config';
import { alias } from '../../scripts/vite-configs.js';

export default defineConfig({
  resolve: { alias },
  test: {
    include: ['tests/hosts/*.test.ts'],
    setupFiles: ['tests/support/vitest-setup.ts'],
    reporters: ['verbose'],
    maxConcurrency: 2,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
