// Installs the pinned hosts and servers into a cache folder, then runs tests/hosts with an empty environment, a
// fresh home and a network namespace that has loopback alone.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { INSTALLS } from '../tests/hosts/pinned.js';

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'wirelens-test-hosts');

function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', ...options });
  if (error) throw error;
  return status ?? 1;
}

function install(folder, packages) {
  const mark = join(folder, 'installed');
  if (existsSync(mark) && readFileSync(mark, 'utf8') === packages.join('\n')) return;
  mkdirSync(folder, { recursive: true });
  const flags = ['--save-exact', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  if (run('npm', ['install', '--prefix', folder, ...flags, ...packages]) !== 0) process.exit(1);
  writeFileSync(mark, packages.join('\n'));
}

if (process.platform !== 'linux' || process.arch !== 'x64') {
  console.error('test:hosts needs Linux on x64, with unshare and ip.');
  process.exit(1);
}
for (const [name, packages] of Object.entries(INSTALLS)) install(join(cache, name), packages);

const home = mkdtempSync(join(tmpdir(), 'wirelens-test-hosts-'));
const env = {
  PATH: `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`,
  HOME: home,
  NO_COLOR: process.env.NO_COLOR,
  WIRELENS_HOSTS_CACHE: cache,
  WIRELENS_HOSTS_SEED: process.env.WIRELENS_HOSTS_SEED,
};
const vitest = [
  'node_modules/vitest/vitest.mjs',
  'run',
  '--config',
  'tests/hosts/vitest.config.js',
  ...process.argv.slice(2),
];
const isolated = ['-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', process.execPath, ...vitest];
process.exitCode = run('unshare', isolated, { env });
rmSync(home, { recursive: true, force: true });
