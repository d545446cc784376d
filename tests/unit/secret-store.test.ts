import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { homePath } from '../../src-main/platform/home';
import { ROOT } from '../support/paths';
import { tempDir } from '../support/temp';

// Stands in for Windows's keychain, with its limit. tests/integration/keychain.test.ts has a real one.
const keychain = vi.hoisted(() => ({ entries: new Map<string, string>(), state: 'open' }));
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    account: string;
    constructor(_service: string, account: string) {
      if (keychain.state === 'absent') throw new Error('No Secret Service');
      this.account = account;
    }
    getPassword = async () => (keychain.state !== 'unreadable' && keychain.entries.get(this.account)) || null;
    deleteCredential = async () => keychain.entries.delete(this.account);
    setPassword = async (value: string) => {
      if (value.length > 1280) throw new Error('Too long');
      if (keychain.state !== 'forgetful') keychain.entries.set(this.account, value);
    };
  },
}));

const LONG = 'zoë\ud800'.repeat(500);
const sample = (name: string) => join(ROOT, 'tests/samples', name);
const secretsIn = (file: string) => JSON.parse(readFileSync(file, 'utf8')).secrets;
const ownEntry = (name: string) =>
  `${createHash('sha256').update(homePath()).digest('hex').slice(0, 12)}/${name}`;

/** The store of a new process. */
function start(state = 'open') {
  keychain.state = state;
  vi.resetModules();
  return import('../../src-main/platform/storage/secret-store');
}

async function expectSecrets(state: string, expected: Record<string, string>) {
  const { getSecret } = await start(state);
  for (const [name, value] of Object.entries(expected)) expect(await getSecret(name)).toBe(value);
}

beforeEach(() => {
  vi.stubEnv('WIRELENS_HOME', tempDir()).stubEnv('WIRELENS_KEYCHAIN', '');
  keychain.entries.clear();
});

test('with a keychain, values of any length are encrypted under one key, and another home folder does not see them', async () => {
  const { setSecret } = await start();
  await Promise.all([setSecret('short', 'plain to see'), setSecret('long', LONG)]);
  const { getSecret, secretsFileInUse } = await start();
  expect([await getSecret('short'), await getSecret('long')]).toEqual(['plain to see', LONG]);
  expect([keychain.entries.size, await secretsFileInUse()]).toEqual([1, undefined]);
  expect(existsSync(homePath('secrets.json'))).toBe(false);
  expect(readFileSync(homePath('encrypted-secrets.json'), 'utf8')).not.toMatch(/plain to see|zoë/);
  vi.stubEnv('WIRELENS_HOME', tempDir());
  expect(await getSecret('short')).toBeUndefined();
});

test.each(['absent', 'forgetful'])('where the keychain is %s, the file is used and named', async (state) => {
  const { getSecret, setSecret, secretsFileInUse } = await start(state);
  await setSecret('k', 'v');
  expect(await getSecret('k')).toBe('v');
  expect(await secretsFileInUse()).toBe(homePath('secrets.json'));
});

test('the newest value wins, wherever it had to go, and deleting clears every place', async () => {
  for (const [position, state] of ['open', 'absent', 'open', 'unreadable', 'absent'].entries()) {
    await (await start(state)).setSecret('k', `value ${position}`);
    expect(await (await start(state)).getSecret('k')).toBe(`value ${position}`);
  }
  keychain.entries.set(ownEntry('k'), 'oldest');
  const { deleteSecret, getSecret } = await start();
  await deleteSecret('k');
  expect(await getSecret('k')).toBeUndefined();
  expect(['secrets.json', 'encrypted-secrets.json'].map((name) => secretsIn(homePath(name)))).toEqual([
    {},
    {},
  ]);
});

test('a key that cannot be read for a while is not replaced', async () => {
  await (await start()).setSecret('first', '1');
  await (await start('unreadable')).setSecret('second', '2');
  const { getSecret } = await start();
  expect([await getSecret('first'), await getSecret('second')]).toEqual(['1', '2']);
});

test.each(['secrets-v1.json', 'login-v1.json'])(
  '%s, saved without a keychain, goes on working without one',
  async (name) => {
    copyFileSync(sample(name), homePath('secrets.json'));
    for (const state of ['open', 'absent']) await expectSecrets(state, secretsIn(sample(name)));
  },
);

test('version 0.1.0’s own entries, and what Windows refused, move only once the key reads back', async () => {
  const stored = { secrets: { long: LONG, short: 'saved over SSH' } };
  writeFileSync(homePath('secrets.json'), JSON.stringify(stored));
  keychain.entries.set(ownEntry('own'), 'in an entry');
  const expected = { ...stored.secrets, own: 'in an entry' };
  const { platform } = process;
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: platform }));
  Object.defineProperty(process, 'platform', { value: 'win32' });

  await expectSecrets('forgetful', expected);
  expect(secretsIn(homePath('secrets.json'))).toEqual(stored.secrets);
  expect(keychain.entries.has(ownEntry('own'))).toBe(true);

  await expectSecrets('open', expected);
  expect([secretsIn(homePath('secrets.json')), keychain.entries.size]).toEqual([
    { short: 'saved over SSH' },
    1,
  ]);
  await expectSecrets('open', expected);
});

test('a secret that cannot be moved still works', async () => {
  keychain.entries.set(ownEntry('k'), 'v');
  const { getSecret } = await start();
  const { encryptedFile } = await import('../../src-main/platform/storage/encrypted-secrets');
  vi.spyOn(encryptedFile, 'update').mockRejectedValue(new Error('read-only'));
  expect([await getSecret('k'), keychain.entries.get(ownEntry('k'))]).toEqual(['v', 'v']);
});

test('many secrets are encrypted in one write', async () => {
  const { SecretBatch } = await start();
  const { encryptedFile } = await import('../../src-main/platform/storage/encrypted-secrets');
  const update = vi.spyOn(encryptedFile, 'update');
  const values = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`name ${at}`, `value ${at}`]));
  const batch = new SecretBatch();
  for (const [name, value] of Object.entries(values)) batch.set(name, value);
  await batch.save();
  expect(update).toHaveBeenCalledOnce();
  await expectSecrets('open', values);
});

test('a value that is being moved does not overwrite a newer one', async () => {
  keychain.entries.set(ownEntry('k'), 'old');
  const { getSecret, setSecret } = await start();
  await Promise.all([getSecret('k'), setSecret('k', 'new'), getSecret('k')]);
  expect(await getSecret('k')).toBe('new');
});

test('the sample of encrypted secrets opens, but not under another name', async () => {
  const stored = JSON.parse(readFileSync(sample('encrypted-secrets-v1.json'), 'utf8'));
  const [[name, text]] = Object.entries(stored.secrets);
  writeFileSync(
    homePath('encrypted-secrets.json'),
    JSON.stringify({ ...stored, secrets: { [name]: text, other: text } }),
  );
  keychain.entries.set(`key/${stored.key}`, Buffer.alloc(32, 7).toString('base64'));
  const { getSecret } = await start();
  expect([await getSecret(name), await getSecret('other')]).toEqual(['sample-token', undefined]);
});
