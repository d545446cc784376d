import type { Understanding } from '@shared/api/servers';
import { splitCommandLine } from '@shared/command-line';
import { messageOf } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { suggestName } from '@shared/server-name';
import { formatOf } from './document';
import { readConfig } from './read-config';

const SCHEMES = ['http', 'https', 'ws', 'wss', 'unix', 'tcp', 'pipe'];
const BARE_HOST = /^(localhost|[\d.]{7,15}|\[[\da-f:]+\]|[\w.-]+(?=:\d))(:\d+)?(\/\S*)?$/i;
const SHELL_VARIABLE = /\$\{[^}]+\}|\$[A-Z_]{2,}|%[A-Z_]{2,}%|^~(?=\/|$)/;

function kindOf(text: string): Understanding['kind'] {
  if (/^(\{|\/[/*]\s|"[^"\n]*"\s*:|```(json|toml|ya?ml))/.test(text) || formatOf(text) !== 'json')
    return 'configuration';
  return /^[a-z][\w+.-]+:\/\//i.test(text) || BARE_HOST.test(text) ? 'url' : 'command';
}

function serverAtUrl(text: string): ServerConfig {
  const url = BARE_HOST.test(text) ? `http://${text}` : text;
  const scheme = url.slice(0, url.indexOf(':')).toLowerCase();
  if (!SCHEMES.includes(scheme)) throw new Error(`A URL must start with one of ${SCHEMES.join(', ')}.`);
  if (!URL.canParse(url) || /\s/.test(url))
    throw new Error('This is not a valid URL. Check its host and port, and that it has no spaces.');
  return { name: suggestName({ url }), url };
}

function serverOfCommand(text: string): ServerConfig {
  const { command, args, env } = splitCommandLine(text);
  return { name: suggestName({ command, args }), command, args, ...(Object.keys(env).length > 0 && { env }) };
}

function cautionsFor({ command, args = [], env, headers, url, cwd }: ServerConfig): string[] {
  const values = [command, url, cwd, ...args, ...Object.values({ ...env, ...headers })];
  return values
    .flatMap((value) => SHELL_VARIABLE.exec(value ?? '')?.[0] ?? [])
    .map((variable) => `${variable} is passed on as it is written. Nothing expands it.`);
}

function understandConfiguration(text: string): Omit<Understanding, 'kind'> {
  const found = readConfig(text).servers;
  if (found.length === 0) throw new Error('There is no server in this configuration.');
  const servers = found.flatMap(({ server }) => server ?? []);
  const cautions = found.flatMap(({ server, notes }) =>
    server && !server.source && notes.length === 0 ? cautionsFor(server) : notes,
  );
  return {
    servers,
    problems: found.flatMap(({ problem }) => problem ?? []),
    cautions: [...new Set(cautions)],
  };
}

/** Reads a command line, a URL or pasted configuration. One bad entry does not block the others. */
export function understand(input: string): Understanding {
  const text = input.trim();
  const kind = kindOf(text);
  try {
    if (kind === 'configuration') return { kind, ...understandConfiguration(text) };
    const server = kind === 'url' ? serverAtUrl(text) : serverOfCommand(text);
    return { kind, servers: [server], problems: [], cautions: [...new Set(cautionsFor(server))] };
  } catch (error) {
    return { kind, servers: [], problems: [messageOf(error)], cautions: [] };
  }
}
