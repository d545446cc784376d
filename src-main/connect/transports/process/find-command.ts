import { lstatSync, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import which from 'which';
import { type Environment, environmentFor, variable } from './environment';

const isWindows = process.platform === 'win32';

export function isBareName(command: string): boolean {
  return basename(command) === command;
}

export function foldersSearched(cwd: string, env: Environment): string[] {
  const folders = (variable(env, 'PATH') ?? '').split(delimiter).filter(Boolean);
  const absolute = folders.map((folder) => resolve(cwd, folder.replace(/^"(.*)"$/, '$1')));
  return [...new Set(isWindows ? [cwd, ...absolute] : absolute)];
}

/** Such as the Store's python.exe: Windows starts it, but follows it for no other use, so `which` misses it. */
function isAppExecutionAlias(file: string): boolean {
  try {
    if (!lstatSync(file).isSymbolicLink()) return false;
  } catch {
    return false;
  }
  try {
    return statSync(file).isFile();
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ENOENT';
  }
}

/** The file that would run. */
export function findCommand(command: string, cwd = process.cwd(), env = environmentFor({})): string | null {
  const options = { pathExt: variable(env, 'PATHEXT'), nothrow: true } as const;
  for (const folder of isBareName(command) ? foldersSearched(cwd, env) : [cwd]) {
    const path = resolve(folder, command);
    const found = which.sync(path, options);
    if (found) return found;
    const alias = path.replace(/(\.exe)?$/i, '.exe');
    if (isWindows && isAppExecutionAlias(alias)) return alias;
  }
  return null;
}
