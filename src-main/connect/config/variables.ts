// The `${…}` in an imported server, read by the rules of the host that wrote them.
import { homedir } from 'node:os';
import { sep, win32 } from 'node:path';
import type { Dialect } from '@shared/hosts';
import type { Variable } from '@shared/import-source';
import type { Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { environmentFor, variable } from '../transports/process/environment';

export type Values = Record<string, string>;

export interface Reference {
  /** An `editor` variable is one such as `${workspaceFolder}`. */
  kind: 'env' | 'input' | 'editor';
  name: string;
  fallback?: string;
}

/** `shell` is `${NAME}` and `${NAME:-fallback}`; `env` is `${env:NAME}`. */
type Syntax = Reference['kind'] | 'shell';

export const SYNTAXES: Record<Dialect, Syntax[]> = {
  'claude-desktop': [],
  'claude-code': ['shell'],
  vscode: ['env', 'input', 'editor'],
  cursor: ['env', 'editor'],
  windsurf: ['env'],
  cline: ['env'],
  codex: [],
  'gemini-cli': ['shell'],
  opencode: ['env'],
  goose: [],
  zed: [],
  inspector: [],
  registry: ['input'],
  generic: ['env', 'input', 'editor', 'shell'],
};

const PLACEHOLDER = /\$\{[^{}]+\}/g;
/** Gemini CLI also takes a bare `$NAME`, and opencode writes `{env:NAME}`. */
const OWN_PLACEHOLDERS: Partial<Record<Dialect, RegExp>> = {
  'gemini-cli': /\$(?:\{[^{}]+\}|[A-Za-z_]\w*)/g,
  opencode: /\{env:[^{}]+\}/g,
};
/** These hosts expand nothing, but name variables in fields of their own, which are read as `${env:NAME}`. */
const NAMED_IN: Partial<Record<Dialect, string[]>> = { codex: ['headers'], goose: ['env', 'headers', 'url'] };
const EDITOR_VARIABLE =
  /^(workspace(Folder(Basename)?|Root)|userHome|pathSeparator|\/|(workspaceFolder|config|command):.+)$/;

export const placeholderOf = (host: Dialect = 'generic'): RegExp => OWN_PLACEHOLDERS[host] ?? PLACEHOLDER;

function referenceOf(body: string, syntaxes: Syntax[]): Reference | undefined {
  const [, kind, rest] = /^(env|input):(?!-)(.+)$/.exec(body) ?? [];
  if (rest && (kind === 'env' || kind === 'input'))
    return syntaxes.includes(kind) ? { kind, name: rest } : undefined;
  if (syntaxes.includes('editor') && EDITOR_VARIABLE.test(body)) return { kind: 'editor', name: body };
  const [, name, fallback] = /^([A-Za-z_]\w*)(?::-(.*))?$/.exec(body) ?? [];
  return name && syntaxes.includes('shell') ? { kind: 'env', name, fallback } : undefined;
}

/** Rewrites each text of a server that may hold variables. */
function mapTexts(server: ServerConfig, map: (text: string, field: string) => string): ServerConfig {
  const result = { ...server };
  for (const field of ['command', 'cwd', 'envFile', 'url'] as const)
    if (server[field]) result[field] = map(server[field], field);
  if (server.args) result.args = server.args.map((text) => map(text, 'args'));
  for (const field of ['env', 'headers'] as const)
    if (server[field])
      result[field] = Object.fromEntries(
        Object.entries(server[field]).map(([name, text]) => [name, map(text, field)]),
      );
  for (const field of ['clientId', 'clientSecret'] as const)
    if (server.login?.[field]) result.login = { ...result.login, [field]: map(server.login[field], 'login') };
  return result;
}

/** Where `replace` gives undefined, the variable stays as it is written. */
export function replaceReferences(
  server: ServerConfig,
  replace: (reference: Reference, written: string) => string | undefined,
): ServerConfig {
  const { source, env = {} } = server;
  if (!source || source.expanded) return server;
  return mapTexts(server, (text, field) => {
    const syntaxes: Syntax[] = NAMED_IN[source.host]?.includes(field) ? ['env'] : SYNTAXES[source.host];
    return text.replace(placeholderOf(source.host), (written: string) => {
      const body = written.replace(/^\$?\{?|\}$/g, '');
      // `--header X:${KEY}` beside a KEY in `env` is for the program to expand.
      if (source.host === 'generic' && field === 'args' && Object.hasOwn(env, body)) return written;
      const reference = referenceOf(body, syntaxes);
      return (reference && replace(reference, written)) ?? written;
    });
  });
}

export function referencesIn(server: ServerConfig): Reference[] {
  const found: Reference[] = [];
  replaceReferences(server, (reference) => void found.push(reference));
  return found;
}

/** Each `${…}` that its host would pass on as it is written. */
export function literalPlaceholders(server: ServerConfig): string[] {
  const found = new Set<string>();
  const add = (text: string): string => {
    for (const [written] of text.matchAll(PLACEHOLDER)) found.add(written);
    return text;
  };
  mapTexts(
    replaceReferences(server, () => ''),
    add,
  );
  return [...found];
}

export const valueIn = (values: Record<string, string | undefined>, name: string): string | undefined =>
  Object.hasOwn(values, name) ? values[name] : undefined;

/** What this machine gives for a variable. */
export function knownValue({ kind, name, fallback }: Reference, server: ServerConfig): string | undefined {
  if (kind === 'input') return undefined;
  if (kind === 'env') {
    const value = variable(environmentFor({ name: server.name }), name);
    return (value || fallback) ?? value;
  }
  const folder = server.source?.folder;
  return valueIn(
    {
      workspaceFolder: folder,
      workspaceRoot: folder,
      workspaceFolderBasename: folder && win32.basename(folder),
      userHome: homedir(),
      pathSeparator: sep,
      '/': sep,
    },
    name,
  );
}

/** Puts in the user's values and leaves every other variable. */
export function fillIn(server: ServerConfig, values: Values): ServerConfig {
  return replaceReferences(server, ({ name }) => valueIn(values, name));
}

/** What has to be asked before the server can start. */
export function missingVariables(server: ServerConfig): Variable[] {
  const { inputs = [] } = server.source ?? {};
  const missing = referencesIn(server)
    .filter((reference) => knownValue(reference, server) === undefined)
    .map(({ kind, name }): Variable => {
      if (kind === 'input') return inputs.find((input) => input.name === name) ?? { name };
      if (kind === 'editor') return { name, description: 'Only the editor knows this value.' };
      return { name, description: 'This environment variable is not set.', secret: true };
    });
  return [...new Map(missing.map((each) => [each.name, each])).values()];
}

/** The server as it starts. While a value is missing it comes back unchanged. */
export function expandVariables(server: ServerConfig, values: Values = {}): ServerConfig {
  const { source } = server;
  if (!source || missingVariables(server).some(({ name }) => !Object.hasOwn(values, name))) return server;
  const expanded = replaceReferences(
    server,
    (reference) => valueIn(values, reference.name) ?? knownValue(reference, server),
  );
  return { ...expanded, source: { ...source, expanded: true } };
}

export function missingValuesFailure(server: ServerConfig): Failure | undefined {
  const missing = missingVariables(server);
  if (missing.length === 0) return undefined;
  return {
    stage: 'config',
    message: `"${server.name}" needs a value for ${missing.map(({ name }) => name).join(', ')}.`,
    advice: 'Restart it to be asked, or write the value in its settings.',
  };
}
