// A server's settings as the editor holds them: every value a text, which may still be wrong.
import { messageOf } from '@shared/format';
import { parseCommented } from '@shared/json/commented';
import { isObject, type JsonObject } from '@shared/json/values';
import type { LogLevel } from '@shared/protocol-versions';
import type { Root, ServerConfig } from '@shared/server-config';
import { suggestName } from '@shared/server-name';
import { withScheme } from '@shared/server-target';
import { type AuthorizationDraft, loginDraftOf, loginSettingsOf } from './authorization-draft';

export type TextField =
  | 'name'
  | 'command'
  | 'cwd'
  | 'envFile'
  | 'url'
  | 'caFile'
  | 'certFile'
  | 'keyFile'
  | 'transportModule'
  | 'timeoutSeconds'
  | 'connectTimeoutSeconds'
  | 'clientName'
  | 'capabilities'
  | 'extensions'
  | 'meta';

export interface Draft
  extends Record<TextField, string>, Record<'args' | 'env' | 'headers' | 'roots', string[][]> {
  kind: 'command' | 'url';
  minimalEnv: boolean;
  apps: '' | 'on' | 'off';
  source: ServerConfig['source'];
  skipVerification: boolean;
  login: AuthorizationDraft;
  transport: NonNullable<ServerConfig['transport']>;
  protocol: NonNullable<ServerConfig['protocol']>;
  logLevel: LogLevel | '';
}

export const LABELS: Record<TextField, string> = {
  name: 'Name',
  command: 'Command',
  cwd: 'Working directory',
  envFile: 'Environment file',
  url: 'URL',
  caFile: 'CA certificate',
  certFile: 'Client certificate',
  keyFile: 'Client key',
  transportModule: 'Transport module',
  timeoutSeconds: 'Request timeout',
  connectTimeoutSeconds: 'Connection timeout',
  clientName: 'Client name',
  capabilities: 'Capabilities',
  extensions: 'Extensions',
  meta: 'Extra _meta',
};

export const rowsOfRoots = (roots: Root[] = []): string[][] => roots.map(({ uri, name = '' }) => [uri, name]);

export function rootsOfRows(rows: string[][]): Root[] {
  return rows
    .filter((row) => row.join('').trim())
    .map(([uri = '', name]) => {
      if (!uri.trim()) throw new Error(`The root "${name}" has no URI.`);
      return { uri: uri.trim(), ...(name && { name }) };
    });
}

export function draftOf(server: ServerConfig): Draft {
  const json = (value?: JsonObject): string => (value ? JSON.stringify(value, null, 2) : '');
  return {
    kind: server.url ? 'url' : 'command',
    name: server.name,
    command: server.command ?? '',
    args: (server.args ?? []).map((argument) => [argument]),
    env: Object.entries(server.env ?? {}),
    cwd: server.cwd ?? '',
    envFile: server.envFile ?? '',
    source: server.source,
    minimalEnv: server.minimalEnv ?? false,
    url: server.url ?? '',
    headers: Object.entries(server.headers ?? {}),
    transport: server.transport ?? 'auto',
    caFile: server.tls?.caFile ?? '',
    certFile: server.tls?.certFile ?? '',
    keyFile: server.tls?.keyFile ?? '',
    skipVerification: server.tls?.skipVerification ?? false,
    login: loginDraftOf(server.login),
    transportModule: server.transportModule ?? '',
    protocol: server.protocol ?? 'auto',
    timeoutSeconds: String(server.timeoutSeconds ?? ''),
    connectTimeoutSeconds: String(server.connectTimeoutSeconds ?? ''),
    clientName: server.clientName ?? '',
    apps: server.apps === undefined ? '' : server.apps ? 'on' : 'off',
    capabilities: json(server.capabilities),
    extensions: json(server.extensions),
    meta: json(server.meta),
    roots: rowsOfRoots(server.roots),
    logLevel: server.logLevel ?? '',
  };
}

function mapOf(rows: string[][], noun: string, validName: RegExp): Record<string, string> | undefined {
  const map = new Map<string, string>();
  for (const [typed = '', value = ''] of rows.filter((row) => row.join(''))) {
    const name = typed.trim();
    if (!validName.test(name))
      throw new Error(name ? `"${name}" is not a valid ${noun} name.` : `A ${noun} has no name.`);
    if (map.has(name)) throw new Error(`The ${noun} ${name} is given twice.`);
    map.set(name, value);
  }
  return map.size > 0 ? Object.fromEntries(map) : undefined;
}

function secondsOf(draft: Draft, field: TextField): number | undefined {
  if (!draft[field].trim()) return undefined;
  const seconds = Number(draft[field]);
  if (seconds > 0 && seconds <= 2_000_000) return seconds;
  throw new Error(`${LABELS[field]} must be a number of seconds above 0 and up to 2,000,000.`);
}

function refuseRounding(_key: string, value: unknown): unknown {
  if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  throw new Error('a number is too large to be kept exactly. Write it as a string');
}

function objectOf(draft: Draft, field: TextField): JsonObject | undefined {
  if (!draft[field].trim()) return undefined;
  try {
    const value = parseCommented(draft[field]);
    if (!isObject(value)) throw new Error('a JSON object is expected');
    return JSON.parse(JSON.stringify(value, refuseRounding)) as JsonObject;
  } catch (error) {
    throw new Error(`${LABELS[field]}: ${messageOf(error)}.`, { cause: error });
  }
}

/** Throws an Error that names the field at fault. What is left at its default is not set. */
export function serverOf(draft: Draft): ServerConfig {
  const text = (field: TextField): string | undefined => draft[field].trim() || undefined;
  const transportModule = text('transportModule');
  if (!text(draft.kind) && !transportModule) throw new Error(`${LABELS[draft.kind]} is empty.`);
  const tls = {
    caFile: text('caFile'),
    certFile: text('certFile'),
    keyFile: text('keyFile'),
    skipVerification: draft.skipVerification || undefined,
  };
  // A transport module may use the settings of either kind.
  const uses = (kind: Draft['kind']): boolean => draft.kind === kind || transportModule !== undefined;
  const reach = {
    ...(uses('command') && {
      command: text('command'),
      args: draft.args.length > 0 ? draft.args.map(([argument = '']) => argument) : undefined,
      env: mapOf(draft.env, 'variable', /^[^=]+$/),
      cwd: text('cwd'),
      envFile: text('envFile'),
      minimalEnv: draft.minimalEnv || undefined,
    }),
    ...(uses('url') && {
      url: transportModule ? text('url') : withScheme(draft.url.trim()) || undefined,
      headers: mapOf(draft.headers, 'header', /^[\w!#$%&'*+.^`|~-]+$/),
      transport: draft.transport === 'auto' ? undefined : draft.transport,
      tls: Object.values(tls).some(Boolean) ? tls : undefined,
      login: loginSettingsOf(draft.login, mapOf(draft.login.params, 'parameter', /^\S+$/)),
    }),
  };
  const roots = rootsOfRows(draft.roots);
  return {
    name: text('name') ?? suggestName({ command: transportModule, ...reach }),
    ...reach,
    transportModule,
    protocol: draft.protocol === 'auto' ? undefined : draft.protocol,
    timeoutSeconds: secondsOf(draft, 'timeoutSeconds'),
    connectTimeoutSeconds: secondsOf(draft, 'connectTimeoutSeconds'),
    clientName: text('clientName'),
    apps: draft.apps ? draft.apps === 'on' : undefined,
    capabilities: objectOf(draft, 'capabilities'),
    extensions: objectOf(draft, 'extensions'),
    meta: objectOf(draft, 'meta'),
    roots: roots.length > 0 ? roots : undefined,
    logLevel: draft.logLevel || undefined,
    source: draft.source,
  };
}

/** The fields that may hold secrets, even of a draft that is not yet valid. */
export function sensitivePartOf({ kind, name, url, headers, args, env, login }: Draft): ServerConfig {
  const { token, clientSecret, idpClientSecret } = login;
  return kind === 'url'
    ? { name, url, headers: Object.fromEntries(headers), login: { token, clientSecret, idpClientSecret } }
    : { name, args: args.flat(), env: Object.fromEntries(env) };
}
