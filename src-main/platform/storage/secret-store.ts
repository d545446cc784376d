// Secrets by key: in the OS keychain or, without one, in a private file.
import { createHash } from 'node:crypto';
import type { AsyncEntry } from '@napi-rs/keyring';
import { asString, dig } from '@shared/json/values';
import { homePath } from '../home';
import { JsonFile } from './json-file';

const file = new JsonFile('secrets.json', 1);

/** Undefined where the keychain is absent, locked, turned off, or refuses, as Windows does a long value. */
async function inKeychain<Result>(
  key: string,
  act: (entry: AsyncEntry) => Promise<Result>,
): Promise<Result | undefined> {
  if (process.env.WIRELENS_KEYCHAIN === 'off') return undefined;
  const home = createHash('sha256').update(homePath()).digest('hex').slice(0, 12);
  try {
    const keyring = await import('@napi-rs/keyring');
    // Left to itself the library falls back to Linux's kernel keyring, which forgets at a reboot.
    return await act(
      new keyring.AsyncEntry('Wirelens', `${home}/${key}`, { linux: { store: 'secret-service' } }),
    );
  } catch {
    return undefined;
  }
}

async function fromFile(key: string): Promise<string | undefined> {
  return asString(dig(await file.read(), 'secrets', key));
}

async function dropFromFile(key: string): Promise<void> {
  if ((await fromFile(key)) !== undefined) await file.update(() => [[['secrets', key], undefined]]);
}

/** The file goes first: it has a key only if the keychain did not take the newest value. */
export async function getSecret(key: string): Promise<string | undefined> {
  return (await fromFile(key)) ?? (await inKeychain(key, (entry) => entry.getPassword())) ?? undefined;
}

export async function setSecret(key: string, value: string): Promise<void> {
  const kept = await inKeychain(key, (entry) => entry.setPassword(value).then(() => true));
  await (kept ? dropFromFile(key) : file.update(() => [[['secrets', key], value]]));
}

export async function deleteSecret(key: string): Promise<void> {
  await inKeychain(key, (entry) => entry.deleteCredential());
  await dropFromFile(key);
}

/** The file that takes secrets, or undefined where the keychain does. */
export async function secretsFileInUse(): Promise<string | undefined> {
  const reachable = await inKeychain('probe', (entry) => entry.getPassword().then(() => true));
  return reachable ? undefined : file.path;
}
