// A saved server holds its secrets masked, and under `secrets` the key of each in the secret store.
import { randomUUID } from 'node:crypto';
import { asObject, asString } from '@shared/json/values';
import { hiddenParts, LOGIN_SECRETS, MASK, maskServer } from '@shared/masking';
import type { ServerConfig } from '@shared/server-config';
import type { SecretBatch } from '../../platform/storage/secret-store';

type Sensitive = Pick<ServerConfig, 'command' | 'url' | 'args' | 'env' | 'headers' | 'login'>;

/** The values that may be secret, by place: `url`, `args.2`, `env.API_KEY`, `headers.Authorization`, `login.token`. */
export function valuesOf(server: Sensitive): Map<string, string> {
  const values = new Map<string, string>();
  for (const field of ['command', 'url'] as const) if (server[field]) values.set(field, server[field]);
  for (const field of ['args', 'env', 'headers'] as const)
    for (const [key, value] of Object.entries(server[field] ?? {})) values.set(`${field}.${key}`, value);
  for (const field of LOGIN_SECRETS)
    if (server.login?.[field]) values.set(`login.${field}`, server.login[field]);
  for (const [key, value] of Object.entries(server.login?.params ?? {}))
    values.set(`login.params.${key}`, value);
  return values;
}

export function withValues(server: ServerConfig, values: Map<string, string>): ServerConfig {
  const result = { ...server };
  for (const field of ['command', 'url'] as const)
    if (server[field]) result[field] = values.get(field) ?? server[field];
  if (server.args) result.args = server.args.map((value, index) => values.get(`args.${index}`) ?? value);
  for (const field of ['env', 'headers'] as const) {
    const pairs = Object.entries(server[field] ?? {});
    if (server[field])
      result[field] = Object.fromEntries(
        pairs.map(([key, value]) => [key, values.get(`${field}.${key}`) ?? value]),
      );
  }
  if (server.login) {
    const login = (result.login = { ...server.login });
    for (const field of LOGIN_SECRETS)
      if (login[field]) login[field] = values.get(`login.${field}`) ?? login[field];
    login.params &&= Object.fromEntries(
      Object.entries(login.params).map(([key, value]) => [key, values.get(`login.params.${key}`) ?? value]),
    );
  }
  return result;
}

export function secretKeysOf(entry: unknown): Map<string, string> {
  const pairs = Object.entries(asObject(asObject(entry).secrets));
  return new Map(
    pairs.flatMap(([place, key]) => (asString(key)?.startsWith('server/') ? [[place, String(key)]] : [])),
  );
}

/** Changed secrets get new keys, so the stored entry stays whole until it is replaced. */
export async function putSecretsAway(
  server: ServerConfig,
  storedKeys: Map<string, string>,
  store: SecretBatch,
): Promise<{ masked: ServerConfig; secrets?: Record<string, string> }> {
  const masks = valuesOf(maskServer(server));
  const secrets: [string, string][] = [];
  for (const [place, value] of valuesOf(server)) {
    if (value === '' || masks.get(place) === value) {
      masks.delete(place);
      continue;
    }
    let key = storedKeys.get(place);
    if (!key || (await store.get(key)) !== value) {
      key = `server/${randomUUID()}`;
      store.set(key, value);
    }
    secrets.push([place, key]);
  }
  return {
    masked: withValues(server, masks),
    secrets: secrets.length > 0 ? Object.fromEntries(secrets) : undefined,
  };
}

/** The file may have been written by a version that masked more, or less. None hid a URL's parameters under one mask. */
function isOlderMask(place: string, secret: string, mask: string): boolean {
  const parts = hiddenParts(secret, mask);
  return parts !== undefined && (place !== 'url' || parts.every((part) => !part.includes('&')));
}

/** A value that was typed over its mask in the file wins. `missing` has the places that are still masked. */
export async function fetchSecrets(
  stored: ServerConfig,
  keys: Map<string, string>,
  store: SecretBatch,
): Promise<{ server: ServerConfig; missing: string[] }> {
  const masks = valuesOf(stored);
  const places = [...keys.keys()].filter((place) => masks.get(place)?.includes(MASK));
  const found = new Map<string, string>();
  for (const place of places) {
    const secret = await store.get(keys.get(place) as string);
    if (secret !== undefined) found.set(place, secret);
  }
  // A secret that does not fit the stored text belongs to a URL or argument that was since edited.
  const expected = valuesOf(maskServer(withValues(stored, found)));
  const fits = (place: string, secret: string, mask = ''): boolean =>
    expected.get(place) === mask || isOlderMask(place, secret, mask);
  const missing = places.filter((place) => {
    const secret = found.get(place);
    return secret === undefined || !fits(place, secret, masks.get(place));
  });
  for (const place of missing) found.delete(place);
  return { server: withValues(stored, found), missing };
}
