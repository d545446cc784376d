// Notices when a server's code changes.
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { formatCount, messageOf } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { type FSWatcher, watch } from 'chokidar';

/** A build writes many files, and this long after the last one it is taken to be done. */
const QUIET_MS = 300;
const MOST_ENTRIES = 10_000;
/** Data is left out: a server that writes its own log or database would restart for ever. */
const CODE =
  /\.([cm]?[jt]sx?|py|rb|php|go|rs|java|kt|scala|cs|fs|swift|dart|lua|exs?|c|cc|cpp|h|sh|jar|dll|exe|wasm)$/i;
const SKIPPED = /^(\..+|node_modules|__pycache__|venv|site-packages|target|obj|vendor)$/;

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The folder of the script that it runs, or its own binary, or its working folder. */
export function guessPath({ command = '', args = [], cwd = '.' }: ServerConfig): string | undefined {
  const script = args
    .map((argument) => resolve(cwd, argument))
    .find((path) => CODE.test(path) && isFile(path));
  const program = resolve(cwd, command);
  if (!script && isFile(program) && !relative(cwd, program).startsWith('..')) return program;
  const folder = script ? dirname(script) : resolve(cwd);
  return folder === homedir() || dirname(folder) === folder ? script : folder;
}

interface Listeners {
  changed(path: string): void;
  failed(problem: string): void;
}

export class SourceWatch {
  /** Changes are noticed from here on. */
  readonly ready: Promise<void>;
  private watcher?: FSWatcher;
  private readonly entries = new Set<string>();
  private timer?: NodeJS.Timeout;

  /** `targets` are absolute. A file is watched whatever it is; a folder, for the code in it. */
  constructor(
    private readonly targets: string[],
    private readonly listeners: Listeners,
    /** Files to watch in a folder beside its code. */
    private readonly alsoWants?: (path: string) => boolean,
  ) {
    this.ready = this.open();
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    await this.watcher?.close();
  }

  private open(): Promise<void> {
    const { targets, listeners } = this;
    void this.close();
    this.entries.clear();
    // From one folder up, so that a build that deletes its output and writes it anew is still seen.
    const watcher = (this.watcher = watch([...new Set(targets.map((target) => dirname(target)))], {
      ignoreInitial: true,
      ignorePermissionErrors: true,
      followSymlinks: false,
      ignored: (path, stats) => !this.wants(resolve(path), stats?.isFile()),
    }));
    watcher.on('error', (error) => listeners.failed(`The files cannot be watched: ${messageOf(error)}`));
    watcher.on('all', (event, path) => {
      if (event.endsWith('Dir')) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        // While a build has the files away, a restart could only fail.
        if (!targets.every((target) => existsSync(target))) return;
        // The watch on a folder that was replaced in one go is dead, so each change starts afresh.
        void this.open().then(() => listeners.changed(path));
      }, QUIET_MS);
    });
    return new Promise((done) => watcher.once('ready', done));
  }

  private wants(path: string, isPlainFile = false): boolean {
    const wanted = this.targets.some((target) => {
      if (path === target || path === dirname(target)) return true;
      const inner = relative(target, path);
      if (isAbsolute(inner) || inner.split(sep).some((part) => SKIPPED.test(part))) return false;
      return !isPlainFile || CODE.test(path) || this.alsoWants?.(path);
    });
    // An entry is asked about twice, and only the second time is it known to be a file.
    if (isPlainFile && !wanted) this.entries.delete(path);
    if (!wanted || this.entries.size > MOST_ENTRIES) return false;
    if (this.entries.add(path).size > MOST_ENTRIES)
      queueMicrotask(() =>
        this.listeners.failed(
          `There are over ${formatCount(MOST_ENTRIES)} files to watch. Name a smaller folder.`,
        ),
      );
    return true;
  }
}
