// What a host's configuration needs to start a tap or a mock. Hosts have neither the shell's PATH nor its folder.
import { relative, resolve } from 'node:path';
import { bearerTokenOf } from '@shared/login-steps';
import type { ServerConfig } from '@shared/server-config';
import { entryPath } from '../../platform/bundled';
import { homePath } from '../../platform/home';

export interface HostEntry {
  command: string;
  args: string[];
  /** Left out where it would be empty. */
  env?: Record<string, string>;
}

/** How this copy of Wirelens is run. */
export interface Installation {
  executable: string;
  cli: string;
  isElectron: boolean;
  /** An AppImage's own file. What is inside it gets a new path at every start. */
  appImage?: string;
}

/** These would act on the tap's own Node, so they go to the server by `--env`. */
const STEERS_NODE = /^(NODE_OPTIONS|ELECTRON_RUN_AS_NODE)$/i;
/** These decide where the library is. */
const MOVES_HOME = /^(WIRELENS_HOME|XDG_DATA_HOME|HOME|USERPROFILE|LOCALAPPDATA)$/i;

/** Takes the script's place in `argv`. An AppImage's launcher may put this flag first unless it finds it, and Node would refuse that. */
const SCRIPT_STAND_IN = '--no-sandbox';

function thisInstallation(): Installation {
  const { APPIMAGE, APPDIR } = process.env;
  return {
    executable: process.execPath,
    cli: entryPath('cli'),
    isElectron: Boolean(process.versions.electron),
    // The terminal of an editor that is an AppImage has these variables too.
    appImage: APPDIR && process.execPath.startsWith(APPDIR) ? APPIMAGE : undefined,
  };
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
  const steering = variables.filter(([key]) => STEERS_NODE.test(key));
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

function cliEntry(words: string[], variables: Record<string, string>, installation: Installation): HostEntry {
  const { executable, cli, isElectron, appImage } = installation;
  const env = isElectron ? { ...variables, ELECTRON_RUN_AS_NODE: '1' } : variables;
  const inImage = `import(url.pathToFileURL(path.resolve(process.execPath,${JSON.stringify(relative(executable, cli))})))`;
  return {
    command: appImage ?? executable,
    args: [...(appImage ? ['-e', inImage, '--', SCRIPT_STAND_IN] : [cli]), ...words],
    ...(Object.keys(env).length > 0 && { env }),
  };
}
