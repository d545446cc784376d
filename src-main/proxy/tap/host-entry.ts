// What a host's configuration needs to start a tap or a mock. Hosts have neither the shell's PATH nor its folder.
import { isAbsolute, resolve } from 'node:path';
import { bearerTokenOf } from '@shared/authorization-steps';
import type { ServerConfig } from '@shared/server-config';
import { homePath } from '../../platform/home';
import { hideFromElectron } from '../../platform/own-arguments';
import { ensureLauncher, thisInstallation } from './entry-launcher';

export interface HostEntry {
  command: string;
  args: string[];
  /** Left out where it would be empty. */
  env?: Record<string, string>;
}

/** These would act on the tap's own Node. */
const STEERS_NODE = /^(NODE_OPTIONS|ELECTRON_RUN_AS_NODE)$/i;
/** These decide where the library is. */
const MOVES_HOME = /^(WIRELENS_HOME|XDG_DATA_HOME|HOME|USERPROFILE|LOCALAPPDATA)$/i;

/** Whether a server's variable goes to it by `--env`. The launcher's shell would drop a name such as `a.b`, and on macOS `DYLD_…`. */
export function goesByFlag(name: string): boolean {
  return STEERS_NODE.test(name) || (process.platform !== 'win32' && !/^(?!DYLD_)[A-Za-z_]\w*$/.test(name));
}

/**
 * The entry that puts a stdio tap in a server's place. A server with a URL is bridged, with Wirelens's saved
 * login if `login` is set. The server's own command stays as it is given, and its variables stay in `env`.
 */
export function tapEntry(
  server: ServerConfig,
  { login = false } = {},
  installation = thisInstallation(),
): HostEntry {
  const { name, command, args = [], cwd, url, headers = {}, transport, tls = {}, transportModule } = server;
  const token = login && bearerTokenOf(server.login);
  const variables = Object.entries(url ? {} : (server.env ?? {}));
  const steering = variables.filter(([key]) => goesByFlag(key));
  const words = [
    ...option('--name', name),
    ...homeOption(variables.some(([key]) => MOVES_HOME.test(key))),
    ...option('--transport-module', transportModule),
    ...option('--url', url),
    ...Object.entries(url ? headers : {}).flatMap(([key, value]) => ['--header', `${key}: ${value}`]),
    ...option('--header', url && token ? `Authorization: Bearer ${token}` : undefined),
    ...option('--transport', url && transport !== 'auto' ? transport : undefined),
    ...option('--ca', tls.caFile),
    ...option('--cert', tls.certFile),
    ...option('--key', tls.keyFile),
    ...(tls.skipVerification ? ['--insecure'] : []),
    ...(url && login ? ['--login'] : []),
    ...steering.flatMap(([key, value]) => ['--env', `${key}=${value}`]),
    ...(command && !url ? [...option('--cwd', cwd), '--', command, ...args] : []),
  ];
  const env = Object.fromEntries(variables.filter((variable) => !steering.includes(variable)));
  return cliEntry(['tap', ...words], env, installation);
}

/** The entry that serves a recording on stdio. */
export function mockEntry(
  file: string,
  { timing = false } = {},
  installation = thisInstallation(),
): HostEntry {
  return cliEntry(
    ['mock', resolve(file), ...(timing ? ['--timing'] : []), ...homeOption()],
    {},
    installation,
  );
}

function option(flag: string, value: string | undefined): string[] {
  return value ? [flag, value] : [];
}

/** A host passes few variables on, so a library that is not in the usual place has to be named. */
function homeOption(movedByServer = false): string[] {
  const { WIRELENS_HOME, XDG_DATA_HOME } = process.env;
  return movedByServer || WIRELENS_HOME || XDG_DATA_HOME ? ['--home', homePath()] : [];
}

export function cliEntry(
  words: string[],
  variables: Record<string, string>,
  installation = thisInstallation(),
): HostEntry {
  const { command, script, isElectron } = ensureLauncher(installation);
  const env = isElectron ? { ...variables, ELECTRON_RUN_AS_NODE: '1' } : variables;
  return {
    command,
    args: [script, ...(isElectron ? words.map(hideFromElectron) : words)],
    ...(Object.keys(env).length > 0 && { env }),
  };
}

/**
 * How an entry that Wirelens wrote starts it, and the words from `tap` or `mock` on. Version 0.1.0 named
 * the installation's own files, or gave an AppImage a script with `-e`.
 */
export function startOfEntry(
  command: string,
  args: string[],
): { script?: string; isLauncher: boolean; words: string[] } | undefined {
  const [first = '', second = ''] = args;
  const isImage = first === '-e' && /^import\(url\.pathToFileURL\(.*cli\.js/.test(second);
  const isLauncher = /[\\/]launcher[\\/]wirelens\.(sh|mjs)$/.test(first);
  const isInstalled = isAbsolute(first) && /[\\/]dist[\\/]main[\\/]cli\.js$/.test(first);
  const words = args.slice(isImage ? 4 : 1);
  const isOurs = (isImage || isLauncher || isInstalled) && /^(tap|mock)$/.test(words[0] ?? '');
  return isOurs && isAbsolute(command)
    ? { script: isImage ? undefined : first, isLauncher, words }
    : undefined;
}
