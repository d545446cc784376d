import type { ServerConfig } from '@shared/server-config';

export type Environment = Record<string, string>;

const isWindows = process.platform === 'win32';

/** What hosts built on the official SDKs pass on to a server. */
const HOST_VARIABLES = isWindows
  ? /^(appdata|comspec|homedrive|homepath|localappdata|path|pathext|processor_architecture|programdata|programfiles|systemdrive|systemroot|temp|username|userprofile)$/i
  : /^(HOME|LOGNAME|PATH|SHELL|TERM|USER)$/;

/** How Wirelens itself was started. The first would make a server that is built on Electron act as Node too. */
const OWN_VARIABLES = /^(ELECTRON_RUN_AS_NODE|WIRELENS_WORDS|WIRELENS_NODE)$/;

/** Windows ignores the case of a variable's name. */
function sameName(a: string, b: string): boolean {
  return isWindows ? a.toLowerCase() === b.toLowerCase() : a === b;
}

export function variable(env: Environment, name: string): string | undefined {
  return Object.entries(env).find(([key]) => sameName(key, name))?.[1];
}

const launchEnvironments = new Map<string, Environment>();

/** A server that a later launch handed to the window inherits from that launch's terminal, not the window's. */
export function inheritFromLaunch(server: string, env: Environment): void {
  launchEnvironments.set(server, env);
}

/** The server's own variables over the inherited ones. */
export function environmentFor({ name = '', env = {}, minimalEnv }: Partial<ServerConfig>): Environment {
  const inherited = Object.entries(launchEnvironments.get(name) ?? process.env).filter(
    (entry): entry is [string, string] =>
      entry[1] !== undefined &&
      !OWN_VARIABLES.test(entry[0]) &&
      (!minimalEnv || HOST_VARIABLES.test(entry[0])) &&
      variable(env, entry[0]) === undefined,
  );
  return { ...Object.fromEntries(inherited), ...env };
}
