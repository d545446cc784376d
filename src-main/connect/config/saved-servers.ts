import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '@shared/format';
import { asObject, isObject, type JsonObject } from '@shared/json/values';
import type { ServerConfig } from '@shared/server-config';
import type { Change } from '../../platform/storage/json-changes';
import { JsonFile } from '../../platform/storage/json-file';
import { SecretBatch } from '../../platform/storage/secret-store';
import { entryFields, serverFromEntry } from './server-entry';
import { fetchSecrets, putSecretsAway, secretKeysOf } from './server-secrets';

/** A usable entry has `server`, with the secrets that Wirelens put away still masked. Any other has `problem`. */
export interface SavedServer {
  name: string;
  server?: ServerConfig;
  problem?: string;
}

/** For editing: `missing` names the secrets that could not be fetched and are still masked. */
interface ServerWithSecrets {
  server: ServerConfig;
  missing: string[];
}

export interface Saving {
  server: ServerConfig;
  /** The name of the saved server whose place it takes. */
  replaces?: string;
}

const file = new JsonFile('servers.json', 1);

function entriesIn({ mcpServers = {} }: JsonObject): Map<string, unknown> {
  if (!isObject(mcpServers)) throw new Error(`${file.path}: mcpServers is not an object.`);
  return new Map(Object.entries(mcpServers));
}

function unknownServer(name: string, entries: Map<string, unknown>): Error {
  const saved = entries.size > 0 ? `Saved servers: ${[...entries.keys()].join(', ')}.` : 'None is saved yet.';
  return new Error(`There is no saved server named "${name}". ${saved}`);
}

function describe(name: string, entry: unknown): SavedServer {
  try {
    return { name, server: serverFromEntry(name, entry) };
  } catch (error) {
    return { name, problem: `${file.path}: ${messageOf(error)}` };
  }
}

/** The servers as they are saved now. However many of them are read, each file is read once. */
export async function savedServers(): Promise<{
  list(): SavedServer[];
  read(name: string): Promise<ServerWithSecrets>;
}> {
  const entries = entriesIn(await file.read());
  const store = new SecretBatch();
  return {
    list: () => [...entries].map(([name, entry]) => describe(name, entry)),
    async read(name) {
      if (!entries.has(name)) throw unknownServer(name, entries);
      const { server, problem } = describe(name, entries.get(name));
      if (!server) throw new Error(problem);
      return fetchSecrets(server, secretKeysOf(entries.get(name)), store);
    },
  };
}

export async function listServers(): Promise<SavedServer[]> {
  return (await savedServers()).list();
}

export async function readServer(name: string): Promise<ServerWithSecrets> {
  return (await savedServers()).read(name);
}

export async function loadServer(name: string): Promise<ServerConfig> {
  const { server, missing } = await readServer(name);
  if (missing.length === 0) return server;
  throw new Error(
    `The secret store has no value for ${missing.join(', ')} of "${name}". Unlock the keychain, or enter it again in the server's settings.`,
  );
}

/** Changes the entries, then forgets the secrets that none of them refers to any more. */
async function updateEntries(decide: (entries: Map<string, unknown>) => Promise<Change[]>): Promise<void> {
  const keysIn = (content: JsonObject): string[] =>
    [...entriesIn(content).values()].flatMap((entry) => [...secretKeysOf(entry).values()]);
  let before: string[] = [];
  const after = await file.update((content) => {
    before = keysIn(content);
    return decide(entriesIn(content));
  });
  const kept = new Set(keysIn(after));
  const store = new SecretBatch();
  for (const key of before) if (!kept.has(key)) store.delete(key);
  await store.save();
}

/** Adds the server, or replaces the one named `replaces`. It never overwrites any other. */
export function saveServer(server: ServerConfig, replaces?: string): Promise<void> {
  return saveServers([{ server, replaces }]);
}

/** As `saveServer`, in one write: all are saved or none is. Their names have to differ. */
export function saveServers(savings: Saving[]): Promise<void> {
  return updateEntries(async (entries) => {
    for (const { server, replaces } of savings) {
      const { name } = server;
      serverFromEntry(name, server);
      if (name !== replaces && entries.has(name))
        throw new Error(`A server named "${name}" is already saved.`);
    }
    const store = new SecretBatch();
    const changes: Change[] = [];
    for (const saving of savings) changes.push(...(await changesFor(saving, entries, store)));
    await store.save();
    return changes;
  });
}

async function changesFor(
  { server, replaces }: Saving,
  entries: Map<string, unknown>,
  store: SecretBatch,
): Promise<Change[]> {
  const { name } = server;
  const stored = replaces === undefined ? undefined : entries.get(replaces);
  const old = JSON.parse(JSON.stringify(asObject(stored))) as JsonObject;
  const { masked, secrets } = await putSecretsAway(server, secretKeysOf(old), store);
  const fields: JsonObject = { ...entryFields(masked), secrets, serverUrl: undefined };
  if (old.type === 'sse' && server.transport !== 'sse') fields.type = undefined;
  if (name === replaces && isObject(stored))
    return Object.entries(fields)
      .filter(([field, value]) => !isDeepStrictEqual(value, old[field]))
      .map(([field, value]) => [['mcpServers', name, field], value]);
  const added: Change = [['mcpServers', name], { ...old, ...fields }];
  return stored === undefined || name === replaces
    ? [added]
    : [added, [['mcpServers', replaces ?? ''], undefined]];
}

export function removeServer(name: string): Promise<void> {
  return updateEntries(async (entries) => {
    if (!entries.has(name)) throw unknownServer(name, entries);
    return [[['mcpServers', name], undefined]];
  });
}
