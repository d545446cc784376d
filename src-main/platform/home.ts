import { AsyncLocalStorage } from 'node:async_hooks';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import envPaths from 'env-paths';

let chosen: string | undefined;
const scoped = new AsyncLocalStorage<string | undefined>();

/** Takes the place of `WIRELENS_HOME` in this process, without reaching the programs that it starts. */
export function setHome(folder: string): void {
  chosen = folder;
}

/** Gives `work`, and all that it starts, a folder of its own. Without one, it has this process's. */
export function withHome<Result>(folder: string | undefined, work: () => Result): Result {
  return scoped.run(folder, work);
}

/** A path in the folder where Wirelens keeps its state. */
export function homePath(...segments: string[]): string {
  return resolve(
    scoped.getStore() || chosen || process.env.WIRELENS_HOME || envPaths('wirelens', { suffix: '' }).data,
    ...segments,
  );
}

/** An app started from a launcher has the root as its folder, or on Windows its own. No project lies there. */
export function defaultFolder(): string {
  const folder = process.cwd();
  return dirname(folder) === folder || folder === dirname(process.execPath) ? homedir() : folder;
}
