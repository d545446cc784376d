// Usage: npm run conformance [-- FILTER]. docs/login.md explains it.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { buildIfStale } from '../scripts/build-if-stale.js';
import { mainConfig } from '../scripts/vite-configs.js';
import { problemsOf, scenarios, SUITE_SCRIPT } from './scenarios.js';

const AT_ONCE = 2;
const PRELOAD = new URL('suite-preload.js', import.meta.url).href;
const OWN_NETWORK = ['unshare', '-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

async function buildDriver(folder) {
  const config = mainConfig();
  const input = fileURLToPath(new URL('driver.ts', import.meta.url));
  const own = { outDir: folder, emptyOutDir: false, license: false, rolldownOptions: { input } };
  await build({ ...config, build: { ...config.build, ...own } });
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  return join(folder, 'driver.js');
}

/** The suite needs Node 22. Electron has a newer one than that inside. */
async function suiteNode() {
  if (parseInt(process.versions.node, 10) >= 22) return process.execPath;
  buildIfStale();
  return (await import('../dist/main/launcher.js')).prepareElectron();
}

function isolation() {
  if (spawnSync(OWN_NETWORK[0], [...OWN_NETWORK.slice(1), 'true']).status === 0) return OWN_NETWORK;
  console.log('This system gives no network namespace. The suite is still held to loopback.');
  return [];
}

async function run({ name, protocolVersion, task }, home) {
  mkdirSync(home);
  const [program, ...args] = [...launcher, '--import', PRELOAD, SUITE_SCRIPT, 'client', '--force'];
  args.push('--scenario', name, '--spec-version', protocolVersion, '--output-dir', home);
  args.push('--command', `"${process.execPath}" "${driver}"`);
  const env = {
    ...process.env,
    ELECTRON_RUN_AS_NODE: '1',
    WIRELENS_HOME: home,
    WIRELENS_KEYCHAIN: 'off',
    WIRELENS_CONFORMANCE_TASK: task,
  };
  const suite = spawn(program, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const [log, [exitCode]] = await Promise.all([text(suite.stderr), once(suite, 'close')]);
  writeFileSync(join(home, 'suite.log'), log);
  const results = readdirSync(home, { recursive: true }).find((file) => file.endsWith('checks.json'));
  return { exitCode, checks: results ? JSON.parse(readFileSync(join(home, results), 'utf8')) : [] };
}

const [filter = ''] = process.argv.slice(2);
const chosen = scenarios().filter(({ name, protocolVersion }) =>
  `${protocolVersion} ${name}`.includes(filter),
);
if (chosen.length === 0) throw new Error(`No scenario matches "${filter}".`);
const folder = mkdtempSync(join(tmpdir(), 'wirelens-conformance-'));
const driver = await buildDriver(folder);
const launcher = [...isolation(), await suiteNode()];

const queue = chosen.entries();
const tally = new Map(
  chosen.map(({ protocolVersion, group }) => [`${protocolVersion} ${group}`, { passed: 0, failed: 0 }]),
);
async function work() {
  for (const [position, scenario] of queue) {
    const { name, protocolVersion, group } = scenario;
    const home = join(folder, String(position));
    const problems = problemsOf(await run(scenario, home));
    tally.get(`${protocolVersion} ${group}`)[problems.length > 0 ? 'failed' : 'passed']++;
    if (problems.length === 0) console.log(`ok    ${protocolVersion} ${name}`);
    else
      console.log(
        [`FAIL  ${protocolVersion} ${name}`, ...problems, `The log and the recording: ${home}`].join(
          '\n      ',
        ),
      );
  }
}
await Promise.all(Array.from({ length: AT_ONCE }, work));

for (const [label, { passed, failed }] of tally) console.log(`${label}: ${passed} of ${passed + failed}`);
const failed = [...tally.values()].reduce((sum, counts) => sum + counts.failed, 0);
if (failed === 0) rmSync(folder, { recursive: true });
console.log(`${chosen.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
