// The server that a recording names. A recording is untrusted, and its secrets are masked.
import { homedir } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import { quoteCommandLine } from '@shared/command-line';
import { hiddenParts, MASK, maskServer } from '@shared/masking';
import type { RecordedServer, RecordingHeader } from '@shared/records';
import { type ServerConfig, serverConfigSchema } from '@shared/server-config';
import { listServers, readServer } from '../../connect/config/saved-servers';
import { valuesOf, withValues } from '../../connect/config/server-secrets';
import { expandVariables } from '../../connect/config/variables';

export interface MaskedSecret {
  /** Such as `env.API_KEY`, `headers.Authorization`, `args.2` or `url`. */
  place: string;
  /** The value as it was recorded, such as `Bearer ***`. */
  masked: string;
}

/** Undefined where the header names none. `savedAs` is the saved server that gave its secrets. */
export async function recordedServer(
  header: RecordingHeader,
): Promise<{ server: ServerConfig; savedAs?: string } | undefined> {
  const { transport, protocol: _, ...fields } = header.redacted ? atHome(header.server) : header.server;
  const { data: recorded } = serverConfigSchema.safeParse({
    ...fields,
    transport: transport === 'sse' ? transport : undefined,
  });
  if (!recorded || !(recorded.command ?? recorded.url ?? recorded.transportModule)) return undefined;
  const twins = (await listServers().catch(() => [])).filter(
    ({ server }) => server && leadsToSame(maskServer(expandVariables(server)), maskServer(recorded)),
  );
  const twin = twins.find(({ name }) => name === recorded.name) ?? twins[0];
  if (!twin) return { server: { ...recorded, login: harmlessLogin(recorded.login) } };
  const server = expandVariables((await readServer(twin.name)).server);
  const env = { ...recorded.env, ...server.env };
  const headers = { ...recorded.headers, ...server.headers };
  return {
    server: { ...server, cwd: server.cwd ?? recorded.cwd, ...(server.url ? { headers } : { env }) },
    savedAs: twin.name,
  };
}

/** A shared copy has `~` for its author's home directory. Here it is this user's. */
function atHome(server: RecordedServer): RecordedServer {
  const home = JSON.stringify(homedir()).slice(1, -1);
  return JSON.parse(
    JSON.stringify(server).replace(/(?<=["=:;\s])~(?=["\\/])/g, () => home),
  ) as RecordedServer;
}

/** A recording does not get to say where credentials go, or which key file signs. */
function harmlessLogin(login: ServerConfig['login']): ServerConfig['login'] {
  const { method, token, clientId, clientSecret, scope } = login ?? {};
  const kept = Object.entries({ method, token, clientId, clientSecret, scope }).filter(([, value]) => value);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** A name is not enough: a recording could give it to another address, and have the secrets sent there. */
function leadsToSame(saved: RecordedServer, recorded: RecordedServer): boolean {
  const program = ({ url = '', transportModule, args = [] }: RecordedServer): unknown[] => [
    URL.parse(url)?.host,
    transportModule,
    args.length,
  ];
  const words = ({ command = '', url = '', args = [] }: RecordedServer): string[] => [command, url, ...args];
  const others = words(recorded);
  // Two versions may mask the same server differently, and a shared copy has `.` for its working directory.
  const isAlike = (word: string, other: string): boolean =>
    saved.name === recorded.name &&
    (hiddenParts(word, other.replace(/^\.(?=[\\/]|$)/, MASK)) ?? hiddenParts(other, word)) !== undefined;
  return (
    isDeepStrictEqual(program(saved), program(recorded)) &&
    words(saved).every((word, at) => word === others[at] || isAlike(word, others[at] ?? ''))
  );
}

export function runsCode({ command, transportModule }: ServerConfig): boolean {
  return command !== undefined || transportModule !== undefined;
}

export function maskedSecrets(server: ServerConfig): MaskedSecret[] {
  return [...valuesOf(server)].flatMap(([place, masked]) =>
    masked.includes(MASK) ? [{ place, masked }] : [],
  );
}

/** A command inherits this process's variables, so those that are set here need no consent. */
export function withInheritedSecrets(server: ServerConfig): ServerConfig {
  const inherited = Object.entries(server.env ?? {}).flatMap(([name, value]): [string, string][] => {
    const own = process.env[name];
    return value === MASK && own !== undefined ? [[`env.${name}`, own]] : [];
  });
  return server.url ? server : withValues(server, new Map(inherited));
}

/** A secret takes the place of the mask. Where there are several masks, or it comes with what is around them, it is the whole value. */
export function withSecrets(server: ServerConfig, secrets: Record<string, string>): ServerConfig {
  const values = maskedSecrets(server).flatMap(({ place, masked }): [string, string][] => {
    const secret = secrets[place];
    if (secret === undefined) return [];
    const [head = '', ...rest] = masked.split(MASK);
    return [
      [
        place,
        rest.length > 1 || (secret.startsWith(head) && head !== '') ? secret : head + secret + rest.join(''),
      ],
    ];
  });
  return withValues(server, new Map(values));
}

/** All that decides what runs, for the user to confirm. Nothing that the file holds is masked again: it could hide there. */
export function launchFacts({ server }: RecordingHeader): [label: string, value: string][] {
  const { command, args = [], cwd, env = {}, url, transportModule, login, tls } = server;
  const facts: [string, string | undefined][] = [
    ['Command', command && quoteCommandLine([command, ...args])],
    ['Module', transportModule],
    ['URL', url],
    ['Authorization', login && JSON.stringify(login)],
    ['TLS', tls && JSON.stringify(tls)],
    ['Working directory', cwd],
    [
      'Variables',
      Object.entries(env)
        .map(([name, value]) => `${name}=${value}`)
        .join('  '),
    ],
  ];
  return facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
}
