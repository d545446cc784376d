import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { changeSettings, readSettings } from '../../src-main/platform/settings/settings';
import { ROOT } from '../support/paths';
import { tempDir } from '../support/temp';

let path = '';
beforeEach(() => {
  process.env.WIRELENS_HOME = tempDir();
  path = join(process.env.WIRELENS_HOME, 'settings.json');
});

test('a version 1 file opens', async () => {
  copyFileSync(join(ROOT, 'tests/samples/settings-v1.json'), path);
  expect(await readSettings()).toMatchObject({
    retentionBytes: 2 ** 30,
    registryUrl: 'https://registry.example.com',
    theme: 'dark',
  });
});

test('a change leaves the other settings alone, and null brings a default back', async () => {
  await changeSettings({ theme: 'dark' });
  await changeSettings({ retentionBytes: 1000 });
  expect(await readSettings()).toMatchObject({ theme: 'dark', retentionBytes: 1000 });
  await changeSettings({ retentionBytes: null, registryUrl: null });
  expect(await readSettings()).toMatchObject({ theme: 'dark', retentionBytes: 5 * 2 ** 30 });
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ version: 1, theme: 'dark' });
});

test('a wrong value is refused by name, in a change and in the file', async () => {
  await expect(changeSettings({ registryUrl: 'file:///etc' })).rejects.toThrow(/^registryUrl: /);
  await expect(changeSettings({ version: 9 })).rejects.toThrow('There is no setting named version.');
  writeFileSync(path, '{"retentionBytes": "50 GB"}');
  await expect(readSettings()).rejects.toThrow(/settings\.json, retentionBytes: .*expected number/);
  expect(await changeSettings({ retentionBytes: 5 })).toMatchObject({ retentionBytes: 5 });
});
