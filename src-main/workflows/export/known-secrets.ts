// A recording holds its server's secrets masked, but a server may echo them. These are the values to look for.
import { unescape } from 'node:querystring';
import { maskedTarget, targetOf } from '@shared/describe-server';
import { MASK, maskServer } from '@shared/masking';
import type { RecordedServer } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { SavedLogins } from '../../connect/auth/saved-logins';
import { listServers, readServer } from '../../connect/config/saved-servers';
import { valuesOf } from '../../connect/config/server-secrets';
import { expandVariables } from '../../connect/config/variables';
import { escapeRegExp, isSecretKey } from './secret-finder';

type Known = [value: string, label: string];

/** Any variable is masked in a recording, but `MODE=dev` should not take "dev" out of every message. */
function isTelling([value, label]: Known): boolean {
  if (/^(true|false)$/i.test(value)) return false;
  return (
    isSecretKey(label) ||
    !/^(env|headers)\./.test(label) ||
    value.length >= 12 ||
    (value.length >= 6 && /\d/.test(value) && /\D/.test(value))
  );
}

/** The parts of `value` that stand where `masked` has its masks. */
function hiddenParts(value: string, masked: string): string[] {
  const around = masked.split(MASK).map(escapeRegExp);
  const parts = new RegExp(`^${around.join('(.*?)')}$`, 's').exec(value)?.slice(1) ?? [value];
  return parts.flatMap((part) => [part, unescape(part)]);
}

function secretsOf(server: ServerConfig): Known[] {
  const masks = valuesOf(maskServer(server));
  return [...valuesOf(server)].flatMap(([place, value]) =>
    hiddenParts(value, masks.get(place) ?? MASK).map((part): Known => [part, place]),
  );
}

async function loginSecrets({ url = '' }: Pick<ServerConfig, 'url'>): Promise<Known[]> {
  if (!URL.canParse(url)) return [];
  const { grant, clients } = await new SavedLogins(new URL(url)).read();
  const secrets = [
    [grant?.accessToken, 'access token'],
    [grant?.refreshToken, 'refresh token'],
    ...clients.map((client) => [client.client_secret, 'client secret']),
  ];
  return secrets.filter((secret): secret is Known => secret[0] !== undefined);
}

/** From the live connection, the saved servers that have this name or target, their logins, and this process's variables. */
export async function knownSecrets(recorded: RecordedServer, live?: ServerConfig): Promise<Known[]> {
  const servers = live ? [live] : [];
  for (const { name, server } of await listServers())
    if (server && (name === recorded.name || maskedTarget(server) === targetOf(recorded)))
      servers.push(expandVariables((await readServer(name)).server));
  // A stdio server inherits the whole environment.
  const variables = Object.entries(process.env).flatMap(([name, value]): Known[] =>
    value && (isSecretKey(name) || recorded.env?.[name] === MASK) ? [[value, `env.${name}`]] : [],
  );
  const logins = await Promise.all([recorded, ...servers].map(loginSecrets));
  return [...servers.flatMap(secretsOf), ...logins.flat(), ...variables].filter(isTelling);
}
