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
  let isThere = false;
  try {
    isThere = lstatSync(file, { throwIfNoEntry: false }) !== undefined;
    statSync(file, { throwIfNoEntry: false });
    return false;
  } catch {
    return isThere;
  }
}

/** The file that would run. An alias comes last: Windows has one for `python` that only opens the Store. */
export function findCommand(command: string, cwd = process.cwd(), env = environmentFor({})): string | null {
  const options = { pathExt: variable(env, 'PATHEXT'), nothrow: true } as const;
  const paths = (isBareName(command) ? foldersSearched(cwd, env) : [cwd]).map((folder) =>
    resolve(folder, command),
  );
  for (const path of paths) {
    const found = which.sync(path, options);
    if (found) return found;
  }
  if (!isWindows) return null;
  return paths.map((path) => path.replace(/(\.exe)?$/i, '.exe')).find(isAppExecutionAlias) ?? null;
}
