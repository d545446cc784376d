// Secrets in a file, under AES-256-GCM with a key in the keychain. Windows's keychain holds only 1,280 characters an entry.
import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto';
import { asString } from '@shared/json/values';
import type { Change } from './json-changes';
import { JsonFile } from './json-file';
import { inKeychain, isKeychainOff, readKeychain } from './keychain';

interface Key {
  id: string;
  key: Buffer;
}

const CIPHER = 'aes-256-gcm';
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG = { authTagLength: 16 };

export const encryptedFile = new JsonFile('encrypted-secrets.json', 1);

/** macOS may ask the user at each read. */
const keys = new Map<string, Buffer>();

async function keyOf(id: string | undefined): Promise<Buffer | undefined> {
  if (id === undefined || isKeychainOff()) return undefined;
  const key = keys.get(id) ?? Buffer.from((await readKeychain(`key/${id}`)) ?? '', 'base64');
  if (key.length !== KEY_BYTES) return undefined;
  keys.set(id, key);
  return key;
}

/** A key that cannot be read may only be locked away, so a new one gets a new id and replaces none. */
async function keyForWriting(): Promise<Key | undefined> {
  let id = asString((await encryptedFile.read()).key);
  if (!(await keyOf(id))) {
    id = randomUUID();
    await inKeychain(`key/${id}`, (entry) => entry.setPassword(randomBytes(KEY_BYTES).toString('base64')));
  }
  const key = await keyOf(id);
  return id && key ? { id, key } : undefined;
}

/** Undefined if the key is out of reach, or the stored text was changed. */
export async function decrypt(name: string, stored: unknown): Promise<string | undefined> {
  const [id, ...parts] = asString(stored)?.split(':') ?? [];
  const [nonce, tag, data] = parts.map((part) => Buffer.from(part, 'base64'));
  const key = await keyOf(id);
  if (!key || !nonce || !tag || !data) return undefined;
  try {
    const decipher = createDecipheriv(CIPHER, key, nonce, TAG).setAAD(Buffer.from(name)).setAuthTag(tag);
    return Buffer.concat([decipher.update(data), decipher.final()]).toString('utf16le');
  } catch {
    return undefined;
  }
}

function encrypt(name: string, value: string, { id, key }: Key): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce, TAG).setAAD(Buffer.from(name));
  // UTF-8 would not keep half a surrogate pair.
  const data = Buffer.concat([cipher.update(value, 'utf16le'), cipher.final()]);
  return [id, ...[nonce, cipher.getAuthTag(), data].map((part) => part.toString('base64'))].join(':');
}

/** False, with nothing written, unless the keychain gives the key back. */
export async function writeEncrypted(values: [name: string, value: string][]): Promise<boolean> {
  const key = await keyForWriting();
  if (!key) return false;
  await encryptedFile.update(() => [
    [['key'], key.id],
    ...values.map(([name, value]): Change => [['secrets', name], encrypt(name, value, key)]),
  ]);
  return true;
}
