// One server's entry, in the fields that each host has.
import type { HostId } from '@shared/hosts';
import type { JsonObject } from '@shared/json/values';
import { isModern } from '@shared/protocol-versions';
import type { ServerConfig } from '@shared/server-config';
import { transportKindOf } from '@shared/transport-kind';
import { callbackUri } from './host-fields';

const ENV_ONLY = /^(Bearer )?\$\{env:([^}]+)\}$/;
const milliseconds = (seconds?: number): number | undefined => seconds && Math.round(seconds * 1000);
const unlessEmpty = (object: object): object | undefined =>
  Object.values(object).some((value) => value !== undefined) ? object : undefined;

const launch = ({ command, args, env }: ServerConfig): JsonObject => ({ command, args, env });
const typeOf = (server: ServerConfig, http = 'http'): string =>
  server.url
    ? server.transport === 'sse'
      ? 'sse'
      : transportKindOf(server) === 'websocket'
        ? 'ws'
        : http
    : 'stdio';
const usual = (server: ServerConfig): JsonObject => ({
  ...launch(server),
  url: server.url,
  headers: server.headers,
});

/** To Codex and Goose, a variable that is only passed on goes in a list of names. */
function splitEnvironment({ env = {} }: ServerConfig): { set?: object; passed: string[] } {
  const passed = Object.keys(env).filter((name) => env[name] === `\${env:${name}}`);
  const set = Object.entries(env).filter(([name]) => !passed.includes(name));
  return { set: unlessEmpty(Object.fromEntries(set)), passed };
}

/** Claude Code is told a port, and listens at one path of `localhost`. */
function claudeCallbackPort(redirectUri = ''): number | undefined {
  const port = Number(URL.parse(redirectUri)?.port);
  return redirectUri === callbackUri('claude-code', port) ? port : undefined;
}

function gooseEntry(server: ServerConfig): JsonObject {
  const { set, passed } = splitEnvironment(server);
  const named = new Set(passed);
  const listed = (text: string): string =>
    text.replace(/\$\{env:(\w+)\}/g, (_, name: string) => (named.add(name), `\${${name}}`));
  const headers = Object.entries(server.headers ?? {}).map(([name, value]) => [name, listed(value)]);
  const target = server.url
    ? { type: 'streamable_http', uri: listed(server.url), headers: unlessEmpty(Object.fromEntries(headers)) }
    : { type: 'stdio', cmd: server.command, args: server.args ?? [], envs: set };
  return {
    enabled: true,
    name: server.name,
    description: '',
    ...target,
    env_keys: named.size > 0 ? [...named] : undefined,
    timeout: server.timeoutSeconds && Math.ceil(server.timeoutSeconds),
  };
}

function opencodeEntry({
  command,
  args = [],
  env,
  cwd,
  url,
  headers,
  login = {},
  timeoutSeconds,
}: ServerConfig): JsonObject {
  const { clientId, clientSecret, scope, redirectUri } = login;
  const target = url
    ? { type: 'remote', url, headers, oauth: unlessEmpty({ clientId, clientSecret, scope, redirectUri }) }
    : { type: 'local', command: [command, ...args], environment: env, cwd };
  return { ...target, timeout: milliseconds(timeoutSeconds) };
}

function geminiEntry(server: ServerConfig): JsonObject {
  const { login = {} } = server;
  const { clientId, clientSecret, redirectUri, issuer } = login;
  const oauth = unlessEmpty({
    clientId,
    clientSecret,
    redirectUri,
    issuer,
    scopes: login.scope?.split(' '),
    authorizationUrl: login.authorizationEndpoint,
    tokenUrl: login.tokenEndpoint,
  });
  return {
    type: server.url && typeOf(server),
    ...usual(server),
    cwd: server.cwd,
    timeout: milliseconds(server.timeoutSeconds),
    oauth: oauth && { enabled: true, ...oauth },
  };
}

function codexEntry(server: ServerConfig): JsonObject {
  const headers = Object.entries(server.headers ?? {}).map(([name, value]) => {
    const [, scheme, variable] = ENV_ONLY.exec(value) ?? [];
    const isBearer = scheme && /^authorization$/i.test(name);
    return { name, value, variable, kind: isBearer ? 'bearer' : variable && !scheme ? 'named' : 'fixed' };
  });
  const table = (kind: string, field: 'value' | 'variable'): object | undefined =>
    unlessEmpty(
      Object.fromEntries(
        headers.filter((each) => each.kind === kind).map((each) => [each.name, each[field]]),
      ),
    );
  const { set, passed } = splitEnvironment(server);
  return {
    ...launch(server),
    env: set,
    env_vars: passed.length > 0 ? passed : undefined,
    cwd: server.cwd,
    url: server.url,
    bearer_token_env_var: headers.find(({ kind }) => kind === 'bearer')?.variable,
    http_headers: table('fixed', 'value'),
    env_http_headers: table('named', 'variable'),
    scopes: server.login?.scope?.split(' '),
    oauth_resource: server.login?.resource,
    oauth: unlessEmpty({ client_id: server.login?.clientId }),
    startup_timeout_sec: server.connectTimeoutSeconds,
    tool_timeout_sec: server.timeoutSeconds,
  };
}

export const ENTRIES: Record<HostId, (server: ServerConfig) => JsonObject> = {
  'claude-desktop': launch,
  'claude-code': (server) => ({
    type: typeOf(server),
    ...usual(server),
    oauth: unlessEmpty({
      clientId: server.login?.clientId,
      callbackPort: claudeCallbackPort(server.login?.redirectUri),
      authServerMetadataUrl: server.login?.issuerMetadataUrl,
      scopes: server.login?.scope,
    }),
  }),
  vscode: (server) => ({ type: typeOf(server), ...usual(server), cwd: server.cwd, envFile: server.envFile }),
  cursor: (server) => ({
    ...usual(server),
    envFile: server.envFile,
    auth: unlessEmpty({
      CLIENT_ID: server.login?.clientId,
      CLIENT_SECRET: server.login?.clientSecret,
      scopes: server.login?.scope?.split(' '),
    }),
  }),
  windsurf: (server) => ({ ...launch(server), serverUrl: server.url, headers: server.headers }),
  cline: (server) => ({
    type: typeOf(server, 'streamableHttp'),
    ...usual(server),
    cwd: server.cwd,
    timeout: server.timeoutSeconds,
  }),
  codex: codexEntry,
  'gemini-cli': geminiEntry,
  opencode: opencodeEntry,
  goose: gooseEntry,
  zed: (server) => ({ ...usual(server), args: server.command && (server.args ?? []) }),
  inspector: (server) => ({
    type: typeOf(server),
    ...usual(server),
    cwd: server.cwd,
    protocolEra:
      !server.protocol || server.protocol === 'auto'
        ? 'auto'
        : isModern(server.protocol)
          ? 'modern'
          : 'legacy',
    requestTimeout: milliseconds(server.timeoutSeconds),
    connectionTimeout: milliseconds(server.connectTimeoutSeconds),
    roots: server.roots,
    metadata: server.meta,
    oauth: unlessEmpty({
      clientId: server.login?.clientId,
      clientSecret: server.login?.clientSecret,
      scopes: server.login?.scope,
    }),
  }),
};

export function hostReaches(server: ServerConfig, host: HostId): boolean {
  const kind = transportKindOf(server);
  if (kind === 'stdio') return true;
  if (kind === 'websocket') return host === 'claude-code';
  if (kind === 'sse') return !['claude-desktop', 'codex', 'goose', 'zed'].includes(host);
  return kind === 'http' && host !== 'claude-desktop';
}
