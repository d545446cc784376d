// A recording holds its server's secrets masked, but a server may echo them. These are the values to look for.
import { unescape } from 'node:querystring';
import { maskedTarget } from '@shared/describe-server';
import { hiddenParts, MASK, maskServer } from '@shared/masking';
import type { RecordedServer } from '@shared/records';
import { assignmentsIn, partsOfSecret } from '@shared/secrets/assignments';
import { secrecyOf } from '@shared/secrets/names';
import { shapesIn } from '@shared/secrets/shapes';
import type { ServerConfig } from '@shared/server-config';
import { SavedAuthorizations } from '../../connect/auth/saved-authorizations';
import { listServers, readServer } from '../../connect/config/saved-servers';
import { valuesOf } from '../../connect/config/server-secrets';
import { expandVariables } from '../../connect/config/variables';

type Known = [value: string, label: string];

/** Any variable is masked in a recording, but `MODE=dev` should not take "dev" out of every message. */
function isTelling([value, label]: Known): boolean {
  if (/^(true|false)$/i.test(value) || value.includes(MASK)) return false;
  return (
    secrecyOf(label.replace(/^\w+\./, '')) === 'always' ||
    !/^(env|headers)\./.test(label) ||
    value.length >= 12 ||
    (value.length >= 6 && /\d/.test(value) && /\D/.test(value))
  );
}

/** What masking hides of a server's settings, and each value in that: a password without its user, one cookie. */
export function secretsOf(server: ServerConfig | RecordedServer): Known[] {
  const masks = valuesOf(maskServer({ ...server, transport: undefined }));
  return [...valuesOf(server)]
    .flatMap(([place, value]) =>
      (hiddenParts(value, masks.get(place) ?? MASK) ?? [value])
        .flatMap((part) => [part, unescape(part), ...partsOfSecret(place, part)])
        .concat([...shapesIn(value), ...assignmentsIn(value, 'payload')].map((hit) => hit.value))
        .map((part): Known => [part, place]),
    )
    .filter(isTelling);
}

async function loginSecrets({ url = '' }: Pick<ServerConfig, 'url'>): Promise<Known[]> {
  if (!URL.canParse(url)) return [];
  const { grant, clients } = await new SavedAuthorizations(new URL(url)).read();
  const secrets = [
    [grant?.accessToken, 'access token'],
    [grant?.refreshToken, 'refresh token'],
    ...clients.map((client) => [client.client_secret, 'client secret']),
  ];
  return secrets.filter((secret): secret is Known => secret[0] !== undefined);
}

/** From the live connection, the saved servers that have this name or target, their tokens, and this process's variables. */
export async function knownSecrets(recorded: RecordedServer, live?: ServerConfig): Promise<Known[]> {
  const servers = live ? [live] : [];
  for (const { name, server } of await listServers())
    if (
      server &&
      (name === recorded.name || maskedTarget(server) === maskedTarget({ ...recorded, transport: undefined }))
    )
      servers.push(expandVariables((await readServer(name)).server));
  // A stdio server inherits the whole environment.
  const variables = Object.entries(process.env).flatMap(([name, value]): Known[] =>
    value && (secrecyOf(name) === 'always' || recorded.env?.[name] === MASK) ? [[value, `env.${name}`]] : [],
  );
  const logins = await Promise.all([recorded, ...servers].map(loginSecrets));
  return [...servers.flatMap(secretsOf), ...[...logins.flat(), ...variables].filter(isTelling)];
}
