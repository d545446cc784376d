// Which saved servers are legacy, so that they need not get server/discover at each connect. docs/transports.md describes it.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { maskedTarget } from '@shared/describe-server';
import { asObject, asString, dig } from '@shared/json/values';
import type { ServerConfig } from '@shared/server-config';
import type { Change } from '../../platform/storage/json-changes';
import { JsonFile } from '../../platform/storage/json-file';
import { listServers } from '../config/saved-servers';

/** A server that gains 2026-07-28 may still respond to `initialize` exactly as before. */
const LIFETIME_MS = 24 * 3600_000;

const file = new JsonFile('eras.json', 1);

function modifiedAt(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.mtimeMs : undefined;
  } catch {
    // Most arguments are no paths.
    return undefined;
  }
}

/** Changes with the command or URL, and with any file that the command line names. */
function targetDigest(server: ServerConfig): string {
  const { command, args = [], cwd = '' } = server;
  const times = command ? [command, ...args].map((word) => modifiedAt(resolve(cwd, word))) : [];
  return createHash('sha256')
    .update(JSON.stringify([maskedTarget(server), cwd, times]))
    .digest('hex');
}

/** The digest of its result for `initialize`, if it was lately seen to be legacy. */
export async function recallLegacy(server: ServerConfig): Promise<string | undefined> {
  const entry = asObject(dig(await file.read(), 'servers', server.name));
  const age = Date.now() - Date.parse(asString(entry.seen) ?? '');
  const holds = age >= 0 && age < LIFETIME_MS && entry.target === targetDigest(server);
  return holds ? asString(entry.initialize) : undefined;
}

/** Without `initialize`, the server is forgotten. So is any that is not saved. */
export async function rememberLegacy(server: ServerConfig, initialize: string | undefined): Promise<void> {
  const saved = new Set((await listServers()).map(({ name }) => name));
  const kept = initialize !== undefined && saved.has(server.name);
  if (!kept && dig(await file.read(), 'servers', server.name) === undefined) return;
  await file.update(({ servers }): Change[] => {
    const others = Object.entries(asObject(servers)).filter(
      ([name]) => name !== server.name && saved.has(name),
    );
    const own = { seen: new Date().toISOString(), target: targetDigest(server), initialize };
    return [[['servers'], Object.fromEntries(kept ? [...others, [server.name, own]] : others)]];
  });
}
