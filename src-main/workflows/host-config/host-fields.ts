// One entry of any host, in Wirelens's terms. Hosts borrow each other's fields, so all are read everywhere.
import type { Dialect } from '@shared/hosts';
import {
  asArray,
  asNumber,
  asObject,
  asString,
  definedFields,
  isObject,
  type JsonObject,
} from '@shared/json/values';
import { MODERN_REVISION, NEWEST_LEGACY_REVISION } from '@shared/revisions';
import type { ServerConfig } from '@shared/server-config';
import { serverFromEntry } from '../../connect/config/server-entry';

const ERAS = new Map([
  ['legacy', NEWEST_LEGACY_REVISION],
  ['modern', MODERN_REVISION],
]);

/** Zero, to a host, means no limit of its own. */
function seconds(value: unknown, perSecond = 1): number | undefined {
  return (asNumber(value) ?? 0) > 0 ? Number(value) / perSecond : undefined;
}

function transportOf({ type, transportType }: JsonObject, host: Dialect): string | undefined {
  const declared = asString(type ?? transportType) ?? '';
  if (declared === 'sse') return 'sse';
  // VS Code's `http` falls back to SSE, and a README's may be meant for it.
  const fallsBack = declared === 'http' && (host === 'vscode' || host === 'generic');
  return host === 'codex' || (/http$/i.test(declared) && !fallsBack) ? 'http' : undefined;
}

function headersOf(entry: JsonObject): unknown {
  const { headers, http_headers: fixed, env_http_headers: named, bearer_token_env_var: bearer } = entry;
  if (!fixed && !named && !bearer) return headers;
  return {
    ...asObject(fixed),
    ...Object.fromEntries(Object.entries(asObject(named)).map(([key, name]) => [key, `\${env:${name}}`])),
    ...(asString(bearer) && { Authorization: `Bearer \${env:${bearer}}` }),
  };
}

function loginOf(entry: JsonObject): unknown {
  const oauth = asObject(entry.oauth ?? entry.auth);
  const scopes = oauth.scopes ?? entry.scopes;
  const login = {
    clientId: asString(oauth.clientId ?? oauth.CLIENT_ID ?? oauth.client_id),
    clientSecret: asString(oauth.clientSecret ?? oauth.CLIENT_SECRET),
    scope: asString(scopes) ?? (asArray(scopes).join(' ') || undefined),
    authorizationEndpoint: asString(oauth.authorizationUrl),
    tokenEndpoint: asString(oauth.tokenUrl),
    params: isObject(oauth.authorizationParams) ? oauth.authorizationParams : undefined,
  };
  return Object.values(login).some(Boolean) ? login : undefined;
}

export function isDisabled(entry: unknown): boolean {
  const { disabled, enabled } = asObject(entry);
  return disabled === true || enabled === false;
}

/** Throws an Error that names the entry and what is wrong with it. */
export function serverFromHostEntry(name: string, entry: unknown, host: Dialect): ServerConfig {
  if (!isObject(entry)) return serverFromEntry(name, entry);
  if (host === 'zed' && !entry.command && !entry.url)
    throw new Error(`"${name}" comes from a Zed extension, and only Zed knows how to start it.`);
  // Zed's older shape, and Cline's newer one, have the command one level down.
  const { path, ...nested } = asObject(isObject(entry.command) ? entry.command : entry.transport);
  const flat: JsonObject = { ...entry, ...nested, ...(path !== undefined && { command: path }) };
  const isRemote = Boolean(flat.url ?? flat.serverUrl);
  const translated = {
    transport: isRemote ? transportOf(flat, host) : undefined,
    protocol: ERAS.get(String(flat.protocolEra)),
    timeoutSeconds:
      seconds(flat.tool_timeout_sec) ??
      seconds(flat.requestTimeout, 1000) ??
      (host === 'cline' ? seconds(flat.timeout) : undefined),
    connectTimeoutSeconds:
      seconds(flat.startup_timeout_sec) ?? seconds(flat.startup_timeout_ms ?? flat.connectionTimeout, 1000),
    // VS Code takes null for a variable that is not set.
    env: isObject(flat.env)
      ? Object.fromEntries(Object.entries(flat.env).filter(([, value]) => value !== null))
      : undefined,
    headers: headersOf(flat),
    login: loginOf(flat),
    meta: isObject(flat.metadata) && host === 'inspector' ? flat.metadata : undefined,
    args: Array.isArray(flat.args)
      ? flat.args.map((word) => (typeof word === 'number' ? String(word) : word))
      : undefined,
  };
  return serverFromEntry(name, {
    ...flat,
    ...definedFields(translated),
    // Zed's has another meaning, and no file may say where another file's entry is.
    source: undefined,
  });
}
