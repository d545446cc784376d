// Usage: npm run test:windows [-- PATTERN]. Runs tests/windows on Windows's Node: natively, or under Wine.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const TIME_LIMIT_MS = 7 * 60_000;

const cwd = fileURLToPath(new URL('..', import.meta.url));
const patterns = process.argv.slice(2).map((pattern) => `--test-name-pattern=${pattern}`);
const tests = ['--test-reporter=spec', ...patterns, 'tests/windows/cli.js'];

function underWine(node) {
  const folder = mkdtempSync(join(tmpdir(), 'wirelens-wine-'));
  const env = {
    ...process.env,
    WINEPREFIX: join(folder, 'prefix'),
    WINEDEBUG: '-all',
    // No offer to download Mono and Gecko, and no entries in the user's menus.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
    DISPLAY: undefined,
  };
  // Node under Wine cannot write to a Unix pipe.
  const log = openSync(join(folder, 'log'), 'a');
  const run = (program, ...args) => {
    const options = { cwd, env, stdio: ['ignore', log, log], timeout: TIME_LIMIT_MS };
    const { status, error } = spawnSync(program, args, options);
    if (error) console.error(error.message);
    return status === 0;
  };
  try {
    // Node refuses the version of Windows that Wine claims by default.
    return (
      run('wine', 'wineboot', '-i') && run('wine', 'winecfg', '-v', 'win10') && run('wine', node, ...tests)
    );
  } finally {
    // These reach only the programs of this prefix.
    run('wineserver', '-k');
    run('wineserver', '-w');
    closeSync(log);
    console.log(readFileSync(join(folder, 'log'), 'utf8'));
    rmSync(folder, { recursive: true, force: true });
  }
}

const node = process.env.WIRELENS_TEST_WINDOWS_NODE;
if (process.platform === 'win32') {
  process.exitCode = spawnSync(process.execPath, tests, { cwd, stdio: 'inherit' }).status ?? 1;
} else if (node) {
  process.exitCode = underWine(node) ? 0 : 1;
} else {
  console.error('This needs Wine, and a node.exe in WIRELENS_TEST_WINDOWS_NODE. See docs/contributing.md.');
  process.exitCode = 2;
}
