import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { changeSettings, readSettings } from '../../../src-main/platform/settings/settings';
import { bundled } from '../../support/bundle';
import { tempDir } from '../../support/temp';

beforeEach(() => void (process.env.WIRELENS_HOME = tempDir()));

function run(script: string) {
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill());
  return child;
}

test('two processes that save settings at once never undo each other', async () => {
  const module = await bundled('src-main/platform/settings/settings.ts');
  const savers = [
    ['retentionBytes', 'n'],
    ['redactPatterns', '[String(n)]'],
  ].map(([name, value]) =>
    run(`import { deepEqual } from 'node:assert';
      import { changeSettings, readSettings } from '${module}';
      console.log('ready');
      await new Promise((resolve) => process.stdin.resume().on('end', resolve));
      for (let n = 1; n <= 60; n++) {
        await changeSettings({ ${name}: ${value} });
        deepEqual((await readSettings()).${name}, ${value});
      }`),
  );
  await Promise.all(savers.map(({ stdout }) => once(stdout, 'data')));
  for (const { stdin } of savers) stdin.end();

  expect(await Promise.all(savers.map((saver) => once(saver, 'exit')))).toEqual(savers.map(() => [0, null]));
  expect(await readSettings()).toMatchObject({ retentionBytes: 60, redactPatterns: ['60'] });
});

test('a process that is killed while it saves leaves the settings whole, and its lock does not stop the next save', async () => {
  await changeSettings({ theme: 'dark' });
  const saver = run(`import { JsonFile } from '${await bundled('src-main/platform/storage/json-file.ts')}';
    process.stdin.resume();
    await new JsonFile('settings.json', 1).update(() => new Promise(() => console.log('locked')));`);
  await once(saver.stdout, 'data');
  saver.kill('SIGKILL');
  await once(saver, 'exit');

  expect(await readSettings()).toMatchObject({ theme: 'dark' });
  expect(await changeSettings({ retentionBytes: 7 })).toMatchObject({ theme: 'dark', retentionBytes: 7 });
});
