// Tells other processes which of the library's files are in use: one empty file for each use.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { homePath } from '../../platform/home';

export type Use = 'reading' | 'writing';

let taken = 0;

export function isInLibrary(path: string): boolean {
  return dirname(resolve(path)) === homePath('recordings');
}

/** Returns the function that lets go. A mark that cannot be made or removed never stops a recording. */
export function hold(path: string, use: Use): () => void {
  if (!isInLibrary(path)) return () => {};
  const mark = homePath('in-use', `${process.pid}-${++taken}-${use}-${basename(path)}`);
  quietly(() => {
    mkdirSync(dirname(mark), { recursive: true, mode: 0o700 });
    writeFileSync(mark, '');
  });
  return () => quietly(() => rmSync(mark));
}

/** By path. The marks of processes that have died are cleared on the way. */
export function filesInUse(): Map<string, Use> {
  const folder = homePath('in-use');
  const uses = new Map<string, Use>();
  for (const mark of quietly(() => readdirSync(folder)) ?? []) {
    const [, pid, use, name] = /^([1-9]\d*)-\d+-(reading|writing)-(.+)$/.exec(mark) ?? [];
    if (!name) continue;
    const path = homePath('recordings', name);
    if (!isRunning(Number(pid))) quietly(() => rmSync(join(folder, mark)));
    else if (uses.get(path) !== 'writing') uses.set(path, use as Use);
  }
  return uses;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function quietly<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
