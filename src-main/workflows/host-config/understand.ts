import type { Understanding } from '@shared/api/servers';
import { messageOf } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { isUrlLike, serverOfLine } from '@shared/server-target';
import { formatOf } from './document';
import { readConfig } from './read-config';

const SHELL_VARIABLE = /\$\{[^}]+\}|\$[A-Z_]{2,}|%[A-Z_]{2,}%|^~(?=\/|$)/;

function kindOf(text: string): Understanding['kind'] {
  if (/^(\{|\/[/*]\s|"[^"\n]*"\s*:|```(json|toml|ya?ml))/.test(text) || formatOf(text) !== 'json')
    return 'configuration';
  return isUrlLike(text) ? 'url' : 'command';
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
    const server = serverOfLine(text);
    return { kind, servers: [server], problems: [], cautions: [...new Set(cautionsFor(server))] };
  } catch (error) {
    return { kind, servers: [], problems: [messageOf(error)], cautions: [] };
  }
}
