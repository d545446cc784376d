// Secrets by key: in the OS keychain or, without one, in a private file.
import { createHash } from 'node:crypto';
import type { AsyncEntry } from '@napi-rs/keyring';
import { asString, dig, type JsonObject } from '@shared/json/values';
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

/** For many secrets at a time: it reads the file once, and `save` writes it once. */
export class SecretBatch {
  private stored?: Promise<JsonObject>;
  private readonly changes = new Map<string, string | undefined>();

  /** The file goes first: it has a key only if the keychain did not take the newest value. */
  async get(key: string): Promise<string | undefined> {
    return (await this.fromFile(key)) ?? (await inKeychain(key, (entry) => entry.getPassword())) ?? undefined;
  }

  async set(key: string, value: string): Promise<void> {
    const kept = await inKeychain(key, (entry) => entry.setPassword(value).then(() => true));
    if (kept) await this.dropFromFile(key);
    else this.changes.set(key, value);
  }

  async delete(key: string): Promise<void> {
    await inKeychain(key, (entry) => entry.deleteCredential());
    await this.dropFromFile(key);
  }

  async save(): Promise<void> {
    if (this.changes.size > 0)
      await file.update(() => [...this.changes].map(([key, value]) => [['secrets', key], value]));
  }

  private async fromFile(key: string): Promise<string | undefined> {
    if (this.changes.has(key)) return this.changes.get(key);
    return asString(dig(await (this.stored ??= file.read()), 'secrets', key));
  }

  private async dropFromFile(key: string): Promise<void> {
    if ((await this.fromFile(key)) !== undefined) this.changes.set(key, undefined);
  }
}

export const getSecret = (key: string): Promise<string | undefined> => new SecretBatch().get(key);

export async function setSecret(key: string, value: string): Promise<void> {
  const batch = new SecretBatch();
  await batch.set(key, value);
  await batch.save();
}

export async function deleteSecret(key: string): Promise<void> {
  const batch = new SecretBatch();
  await batch.delete(key);
  await batch.save();
}

/** The file that takes secrets, or undefined where the keychain does. */
export async function secretsFileInUse(): Promise<string | undefined> {
  const reachable = await inKeychain('probe', (entry) => entry.getPassword().then(() => true));
  return reachable ? undefined : file.path;
}
