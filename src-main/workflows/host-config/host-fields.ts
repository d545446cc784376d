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
  textsIn,
} from '@shared/json/values';
import { MODERN_VERSION, NEWEST_LEGACY_VERSION } from '@shared/protocol-versions';
import type { ServerConfig } from '@shared/server-config';
import { serverFromEntry } from '../../connect/config/server-entry';

const ERAS = new Map([
  ['legacy', NEWEST_LEGACY_VERSION],
  ['modern', MODERN_VERSION],
]);

/** Where hosts name the program or the address. */
export const TARGET_FIELDS = ['command', 'cmd', 'url', 'serverUrl', 'httpUrl', 'uri'];

/** The redirect URI of a host that is told only its port. */
export function callbackUri(host: Dialect, port: number): string {
  return host === 'opencode'
    ? `http://127.0.0.1:${port}/mcp/oauth/callback`
    : `http://localhost:${port}/callback`;
}

/** How many of a host's `timeout` make a second. */
const TIMEOUT_UNITS: Partial<Record<Dialect, number>> = {
  cline: 1,
  goose: 1,
  'gemini-cli': 1000,
  opencode: 1000,
};

/** Zero, to a host, means no limit of its own. */
function seconds(value: unknown, perSecond = 1): number | undefined {
  return (asNumber(value) ?? 0) > 0 ? Number(value) / perSecond : undefined;
}

function transportOf({ type, transportType, httpUrl }: JsonObject, host: Dialect): string | undefined {
  if (httpUrl) return 'http';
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

function loginOf(entry: JsonObject, host: Dialect): unknown {
  const oauth = asObject(entry.oauth ?? entry.auth);
  const scopes = oauth.scopes ?? oauth.scope ?? entry.scopes;
  const port = asNumber(oauth.callbackPort);
  const login = {
    clientId: asString(oauth.clientId ?? oauth.CLIENT_ID ?? oauth.client_id ?? entry.oauthClientId),
    clientSecret: asString(oauth.clientSecret ?? oauth.CLIENT_SECRET ?? entry.oauthClientSecret),
    scope: asString(scopes) ?? (asArray(scopes).join(' ') || undefined),
    redirectUri: asString(oauth.redirectUri) ?? (port ? callbackUri(host, port) : undefined),
    resource: asString(entry.oauth_resource ?? entry.oauthResource),
    issuer: asString(oauth.issuer),
    issuerMetadataUrl: asString(oauth.authServerMetadataUrl),
    authorizationEndpoint: asString(oauth.authorizationUrl),
    tokenEndpoint: asString(oauth.tokenUrl),
    params: isObject(oauth.authorizationParams) ? oauth.authorizationParams : undefined,
  };
  return Object.values(login).some(Boolean) ? login : undefined;
}

/** Goose puts the variables that an entry lists into its URL and headers. */
function gooseFields(entry: JsonObject): JsonObject {
  const listed = textsIn(entry.env_keys).map((name) => [name, `\${env:${name}}`]);
  const env: JsonObject = { ...Object.fromEntries(listed), ...asObject(entry.envs ?? entry.env) };
  if (!entry.uri) return { command: entry.cmd, env: Object.keys(env).length > 0 ? env : undefined };
  const filled = (text: unknown): string =>
    String(text).replace(/\$(?:\{\s*\w+\s*\}|\w+)/g, (written) => {
      const name = written.replace(/\W/g, '');
      return Object.hasOwn(env, name) ? String(env[name]) : written;
    });
  const headers = Object.entries(asObject(entry.headers)).map(([name, value]) => [name, filled(value)]);
  return { url: filled(entry.uri), headers: headers.length > 0 ? Object.fromEntries(headers) : undefined };
}

/** The entry with its command, arguments, environment and URL under those names. */
function withUsualNames(entry: JsonObject): JsonObject {
  // Zed's older shape, and Cline's newer one, have the command one level down.
  const { path, ...nested } = asObject(isObject(entry.command) ? entry.command : entry.transport);
  const flat: JsonObject = { ...entry, ...nested };
  if (flat.cmd ?? flat.uri) return { ...flat, ...gooseFields(flat) };
  const words = Array.isArray(flat.command) ? (flat.command as unknown[]) : undefined;
  return {
    ...flat,
    command: path ?? (words ? words[0] : flat.command),
    args: words?.slice(1) ?? flat.args,
    env: flat.env ?? flat.environment,
    url: flat.httpUrl ?? flat.url ?? flat.serverUrl,
  };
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
  const flat = withUsualNames(entry);
  const translated = {
    transport: flat.url ? transportOf(flat, host) : undefined,
    protocol: ERAS.get(String(flat.protocolEra)),
    timeoutSeconds:
      seconds(flat.tool_timeout_sec) ??
      seconds(flat.requestTimeout, 1000) ??
      (TIMEOUT_UNITS[host] && seconds(flat.timeout, TIMEOUT_UNITS[host])),
    connectTimeoutSeconds:
      seconds(flat.startup_timeout_sec) ?? seconds(flat.startup_timeout_ms ?? flat.connectionTimeout, 1000),
    // VS Code takes null for a variable that is not set.
    env: isObject(flat.env)
      ? Object.fromEntries(Object.entries(flat.env).filter(([, value]) => value !== null))
      : undefined,
    headers: headersOf(flat),
    login: loginOf(flat, host),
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
