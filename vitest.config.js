import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { alias } from './scripts/vite-configs.js';

const project = (name, test) => ({
  extends: true,
  test: { name, include: [`tests/${name}/**/*.test.{ts,tsx}`], ...test },
});
const withServers = { globalSetup: ['scripts/build-test-servers.js'] };

export default defineConfig(({ mode }) => ({
  resolve: { alias },
  test: {
    // tests/spec needs the official schemas, which a clone does not have.
    projects:
      mode === 'spec'
        ? [project('spec', withServers)]
        : [project('unit'), project('integration', withServers)],
    // Tests wait on other processes. By default two cores would get a single worker.
    maxWorkers: availableParallelism() + 1,
    setupFiles: ['tests/support/vitest-setup.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
  },
}));
