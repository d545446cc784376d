// From a configuration that was read to saved servers.
import { isDeepStrictEqual } from 'node:util';
import type { ConfigurationView } from '@shared/api/imports';
import { maskedTarget } from '@shared/describe-server';
import type { ServerConfig } from '@shared/server-config';
import { freeName } from '@shared/server-name';
import { transportKindOf } from '@shared/transport-kind';
import { listServers, readServer, type SavedServer, saveServer } from '../../connect/config/saved-servers';
import { type Configuration, isTapCommand } from './read-config';

/** The saved server that came from the same entry of the same file. */
function savedFrom({ source }: ServerConfig, saved: SavedServer[]): string | undefined {
  if (!source?.path) return undefined;
  return saved.find(
    ({ server }) =>
      server?.source?.file === source.file && isDeepStrictEqual(server?.source?.path, source.path),
  )?.name;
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
  return {
    ...file,
    servers: servers.map(({ server, variables = [], ...found }) => ({
      ...found,
      variables,
      details: server ? detailsOf(server) : [],
      ...(server && {
        target: maskedTarget(server),
        transport: transportKindOf(server),
        savedAs: savedFrom(server, saved),
      }),
    })),
  };
}

/**
 * Gives the name that it is saved under. An entry that was imported before is brought up to date, and keeps
 * the settings that its host has no field for. No other saved server is ever replaced.
 */
export async function importServer(server: ServerConfig): Promise<string> {
  const saved = await listServers();
  const earlier = savedFrom(server, saved);
  if (isTapCommand(server.args)) {
    if (earlier !== undefined) return earlier;
    // Saved under that name, it would start itself without end.
    if (server.args?.includes('--server') && !server.args.includes('--'))
      throw new Error(`"${server.name}" is a Wirelens tap of a saved server, so there is nothing to import.`);
  }
  if (earlier !== undefined) {
    const reach = ['command', 'args', 'env', 'envFile', 'url', 'headers', 'transport'];
    const own = Object.entries((await readServer(earlier)).server).filter(
      ([field]) => !reach.includes(field),
    );
    await saveServer({ ...Object.fromEntries(own), ...server, name: earlier }, earlier);
    return earlier;
  }
  const namesake = saved.some((each) => each.name === server.name && each.server);
  if (namesake && isDeepStrictEqual((await readServer(server.name)).server, server)) return server.name;
  const name = freeName(
    server.name,
    saved.map((each) => each.name),
  );
  await saveServer({ ...server, name });
  return name;
}
