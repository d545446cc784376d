import { existsSync, readFileSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { homePath } from '../../src-main/platform/home';
import {
  deleteSecret,
  getSecret,
  secretsFileInUse,
  setSecret,
} from '../../src-main/platform/storage/secret-store';
import { tempDir } from '../support/temp';

// Stands in for the keychain, which a test must not touch.
const keychain = vi.hoisted(() => ({ entries: new Map<string, string>(), present: true }));
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    account: string;
    constructor(_service: string, account: string) {
      if (!keychain.present) throw new Error('No Secret Service');
      this.account = account;
    }
    getPassword = async () => keychain.entries.get(this.account) ?? null;
    deleteCredential = async () => keychain.entries.delete(this.account);
    setPassword = async (value: string) => {
      if (value.length > 1280) throw new Error('Too long');
      keychain.entries.set(this.account, value);
    };
  },
}));

beforeEach(() => {
  vi.stubEnv('WIRELENS_HOME', tempDir()).stubEnv('WIRELENS_KEYCHAIN', '');
  keychain.entries.clear();
  keychain.present = true;
});

test('with a keychain no file is written, and another home folder does not see the secret', async () => {
  await setSecret('k', 'v');
  expect(await getSecret('k')).toBe('v');
  expect(await secretsFileInUse()).toBeUndefined();
  expect(existsSync(homePath('secrets.json'))).toBe(false);
  vi.stubEnv('WIRELENS_HOME', tempDir());
  expect(await getSecret('k')).toBeUndefined();
});

test('without a keychain the file is used and named', async () => {
  keychain.present = false;
  await setSecret('k', 'v');
  expect(await getSecret('k')).toBe('v');
  expect(await secretsFileInUse()).toBe(homePath('secrets.json'));
});

test('the newest value wins, wherever it had to go, and deleting clears both places', async () => {
  const long = 'x'.repeat(2000);
  for (const value of ['first', long, 'third', long]) {
    await setSecret('k', value);
    expect(await getSecret('k')).toBe(value);
  }
  await deleteSecret('k');
  expect(keychain.entries.size).toBe(0);
  expect(readFileSync(homePath('secrets.json'), 'utf8')).not.toContain(long);
});
