// The tests start the servers on the SDK hundreds of times, and as bundles they start in half the time.
import { build } from 'vite';
import { testServersConfig } from './vite-configs.js';

/** The global setup of both test runners. */
export default async function buildTestServers() {
  await build(testServersConfig());
}
