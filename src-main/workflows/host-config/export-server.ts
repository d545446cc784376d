// A server as each host wants it written.
import { DIALECT_LABELS, type HostId } from '@shared/hosts';
import type { JsonObject } from '@shared/json/values';
import { MASK, maskServer } from '@shared/masking';
import { isModern } from '@shared/revisions';
import type { ServerConfig } from '@shared/server-config';
import { transportKindOf } from '@shared/transport-kind';
import { stringify } from 'smol-toml';
import { knownValue, referencesIn, replaceReferences, SYNTAXES } from '../../connect/config/variables';
import { tapEntry } from '../../proxy/tap/host-entry';
import { userPlaces } from './places';

export interface Exported {
  text: string;
  /** What the host cannot do as Wirelens does. */
  notes: string[];
  file?: string;
}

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
  // A variable that is only passed on has a list of its own.
  const env = Object.entries(server.env ?? {});
  const passed = env.filter(([name, value]) => value === `\${env:${name}}`);
  return {
    ...launch(server),
    env: unlessEmpty(Object.fromEntries(env.filter((pair) => !passed.includes(pair)))),
    env_vars: passed.length > 0 ? passed.map(([name]) => name) : undefined,
    cwd: server.cwd,
    url: server.url,
    bearer_token_env_var: headers.find(({ kind }) => kind === 'bearer')?.variable,
    http_headers: table('fixed', 'value'),
    env_http_headers: table('named', 'variable'),
    startup_timeout_sec: server.connectTimeoutSeconds,
    tool_timeout_sec: server.timeoutSeconds,
  };
}

const ENTRIES: Record<HostId, (server: ServerConfig) => JsonObject> = {
  'claude-desktop': launch,
  'claude-code': (server) => ({
    type: typeOf(server),
    ...usual(server),
    oauth: unlessEmpty({ clientId: server.login?.clientId }),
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

function hostReaches(server: ServerConfig, host: HostId): boolean {
  const kind = transportKindOf(server);
  if (kind === 'stdio') return true;
  if (kind === 'websocket') return host === 'claude-code';
  if (kind === 'sse') return !['claude-desktop', 'codex', 'zed'].includes(host);
  return kind === 'http' && host !== 'claude-desktop';
}

/** A text that is nothing but a variable holds no secret. */
function withoutSecrets(server: ServerConfig): ServerConfig {
  const masked = maskServer(server);
  const keep = (text: string | undefined, mask: string): string =>
    text && /^([\w-]+[ =])?\$\{[^{}]+\}$/.test(text) && !text.includes(':-') ? text : mask;
  const result = { ...server, url: masked.url, login: masked.login };
  result.args = masked.args?.map((mask, position) => keep(server.args?.[position], mask));
  for (const field of ['env', 'headers'] as const)
    result[field] &&= Object.fromEntries(
      Object.entries(masked[field] ?? {}).map(([name, mask]) => [name, keep(server[field]?.[name], mask)]),
    );
  return result;
}

/** Rewrites each variable in the host's syntax. `unexpanded` gets those that the host has no syntax for. */
function inSyntaxOf(server: ServerConfig, host: HostId, unexpanded: Set<string>): ServerConfig {
  const syntaxes = SYNTAXES[host];
  return replaceReferences(server, (reference, written) => {
    const { kind, name, fallback } = reference;
    if (kind === 'editor') {
      const value = knownValue(reference, server);
      if (value !== undefined || syntaxes.includes(kind)) return value;
    }
    if (kind === 'input' && syntaxes.includes(kind)) return written;
    const variable = kind === 'env' ? name : name.toUpperCase().replace(/\W/g, '_');
    if (syntaxes.includes('shell')) return `\${${variable}${fallback === undefined ? '' : `:-${fallback}`}}`;
    if (fallback !== undefined) return fallback;
    if (!syntaxes.includes('env')) unexpanded.add(`\${env:${variable}}`);
    return `\${env:${variable}}`;
  });
}

function inputsOf(server: ServerConfig): JsonObject[] | undefined {
  const names = new Set(referencesIn(server).flatMap(({ kind, name }) => (kind === 'input' ? name : [])));
  const inputs = [...names].map((id) => {
    const {
      description,
      secret,
      choices,
      default: fallback,
    } = server.source?.inputs?.find(({ name }) => name === id) ?? {};
    const kind = choices
      ? { type: 'pickString', options: choices }
      : { type: 'promptString', password: secret };
    return { id, ...kind, description: description ?? id, default: fallback };
  });
  return inputs.length > 0 ? inputs : undefined;
}

export function exportServer(saved: ServerConfig, host: HostId, { secrets = false } = {}): Exported {
  const label = DIALECT_LABELS[host];
  const unexpanded = new Set<string>();
  const written = inSyntaxOf(secrets ? saved : withoutSecrets(saved), host, unexpanded);
  const isDirect = hostReaches(written, host);
  const server = isDirect ? written : { name: written.name, ...tapEntry(written) };
  const entry = JSON.parse(JSON.stringify(ENTRIES[host](server))) as JsonObject;
  const servers = { [server.name]: entry };
  const documents: Partial<Record<HostId, JsonObject>> = {
    vscode: { inputs: inputsOf(saved), servers },
    zed: { context_servers: servers },
  };
  const text =
    host === 'codex'
      ? stringify({ mcp_servers: servers }).trimEnd()
      : JSON.stringify(documents[host] ?? { mcpServers: servers }, null, 2);
  const left = [...unexpanded].filter((variable) => text.includes(variable));
  const notes = [
    !isDirect &&
      `${label} cannot reach this kind of server from its file, so the entry goes through a Wirelens tap.`,
    server.cwd &&
      !entry.cwd &&
      `${label} has no field for the folder, ${server.cwd}. Make relative paths absolute.`,
    server.envFile &&
      !entry.envFile &&
      `${label} reads no environment file, so ${server.envFile} is left out.`,
    left.length > 0 && `${label} does not expand ${left.join(', ')}. Write the value in its place.`,
    !secrets && text.includes(MASK) && `Secret values are written as ${MASK}.`,
  ].filter((note): note is string => Boolean(note));
  return { text, notes, file: userPlaces().find((place) => place.host === host)?.file };
}
