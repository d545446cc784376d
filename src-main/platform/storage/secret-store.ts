// Secrets by name: encrypted with a key in the OS keychain or, without a keychain, in a private file.
import { createHash } from 'node:crypto';
import { messageOf } from '@shared/format';
import { asObject, asString, type JsonObject } from '@shared/json/values';
import { homePath } from '../home';
import { decrypt, encryptedFile, writeEncrypted } from './encrypted-secrets';
import { JsonFile } from './json-file';
import { inKeychain, isKeychainOff, readKeychain } from './keychain';
import { lock } from './lock';
import { StoredFileError } from './stored-file-error';

/** A value of undefined deletes the secret. */
type Changes = [name: string, value: string | undefined][];

/** Long enough for another process's user to type the keychain's password. */
const LOCK_WAIT_MS = 60_000;
const LONGEST_WINDOWS_ENTRY = 1280;

const plainFile = new JsonFile('secrets.json', 1);
/** A keychain can answer, and still refuse the key. */
let savedUnencrypted = false;

const secretsIn = async (file: JsonFile): Promise<JsonObject> => asObject((await file.read()).secrets);

/** Version 0.1.0 gave each secret a keychain entry of its own. */
function ownEntry(name: string): string {
  return `${createHash('sha256').update(homePath()).digest('hex').slice(0, 12)}/${name}`;
}

/** For many secrets at a time: it reads each file once, and `save` writes it once. */
export class SecretBatch {
  private plain?: Promise<JsonObject>;
  private encrypted?: Promise<JsonObject>;
  private readonly changes = new Map<string, string | undefined>();

  /** The plain file goes first: it has a name only if its newest value could not be encrypted. */
  async get(name: string): Promise<string | undefined> {
    if (this.changes.has(name)) return this.changes.get(name);
    const plain = asString((await (this.plain ??= secretsIn(plainFile)))[name]);
    if (plain !== undefined) {
      // Any other value was saved without a keychain, as over SSH, and has to go on working there.
      if (process.platform === 'win32' && plain.length > LONGEST_WINDOWS_ENTRY) await migrate(name, plain);
      return plain;
    }
    const encrypted = (await (this.encrypted ??= secretsIn(encryptedFile)))[name];
    if (encrypted !== undefined) return decrypt(name, encrypted);
    const older = await readKeychain(ownEntry(name));
    // It may have been moved since the file was read.
    if (older === undefined) return decrypt(name, (await secretsIn(encryptedFile))[name]);
    await migrate(name, older);
    return older;
  }

  set(name: string, value: string): void {
    this.changes.set(name, value);
  }

  delete(name: string): void {
    this.changes.set(name, undefined);
  }

  async save(): Promise<void> {
    if (this.changes.size > 0) await alone(() => store([...this.changes]));
  }
}

export const getSecret = (name: string): Promise<string | undefined> => new SecretBatch().get(name);
export const setSecret = (name: string, value: string): Promise<void> => alone(() => store([[name, value]]));
export const deleteSecret = (name: string): Promise<void> => alone(() => store([[name, undefined]]));

/** The file that takes secrets unencrypted, or undefined where the keychain serves. */
export async function secretsFileInUse(): Promise<string | undefined> {
  const answers = await inKeychain('probe', (entry) => entry.getPassword().then(() => true));
  return answers && !savedUnencrypted ? undefined : plainFile.path;
}

/** A change spans several places, and a value that is being moved must not overwrite a newer one. */
async function alone(change: () => Promise<void>): Promise<void> {
  const release = await lock(homePath('secrets'), LOCK_WAIT_MS, () => {}).catch((error: unknown) => {
    throw new StoredFileError(`${plainFile.path} was not saved: ${messageOf(error)}`, { cause: error });
  });
  try {
    await change();
  } finally {
    await release().catch(() => {});
  }
}

async function store(changes: Changes): Promise<void> {
  const values = changes.filter((change): change is [string, string] => change[1] !== undefined);
  if (values.length > 0) {
    savedUnencrypted = !(await encrypt(values));
    if (savedUnencrypted) await write(plainFile, values);
  }
  const deleted = changes.filter(([, value]) => value === undefined).map(([name]) => name);
  await remove(encryptedFile, deleted);
  await removeOlderCopies(deleted);
}

async function encrypt(values: [name: string, value: string][]): Promise<boolean> {
  const isKept = await writeEncrypted(values);
  if (isKept) await removeOlderCopies(values.map(([name]) => name));
  return isKept;
}

/** What cannot be moved, as on a read-only disk, stays where it is and still works. */
async function migrate(name: string, value: string): Promise<void> {
  if (isKeychainOff()) return;
  await alone(async () => {
    const [plain, encrypted] = [await secretsIn(plainFile), await secretsIn(encryptedFile)];
    const newest = plain[name] ?? encrypted[name] ?? (await readKeychain(ownEntry(name)));
    if (newest === value) await encrypt([[name, value]]);
  }).catch(() => {});
}

async function removeOlderCopies(names: string[]): Promise<void> {
  for (const name of names) await inKeychain(ownEntry(name), (entry) => entry.deleteCredential());
  await remove(plainFile, names);
}

async function remove(file: JsonFile, names: string[]): Promise<void> {
  const stored = names.length > 0 ? await secretsIn(file) : {};
  const removals: Changes = names.filter((name) => name in stored).map((name) => [name, undefined]);
  if (removals.length > 0) await write(file, removals);
}

async function write(file: JsonFile, changes: Changes): Promise<void> {
  await file.update(() => changes.map(([name, value]) => [['secrets', name], value]));
}
