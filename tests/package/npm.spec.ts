import { cpSync, existsSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { quoteCommandLine } from '../../src-shared/command-line';
import { findElectron } from '../../src-main/apps/launcher/find-electron';
import { expect, test } from '../support/app';
import { ROOT } from '../support/paths';
import { tempDir } from '../support/temp';
import { expectCallWorks, expectTapWorks, expectWindowCallsATool, run } from './installed';

const QUIET = ['--no-audit', '--no-fund', '--prefer-offline'];
const NOT_COMMITTED = ['.git', 'node_modules', 'dist', 'release', 'test-results'];

/** The tests' Electron with a port for Playwright, so that nothing is downloaded. */
function watchableElectron(): string {
  const folder = tempDir();
  const command = quoteCommandLine([findElectron(), '--disable-gpu', '--remote-debugging-port=0']);
  writeFileSync(join(folder, 'electron'), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  return folder;
}

async function expectInstallWorks(wirelens: string, folder: string) {
  const cli = realpathSync(wirelens);
  expect(cli.startsWith(folder)).toBe(true);
  expect(createRequire(cli).resolve('electron/package.json').startsWith(folder)).toBe(true);
  expect(existsSync(join(cli, '../../../src-main'))).toBe(false);
  await expectCallWorks(wirelens);
  await expectTapWorks(wirelens);
  await expectWindowCallsATool(wirelens, ['open'], { ELECTRON_OVERRIDE_DIST_PATH: watchableElectron() });
}

test('the tarball is small, and works when installed globally', async () => {
  const prefix = tempDir();
  const packed = await run('npm', ['pack', '--json', '--pack-destination', prefix], { cwd: ROOT });
  const [{ filename, size }] = JSON.parse(packed);
  expect(size).toBeLessThan(5_000_000);
  await run('npm', ['install', '--global', '--prefix', prefix, ...QUIET, join(prefix, filename)]);
  await expectInstallWorks(join(prefix, 'bin/wirelens'), prefix);
});

test('an install from a git URL builds itself, and works', async () => {
  const [repository, project] = [tempDir(), tempDir()];
  cpSync(ROOT, repository, { recursive: true, filter: (path) => !NOT_COMMITTED.includes(basename(path)) });
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '--message=all']])
    await run('git', args, { cwd: repository });
  writeFileSync(join(project, 'package.json'), '{}');
  await run('npm', ['install', ...QUIET, `git+${pathToFileURL(repository)}`], { cwd: project });
  await expectInstallWorks(join(project, 'node_modules/.bin/wirelens'), project);
});
