// The unpacked Linux app, which is what a deb and an AppImage hold.
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isRoot } from '../../src-main/apps/launcher/linux-packages';
import { expect, test } from '../support/app';
import { ROOT } from '../support/paths';
import { tempDir } from '../support/temp';
import { expectCallWorks, expectTapWorks, expectWindowCallsATool, run } from './installed';

const AS_ROOT = isRoot() ? ['--no-sandbox'] : [];
let app: string;
let link: string;

test.beforeAll(async () => {
  const output = join(tempDir(), 'with space');
  await run(process.execPath, ['scripts/package.js', '--dir', `--config.directories.output=${output}`], {
    cwd: ROOT,
  });
  const folder = join(
    output,
    readdirSync(output).find((name) => name.endsWith('unpacked')),
  );
  app = join(folder, 'wirelens');
  link = join(tempDir(), 'wirelens');
  symlinkSync(join(folder, 'resources/bin/wirelens'), link);
});

test('its window calls a tool, and takes no debugger', async () => {
  const stderr = await expectWindowCallsATool(app, [
    ...AS_ROOT,
    '--inspect=0',
    '--disable-gpu',
    '--remote-debugging-port=0',
  ]);
  expect(stderr).not.toContain('Debugger listening');
});

test('its command line works through a link, and as the app itself', async () => {
  await expectCallWorks(link);
  await expectCallWorks(app, AS_ROOT);
});

test('its tap works in a host', () => expectTapWorks(link));

test('the keychain module loads, and a private CA’s variable is passed on', async () => {
  const script = `const { AsyncEntry } = require(path.resolve(process.execPath, '../resources/app.asar/node_modules/@napi-rs/keyring'));
    console.log(typeof AsyncEntry, process.env.NODE_EXTRA_CA_CERTS)`;
  const env = { ELECTRON_RUN_AS_NODE: '1', NODE_EXTRA_CA_CERTS: '/dev/null' };
  expect(await run(app, ['-e', script], { env })).toBe('function /dev/null\n');
});
