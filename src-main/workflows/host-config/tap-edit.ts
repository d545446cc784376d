// The text of a host's file with one entry put behind a tap, or taken out from behind it.
import { isDeepStrictEqual } from 'node:util';
import type { Dialect } from '@shared/hosts';
import { asArray, asObject, dig, isObject, type JsonObject } from '@shared/json/values';
import type { ServerConfig } from '@shared/server-config';
import { referencesIn } from '../../connect/config/variables';
import { cliEntry, goesByFlag, type HostEntry, startOfEntry, tapEntry } from '../../proxy/tap/host-entry';
import { formatOf, parseDocument } from './document';
import { EntryEditor } from './entry-editor';
import { serverFromHostEntry, TARGET_FIELDS } from './host-fields';

export interface EntryPlace {
  host: Dialect;
  file: string;
  path: string[];
}

/**
 * The fields that hosts take beside a command as well as beside a URL. A tap of a URL keeps these alone:
 * one field that belongs to URLs, in an entry with a command, makes Codex refuse its whole file.
 */
const ANY_TRANSPORT = new Set(
  `name description enabled disabled required source gallery version dev bundled alwaysLoad trust
  cwd env envs environment env_keys envFile roots metadata protocolEra supports_parallel_tool_calls
  timeout requestTimeout connectionTimeout startup_timeout_sec startup_timeout_ms tool_timeout_sec
  tools enabled_tools disabled_tools disabledTools available_tools includeTools excludeTools omit_tools_from
  autoApprove alwaysAllow default_tools_approval_mode`.split(/\s+/),
);
const LAUNCH_FIELDS = ['command', 'cmd', 'path', 'args', 'type', 'env_vars'];
const ENV_FIELDS: Partial<Record<Dialect, string>> = { opencode: 'environment', goose: 'envs' };

const isRemote = (fields: JsonObject): boolean => !(fields.command ?? fields.cmd ?? fields.path);
const envFieldOf = (fields: JsonObject, host: Dialect): string =>
  'env' in fields ? 'env' : (ENV_FIELDS[host] ?? 'env');

const plain = (value: unknown): unknown => structuredClone(value);

/** The object that has the command: the entry itself, or the one nested in it. */
function launchPath(entry: unknown): string[] {
  return ['command', 'transport'].filter((key) => isObject(dig(entry, key))).slice(0, 1);
}

export function entryIn(text: string, { file, path }: EntryPlace): JsonObject {
  const entry = dig(parseDocument(text, file), ...path);
  if (!isObject(entry)) throw new Error(`it has no entry at ${path.join(' > ')} any more`);
  return entry;
}

function editorFor(
  text: string,
  place: EntryPlace,
): { editor: EntryEditor; fields: JsonObject; path: string[] } {
  const entry = entryIn(text, place);
  const nested = launchPath(entry);
  const path = [...place.path, ...nested];
  const editor = new EntryEditor(text.replace(/^\uFEFF/, ''), path, formatOf(text, place.file));
  return { editor, fields: plain(dig(entry, ...nested)) as JsonObject, path };
}

/** Gives the entry these fields. The result is read back, and refused unless it differs in just that way. */
function rewrite(text: string, place: EntryPlace, wanted: JsonObject, original?: EntryEditor): string {
  const { editor, fields, path } = editorFor(text, place);

  const gone = Object.keys(fields).filter((key) => !(key in wanted));
  const isTarget = (key: string): boolean => TARGET_FIELDS.includes(key);
  const [from, to] = [
    gone.find(isTarget),
    Object.keys(wanted).find((key) => isTarget(key) && !(key in fields)),
  ];
  if (from && to) editor.rename([from], to);
  const change = (at: string[], before: unknown, after: unknown): void => {
    if (isDeepStrictEqual(before, after)) return;
    if (after === undefined) return editor.remove(at);
    const wasEmptied = isDeepStrictEqual(before, {}) && formatOf(text, place.file) === 'yaml';
    if (isObject(before) && isObject(after) && !wasEmptied) {
      for (const key of new Set([...Object.keys(after), ...Object.keys(before)]))
        change([...at, key], before[key], after[key]);
      return;
    }
    const kept = asArray(before);
    const grows = kept.length > 0 && isDeepStrictEqual(asArray(after).slice(-kept.length), kept);
    if (grows && !original) editor.prepend(at, asArray(after).slice(0, -kept.length) as string[]);
    else editor.set(at, after, original?.written(at));
  };
  change([], fields, wanted);

  const expected = plain(parseDocument(text, place.file));
  const parent = dig(expected, ...path) as JsonObject;
  for (const key of gone) delete parent[key];
  Object.assign(parent, wanted);
  if (!isDeepStrictEqual(plain(parseDocument(editor.text, place.file)), expected))
    throw new Error('this entry is written in a way that Wirelens cannot change safely');
  return (text.startsWith('\uFEFF') ? '\uFEFF' : '') + editor.text;
}

/** Codex and Goose expand nothing in arguments, so the tap takes such headers from the saved server. */
function throughSavedServer({ name }: ServerConfig, login: boolean): HostEntry {
  const entry = tapEntry({ name });
  return { ...entry, args: [...entry.args, '--server', name, ...(login ? ['--login'] : [])] };
}

function launchFields({ command, args }: HostEntry, fields: JsonObject, host: Dialect): JsonObject {
  if (host === 'opencode') return { command: [command, ...args] };
  return { [host === 'goose' ? 'cmd' : 'path' in fields ? 'path' : 'command']: command, args };
}

/** The entry's variables stay as they are written, for the host to expand. */
export function withTap(text: string, place: EntryPlace, name: string, login: boolean): string {
  const { host } = place;
  const { fields } = editorFor(text, place);
  const envField = envFieldOf(fields, host);
  const own = asObject(fields[envField]);
  const read = serverFromHostEntry(name, entryIn(text, place), host);
  const written = Object.entries(read.env ?? {}).filter(([key]) => Object.hasOwn(own, key));
  // The host starts the tap in the entry's folder, and the server inherits it.
  const server = { ...read, cwd: undefined, env: Object.fromEntries(written) };
  const namesVariables = server.url && (host === 'codex' || host === 'goose');
  const variables = namesVariables
    ? referencesIn({ ...server, source: { host } }).map((each) => each.name)
    : [];
  const tap = variables.length > 0 ? throughSavedServer(server, login) : tapEntry(server, { login });

  const kept = Object.entries(fields).filter(([key]) => !server.url || ANY_TRANSPORT.has(key));
  const wanted: JsonObject = { ...Object.fromEntries(kept), ...launchFields(tap, fields, host) };
  if (host === 'codex' && variables.length > 0) wanted.env_vars = variables;
  if (server.url && fields.type) wanted.type = host === 'opencode' ? 'local' : 'stdio';
  // Values that the tap passes on keep their spelling, such as a number's.
  const pairs = Object.entries(tap.env ?? {}).map(([key, value]) => [
    key,
    String(own[key]) === value ? own[key] : value,
  ]);
  if (tap.env || Object.keys(own).length > 0) wanted[envField] = Object.fromEntries(pairs);
  return rewrite(text, place, wanted);
}

/** An entry that Wirelens wrote, started through the launcher. The rest of its arguments stay as they are. */
export function withLauncher(text: string, place: EntryPlace): string {
  const { host } = place;
  const { fields } = editorFor(text, place);
  const { command = '', args = [] } = serverFromHostEntry('server', entryIn(text, place), host);
  const [action, ...rest] = startOfEntry(command, args)?.words ?? [];
  if (!action) throw new Error('Wirelens did not write this entry');
  const envField = envFieldOf(fields, host);
  const { ELECTRON_RUN_AS_NODE: _, ...own } = asObject(fields[envField]);
  const isFlag = ([key]: [string, unknown]): boolean =>
    action === 'tap' && rest.includes('--') && key !== 'NODE_OPTIONS' && goesByFlag(key);
  const flags = Object.entries(own)
    .filter(isFlag)
    .flatMap(([key, value]) => ['--env', `${key}=${String(value)}`]);
  const entry = cliEntry([action, ...rest.toSpliced(rest.indexOf('--'), 0, ...flags)], {});
  const env = { ...Object.fromEntries(Object.entries(own).filter((pair) => !isFlag(pair))), ...entry.env };
  const wanted = { ...fields, ...launchFields(entry, fields, host) };
  if (envField in fields || entry.env) wanted[envField] = env;
  return rewrite(text, place, wanted);
}

/** Takes from `backup` the fields that a tap changes. Whatever else has changed in the file since then stays. */
export function withoutTap(text: string, place: EntryPlace, backup: string): string {
  const { fields } = editorFor(text, place);
  const { editor, fields: before } = editorFor(backup, place);
  const wanted = { ...fields };
  const restore = (target: JsonObject, from: JsonObject, key: string): void => {
    if (key in from) target[key] = from[key];
    else delete target[key];
  };
  const envField = envFieldOf(before, place.host);
  const removed = isRemote(before) ? Object.keys(before).filter((key) => !ANY_TRANSPORT.has(key)) : [];
  for (const key of [...LAUNCH_FIELDS, ...removed]) restore(wanted, before, key);
  const own = asObject(before[envField]);
  const env = { ...(isRemote(before) && own), ...asObject(fields[envField]) };
  for (const key of ['ELECTRON_RUN_AS_NODE', 'NODE_OPTIONS', ...Object.keys(own).filter(goesByFlag)])
    restore(env, own, key);
  if (Object.keys(env).length > 0) wanted[envField] = env;
  else restore(wanted, before, envField);
  return rewrite(text, place, wanted, editor);
}
