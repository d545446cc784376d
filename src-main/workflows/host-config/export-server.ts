// A server as each host wants it written.
import { DIALECT_LABELS, type HostId } from '@shared/hosts';
import type { JsonObject } from '@shared/json/values';
import { MASK, maskServer } from '@shared/masking';
import type { ServerConfig } from '@shared/server-config';
import { stringify as toToml } from 'smol-toml';
import { stringify as toYaml } from 'yaml';
import {
  knownValue,
  placeholderOf,
  referencesIn,
  replaceReferences,
  SYNTAXES,
} from '../../connect/config/variables';
import { tapEntry } from '../../proxy/tap/host-entry';
import { ENTRIES, hostReaches } from './host-entries';
import { serverFromHostEntry } from './host-fields';
import { userPlaces } from './places';

export interface Exported {
  text: string;
  /** What the host cannot do as Wirelens does. */
  notes: string[];
  file?: string;
}

/** A text that is nothing but a variable holds no secret. */
function withoutSecrets(server: ServerConfig): ServerConfig {
  const masked = maskServer(server);
  const onlyVariable = new RegExp(`^([\\w-]+[ =])?(${placeholderOf(server.source?.host).source})$`);
  const keep = (text: string | undefined, mask: string): string =>
    text && onlyVariable.test(text) && !text.includes(':-') ? text : mask;
  const result = { ...server, command: masked.command, url: masked.url, login: masked.login };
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
    if (host === 'opencode') return `{env:${variable}}`;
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

/** Settings that the entry, read back, does not have. */
function leftOut(server: ServerConfig, readBack: ServerConfig, isDirect: boolean): string[] {
  const saidElsewhere = ['name', 'source', 'cwd', 'envFile', 'transport'];
  const inTheTap = isDirect ? [] : ['url', 'headers', 'tls', 'transportModule'];
  const isSet = (value: unknown): boolean =>
    Boolean(value) &&
    value !== 'auto' &&
    !(typeof value === 'object' && Object.keys(value as object).length === 0);
  const missing = (given: object, kept: object = {}): string[] =>
    Object.entries(given).flatMap(([field, value]) => (isSet(value) && !(field in kept) ? field : []));
  const { login = {}, ...rest } = server;
  // Codex's list of variables to pass on is not read back.
  return [
    ...missing(rest, readBack).filter((field) => ![...saidElsewhere, ...inTheTap, 'env'].includes(field)),
    ...missing(login, readBack.login).map((field) => `login.${field}`),
  ];
}

function documentFor(host: HostId, servers: JsonObject, saved: ServerConfig): string {
  if (host === 'codex') return toToml({ mcp_servers: servers }).trimEnd();
  if (host === 'goose') return toYaml({ extensions: servers }, { lineWidth: 0, blockQuote: false }).trimEnd();
  const documents: Partial<Record<HostId, JsonObject>> = {
    vscode: { inputs: inputsOf(saved), servers },
    opencode: { mcp: servers },
    zed: { context_servers: servers },
  };
  return JSON.stringify(documents[host] ?? { mcpServers: servers }, null, 2);
}

export function exportServer(saved: ServerConfig, host: HostId, { secrets = false } = {}): Exported {
  const label = DIALECT_LABELS[host];
  const unexpanded = new Set<string>();
  const written = inSyntaxOf(secrets ? saved : withoutSecrets(saved), host, unexpanded);
  const isDirect = hostReaches(written, host);
  const server = isDirect ? written : { name: written.name, ...tapEntry(written) };
  const entry = JSON.parse(JSON.stringify(ENTRIES[host](server))) as JsonObject;
  const text = documentFor(host, { [server.name]: entry }, saved);
  const lost = leftOut(saved, serverFromHostEntry(server.name, entry, host), isDirect);
  const left = [...unexpanded].filter((variable) => text.includes(variable));
  const notes = [
    !isDirect &&
      `${label} cannot reach this kind of server from its file, so the entry goes through a Wirelens tap.`,
    server.cwd &&
      !entry.cwd &&
      `${label} has no field for the working directory, ${server.cwd}. Make relative paths absolute.`,
    server.envFile &&
      !entry.envFile &&
      `${label} reads no environment file, so ${server.envFile} is left out.`,
    lost.length > 0 && `${label} has no field for these settings, so they are left out: ${lost.join(', ')}.`,
    host === 'windsurf' && entry.serverUrl && 'In a file of Devin, name the field url, not serverUrl.',
    host === 'goose' && entry.env_keys && 'Goose takes the values of env_keys from its own secret store.',
    left.length > 0 && `${label} does not expand ${left.join(', ')}. Write the value in its place.`,
    !secrets && text.includes(MASK) && `Secret values are written as ${MASK}.`,
  ].filter((note): note is string => Boolean(note));
  return { text, notes, file: userPlaces().find((place) => place.host === host)?.file };
}
