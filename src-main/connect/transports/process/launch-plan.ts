import { existsSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { maskCommand } from '@shared/masking';
import type { Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { ConnectionError } from '../transport';
import { readEnvFile } from './env-file';
import { type Environment, environmentFor, variable } from './environment';
import { findCommand, foldersSearched, isBareName } from './find-command';
import { forgetLoginShellPath, loginShellPath } from './login-path';

export type ProcessSettings = Pick<
  ServerConfig,
  'command' | 'args' | 'env' | 'envFile' | 'cwd' | 'minimalEnv'
>;

export interface LaunchPlan {
  command: string;
  resolved: string;
  args: string[];
  cwd: string;
  env: Environment;
}

/** Works out what would run, where and with which variables. Throws a `ConnectionError`. */
export async function planLaunch(server: ProcessSettings): Promise<LaunchPlan> {
  const { command, args = [] } = server;
  if (!command)
    throw new ConnectionError({ stage: 'config', message: 'The server has no command and no URL.' });
  const cwd = checkedFolder(server.cwd);
  const own = { ...readEnvFile(server.envFile, cwd), ...server.env };
  const env = environmentFor({ ...server, env: own });
  let resolved = findCommand(command, cwd, env);

  const isDesktopApp = Boolean(process.versions.electron) && !process.env.ELECTRON_RUN_AS_NODE;
  const ownsPath = variable(own, 'PATH') !== undefined;
  if (!ownsPath && (isDesktopApp || (!resolved && isBareName(command)))) {
    const loginPath = await loginShellPath();
    if (loginPath) env.PATH = mergePaths(env.PATH ?? '', loginPath);
    resolved = findCommand(command, cwd, env);
  }
  if (resolved) return { command, resolved, args, cwd, env };
  forgetLoginShellPath();
  throw new ConnectionError(commandFailure(command, cwd, env));
}

/** Folders that only Wirelens has come first, such as an active virtualenv; then the shell's, in its order. */
function mergePaths(own: string, login: string): string {
  const loginFolders = login.split(delimiter);
  const extra = own.split(delimiter).filter((folder) => !loginFolders.includes(folder));
  return [...new Set([...extra, ...loginFolders])].filter(Boolean).join(delimiter);
}

function checkedFolder(folder: string | undefined): string {
  const cwd = resolve(folder || '.');
  const exists = existsSync(cwd);
  if (exists && statSync(cwd).isDirectory()) return cwd;
  throw new ConnectionError({
    stage: 'folder',
    message: `The working directory ${cwd} ${exists ? 'is a file, not a folder' : 'does not exist'}.`,
    advice: folder?.startsWith('~')
      ? 'Only a shell expands ~. Write the full path.'
      : 'Choose the folder that the server should start in.',
  });
}

function commandFailure(command: string, cwd: string, env: Environment): Failure {
  const file = resolve(cwd, command);
  const bare = isBareName(command);
  if (!bare && existsSync(file)) {
    return {
      stage: 'command',
      message: `${file} is ${statSync(file).isDirectory() ? 'a folder, not a program' : 'not executable'}.`,
      advice:
        'Make the interpreter (node, python) the command and the script its argument, or run chmod +x on it.',
    };
  }
  const shown = maskCommand(command);
  return {
    stage: 'command',
    message: `The command "${shown}" was not found.`,
    evidence: bare
      ? ['Folders searched (PATH):', ...foldersSearched(cwd, env)]
      : [`Looked for ${resolve(cwd, shown)}`],
    advice: commandAdvice(command, bare && existsSync(file)),
  };
}

function commandAdvice(command: string, isInFolder: boolean): string {
  if (isInFolder)
    return `The working directory has a file of that name. Write ./${command}, or run it through its interpreter.`;
  if (command.startsWith('~')) return 'Only a shell expands ~. Write the full path.';
  if (/\s/.test(command))
    return 'The command is the program alone. If the rest are its arguments, give them separately.';
  return 'Check the spelling, install the program, or give its full path.';
}
