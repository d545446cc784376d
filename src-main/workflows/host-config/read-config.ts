// The servers in any host's configuration. Reading starts nothing, and one bad entry does not block the rest.
import { existsSync } from 'node:fs';
import { dirname, resolve, win32 } from 'node:path';
import { messageOf } from '@shared/format';
import { DIALECT_LABELS, type Dialect } from '@shared/hosts';
import type { Source, Variable } from '@shared/import-source';
import { asArray, asObject, asString, dig, isObject, type JsonObject } from '@shared/json/values';
import type { ServerConfig } from '@shared/server-config';
import { freeName, suggestName } from '@shared/server-name';
import { fillIn, literalPlaceholders, referencesIn, type Values } from '../../connect/config/variables';
import { parseDocument, readConfigText } from './document';
import type { Found } from './found';
import { isDisabled, serverFromHostEntry, TARGET_FIELDS } from './host-fields';
import { placeOf, projectPlaces, userPlaces } from './places';
import { readServerJson, serverJsonIn } from './server-json';

export interface Configuration {
  host: Dialect;
  file?: string;
  servers: Found[];
  /** Why the file as a whole cannot be read. */
  problem?: string;
}

interface Entry {
  name?: string;
  value: unknown;
  path: string[];
  project?: string;
}

const SERVER_MAPS: [path: string[], host?: Dialect][] = [
  [['mcpServers']],
  [['servers'], 'vscode'],
  [['mcp', 'servers'], 'vscode'],
  [['mcp.servers'], 'vscode'],
  [['context_servers'], 'zed'],
  [['mcp_servers'], 'codex'],
];

/** Fields that give away whose `mcpServers` it is. */
const OWN_FIELDS: [Dialect, string[]][] = [
  ['inspector', ['protocolEra', 'requestTimeout', 'connectionTimeout']],
  ['cline', ['autoApprove']],
  ['windsurf', ['serverUrl', 'oauthClientId']],
  ['gemini-cli', ['httpUrl', 'trust', 'includeTools', 'excludeTools']],
];

const looksLikeEntry = (value: unknown): boolean =>
  [...TARGET_FIELDS, 'transportModule'].some((key) => asString(dig(value, key)));

/** These also hold what is no server, such as Goose's built-in extensions. */
const MIXED_MAPS: [key: string, host: Dialect][] = [
  ['mcp', 'opencode'],
  ['extensions', 'goose'],
];

function serversAmong(root: JsonObject, key: string): Entry[] {
  const entries = isObject(root[key]) ? entriesAt(root, [key]) : [];
  return entries.filter(({ value }) => looksLikeEntry(value) || Array.isArray(dig(value, 'command')));
}

function entriesAt(root: JsonObject, path: string[], project?: string): Entry[] {
  const map = dig(root, ...path) ?? {};
  if (!isObject(map)) throw new Error(`${path.join('.')} must be an object, with a member for each server`);
  return Object.entries(map).map(([name, value]) => ({ name, value, path: [...path, name], project }));
}

function entriesIn(root: JsonObject, isWholeFile: boolean): Entry[] {
  const entries = [
    ...SERVER_MAPS.flatMap(([path]) => entriesAt(root, path)),
    ...MIXED_MAPS.flatMap(([key]) => serversAmong(root, key)),
    ...Object.keys(asObject(root.projects)).flatMap((project) =>
      entriesAt(root, ['projects', project, 'mcpServers'], project),
    ),
  ];
  if (entries.length > 0 || isWholeFile) return entries;
  if (looksLikeEntry(root)) return [{ name: asString(root.name), value: root, path: [] }];
  return Object.values(root).some(looksLikeEntry) ? entriesAt(root, []) : [];
}

function dialectByShape(root: JsonObject, entries: Entry[]): Dialect {
  const byMap = SERVER_MAPS.find(([path, host]) => host && dig(root, ...path))?.[1];
  if (byMap) return byMap;
  const byEntry = MIXED_MAPS.find(([key]) => serversAmong(root, key).length > 0)?.[1];
  if (byEntry) return byEntry;
  if (isObject(root.projects) || 'numStartups' in root) return 'claude-code';
  const has = (key: string): boolean => entries.some(({ value }) => dig(value, key) !== undefined);
  return OWN_FIELDS.find(([, keys]) => keys.some(has))?.[0] ?? 'generic';
}

function declaredInputs(root: JsonObject): Variable[] {
  return asArray(root.inputs ?? dig(root, 'mcp', 'inputs')).map((input) => {
    const { id, description, password, default: fallback, options } = asObject(input);
    return {
      name: String(id),
      description: asString(description),
      secret: password === true,
      default: asString(fallback),
      choices: Array.isArray(options) ? options.map((each) => String(dig(each, 'value') ?? each)) : undefined,
    };
  });
}

/** A host starts a project's server in that project. */
function inProject(server: ServerConfig, project: string | undefined): ServerConfig {
  if (!project || !server.command) return server;
  const placed = (path: string): string =>
    win32.isAbsolute(path) || /^[$~]/.test(path) ? path : resolve(project, path);
  const { cwd, envFile } = server;
  return { ...server, cwd: cwd ? placed(cwd) : project, ...(envFile && { envFile: placed(envFile) }) };
}

export function isTapCommand(args: unknown): boolean {
  return asArray(args).some((word, position, words) => word === 'tap' && words[position + 1] === '--name');
}

function notesOn(server: ServerConfig, value: unknown, host: Dialect): string[] {
  const literal = host === 'generic' ? [] : literalPlaceholders(server);
  const helper = ['headersHelper', 'http_headers_helper'].find((key) => dig(value, key));
  return [
    literal.length > 0 &&
      `${DIALECT_LABELS[host]} does not expand ${literal.join(', ')}, so neither does Wirelens.`,
    isTapCommand(server.args) && 'It runs through a Wirelens tap.',
    helper !== undefined && `Its ${helper} is not run. Add those headers in its settings.`,
    JSON.stringify(server).includes('{file:') && 'A {file:…} is not read. Write the value in its settings.',
    asArray(dig(value, 'env_keys')).length > 0 &&
      'Goose keeps the values of env_keys to itself. They come from your environment, or are asked for.',
  ].filter((note) => note !== false);
}

function readEntries(root: JsonObject, file: string | undefined, values: Values): Configuration {
  const place = file ? placeOf(file) : {};
  const entries = entriesIn(
    root,
    place.isUsers === true || (place.project !== undefined && Boolean(file?.endsWith('settings.json'))),
  );
  const host = place.host ?? dialectByShape(root, entries);
  const inputs = declaredInputs(root);
  const names = new Set<string>();
  const servers = entries.map(({ name: key, value, path, project = place.project }): Found => {
    const ofProject = key && names.has(key) && project ? `${key} (${win32.basename(project)})` : key;
    try {
      const read = serverFromHostEntry(key || 'server', value, host);
      const name = freeName(ofProject || suggestName(read), names);
      names.add(name);
      const folder = project ?? (file && !place.isUsers ? dirname(file) : undefined);
      const source: Source = { host, ...(file && { file, path }), ...(folder && { folder }) };
      const server = { ...inProject(read, project), name, source };
      const used = referencesIn(server);
      const variables = inputs.filter((input) => used.some((reference) => reference.name === input.name));
      if (variables.length > 0) source.inputs = variables;
      return {
        name,
        server: file || used.length > 0 ? fillIn(server, values) : { ...inProject(read, project), name },
        disabled: isDisabled(value),
        notes: notesOn(server, value, host),
        variables,
      };
    } catch (error) {
      return { name: ofProject || 'server', problem: messageOf(error), notes: [] };
    }
  });
  return { host, file, servers };
}

/** Throws for text that is no configuration at all. `values` are put in for the variables of their names. */
export function readConfig(text: string, file?: string, values: Values = {}): Configuration {
  try {
    const root = parseDocument(text, file);
    const published = serverJsonIn(root);
    if (published) return { host: 'registry', file, servers: readServerJson(published, values) };
    return readEntries(root, file, values);
  } catch (error) {
    throw file ? new Error(`${file}, ${messageOf(error)}.`, { cause: error }) : error;
  }
}

export async function readConfigFile(path: string, values?: Values): Promise<Configuration> {
  const file = resolve(path);
  return readConfig(await readConfigText(file), file, values);
}

/** Every file in a usual place that has servers or cannot be read: the user's, then those of the project in `folder`. */
export async function findConfigurations(folder: string): Promise<Configuration[]> {
  const places = new Map([...userPlaces(), ...projectPlaces(folder)].map(({ file, host }) => [file, host]));
  const found = await Promise.all(
    [...places]
      .filter(([file]) => existsSync(file))
      .map(([file, host]) =>
        readConfigFile(file).catch((error: unknown): Configuration => ({
          host,
          file,
          servers: [],
          problem: messageOf(error),
        })),
      ),
  );
  return found.filter(({ servers, problem }) => servers.length > 0 || problem);
}

/** With no name, the file's only server. */
export function pickServer({ file, servers }: Configuration, name?: string): ServerConfig {
  const found =
    name === undefined && servers.length === 1 ? servers[0] : servers.find((each) => each.name === name);
  if (found?.server) return found.server;
  if (found) throw new Error(`${file}: ${found.problem}`);
  if (servers.length === 0) throw new Error(`There is no server in ${file}.`);
  const wrong = name === undefined ? 'Choose one with --server' : `It has no server named "${name}"`;
  throw new Error(`${file} has ${servers.map((each) => each.name).join(', ')}. ${wrong}.`);
}
