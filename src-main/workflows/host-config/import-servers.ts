// From a configuration that was read to saved servers.
import { isDeepStrictEqual } from 'node:util';
import type { ConfigurationView } from '@shared/api/imports';
import { maskedTarget } from '@shared/describe-server';
import { messageOf } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { freeName } from '@shared/server-name';
import { transportKindOf } from '@shared/transport-kind';
import { type SavedServer, savedServers, saveServers, type Saving } from '../../connect/config/saved-servers';
import { serverFromEntry } from '../../connect/config/server-entry';
import { type Configuration, isTapCommand } from './read-config';

/** The name that a server is saved under, or why it is not saved. */
export type Imported = { name: string } | { problem: string };

/** What a host says of a server. The rest of a saved one is the user's. */
const REACH = new Set(['command', 'args', 'env', 'envFile', 'url', 'headers', 'transport']);

/** The same for two servers that came from the same entry of the same file. */
const entryKeyOf = ({ source }: ServerConfig): string | undefined =>
  source?.path && JSON.stringify([source.file, source.path]);

function namesByEntry(saved: SavedServer[]): Map<string | undefined, string> {
  const names = new Map(saved.toReversed().map(({ name, server }) => [server && entryKeyOf(server), name]));
  names.delete(undefined);
  return names;
}

export function detailsOf({
  cwd,
  env = {},
  envFile,
  headers = {},
  transportModule,
  tls,
}: ServerConfig): string[] {
  const details = {
    Folder: cwd,
    Environment: Object.keys(env).join(', '),
    'Environment file': envFile,
    Headers: Object.keys(headers).join(', '),
    'Runs module': transportModule,
    TLS: tls?.skipVerification && 'not verified',
  };
  return Object.entries(details).flatMap(([label, value]) => (value ? `${label}: ${value}` : []));
}

export function viewOf({ servers, ...file }: Configuration, saved: SavedServer[]): ConfigurationView {
  const names = namesByEntry(saved);
  return {
    ...file,
    servers: servers.map(({ server, variables = [], ...found }) => ({
      ...found,
      variables,
      details: server ? detailsOf(server) : [],
      ...(server && {
        target: maskedTarget(server),
        transport: transportKindOf(server),
        savedAs: names.get(entryKeyOf(server)),
      }),
    })),
  };
}

/**
 * Saves them in one write, and one that is refused does not block the rest. An entry that was imported before is
 * brought up to date, and keeps the settings that its host has no field for. No other saved server is ever replaced.
 */
export async function importServers(servers: ServerConfig[]): Promise<Imported[]> {
  const saved = await savedServers();
  const list = saved.list();
  const byEntry = namesByEntry(list);
  const taken = new Set(list.map(({ name }) => name));
  const usable = new Set(list.flatMap(({ name, server }) => (server ? name : [])));
  const savings = new Map<string, Saving>();
  const read = async (name: string): Promise<ServerConfig> =>
    savings.get(name)?.server ?? (await saved.read(name)).server;
  const keep = (server: ServerConfig): string => {
    const { name } = server;
    serverFromEntry(name, server);
    savings.set(name, { server, replaces: usable.has(name) ? name : undefined });
    taken.add(name);
    if (server.source?.path) byEntry.set(entryKeyOf(server), name);
    return name;
  };

  const place = async (server: ServerConfig): Promise<string> => {
    const { name, args } = server;
    const earlier = byEntry.get(entryKeyOf(server));
    if (isTapCommand(args)) {
      if (earlier !== undefined) return earlier;
      // Saved under that name, it would start itself without end.
      if (args?.includes('--server') && !args.includes('--'))
        throw new Error(`"${name}" is a Wirelens tap of a saved server, so there is nothing to import.`);
    }
    if (earlier !== undefined) {
      const own = Object.entries(await read(earlier)).filter(([field]) => !REACH.has(field));
      return keep({ ...Object.fromEntries(own), ...server, name: earlier });
    }
    if ((usable.has(name) || savings.has(name)) && isDeepStrictEqual(await read(name), server)) return name;
    return keep({ ...server, name: freeName(name, taken) });
  };

  const imported: Imported[] = [];
  for (const server of servers)
    imported.push(
      await place(server).then(
        (name) => ({ name }),
        (error: unknown) => ({ problem: messageOf(error) }),
      ),
    );
  if (savings.size > 0) await saveServers([...savings.values()]);
  return imported;
}
