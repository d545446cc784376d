// The text of a host's file with one entry put behind a tap, or taken out from behind it.
import { isDeepStrictEqual } from 'node:util';
import type { Dialect } from '@shared/hosts';
import { asArray, asObject, dig, isObject, type JsonObject } from '@shared/json/values';
import type { ServerConfig } from '@shared/server-config';
import { referencesIn } from '../../connect/config/variables';
import { type HostEntry, tapEntry } from '../../proxy/tap/host-entry';
import { isToml, parseDocument } from './document';
import { EntryEditor } from './entry-editor';
import { serverFromHostEntry } from './host-fields';

export interface EntryPlace {
  host: Dialect;
  file: string;
  path: string[];
}

/** What a host would take for a sign that the entry is remote. */
const REMOTE_FIELDS = [
  'url',
  'serverUrl',
  'headers',
  'headersHelper',
  'http_headers',
  'env_http_headers',
  'bearer_token_env_var',
  'oauth',
  'auth',
  'scopes',
  'transportType',
];
const LAUNCH_FIELDS = ['command', 'path', 'args', 'type', 'env_vars'];

const plain = (value: unknown): unknown => structuredClone(value);

/** The object that has the command: the entry itself, or the one nested in it. */
export function launchPath(entry: unknown): string[] {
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
  const editor = new EntryEditor(text.replace(/^\uFEFF/, ''), path, isToml(text, place.file));
  return { editor, fields: plain(dig(entry, ...nested)) as JsonObject, path };
}

/** Gives the entry these fields. The result is read back, and refused unless it differs in just that way. */
function rewrite(text: string, place: EntryPlace, wanted: JsonObject, original?: EntryEditor): string {
  const { editor, fields, path } = editorFor(text, place);

  const gone = Object.keys(fields).filter((key) => !(key in wanted));
  const isTarget = (key: string): boolean => ['url', 'serverUrl', 'command'].includes(key);
  const [from, to] = [
    gone.find(isTarget),
    Object.keys(wanted).find((key) => isTarget(key) && !(key in fields)),
  ];
  if (from && to) editor.rename([from], to);
  const change = (at: string[], before: unknown, after: unknown): void => {
    if (isDeepStrictEqual(before, after)) return;
    if (after === undefined) return editor.remove(at);
    if (isObject(before) && isObject(after)) {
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

/** Codex expands nothing in arguments, so the tap takes such headers from the saved server and is given their variables. */
function throughSavedServer(
  server: ServerConfig,
  variables: string[],
  login: boolean,
): HostEntry & JsonObject {
  const entry = tapEntry({ name: server.name });
  return {
    ...entry,
    args: [...entry.args, '--server', server.name, ...(login ? ['--login'] : [])],
    env_vars: variables,
  };
}

/** The entry's variables stay as they are written, for the host to expand. */
export function withTap(text: string, place: EntryPlace, name: string, login: boolean): string {
  const { host } = place;
  const { fields } = editorFor(text, place);
  // The host starts the tap in the entry's folder, and the server inherits it.
  const server = { ...serverFromHostEntry(name, entryIn(text, place), host), cwd: undefined };
  const variables =
    host === 'codex' ? referencesIn({ ...server, source: { host } }).map((each) => each.name) : [];
  const { command, args, env, ...more } =
    variables.length > 0 ? throughSavedServer(server, variables, login) : tapEntry(server, { login });
  const wanted: JsonObject = { ...fields, ['path' in fields ? 'path' : 'command']: command, args, ...more };
  // Values that the tap passes on keep their spelling, such as a number's.
  const own = asObject(fields.env);
  const pairs = Object.entries(env ?? {}).map(([key, value]) => [
    key,
    String(own[key]) === value ? own[key] : value,
  ]);
  if (env || Object.keys(own).length > 0) wanted.env = Object.fromEntries(pairs);
  if (server.url) for (const key of REMOTE_FIELDS) delete wanted[key];
  if (server.url && fields.type) wanted.type = 'stdio';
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
  for (const key of [...LAUNCH_FIELDS, ...REMOTE_FIELDS]) restore(wanted, before, key);
  const env = { ...asObject(fields.env) };
  for (const key of ['ELECTRON_RUN_AS_NODE', 'NODE_OPTIONS']) restore(env, asObject(before.env), key);
  if (Object.keys(env).length > 0) wanted.env = env;
  else restore(wanted, before, 'env');
  return rewrite(text, place, wanted, editor);
}
