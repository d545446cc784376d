import { type FSWatcher, mkdirSync, watch } from 'node:fs';
import type { RunningView } from '@shared/api/serving';
import { homePath } from '../../platform/home';
import { filesInUse } from '../../recording/store/holds';
import { readTitle } from '../../recording/store/title';

/** While one runs. A process that is killed leaves no trace to watch for. */
const CHECK_EVERY_MS = 1000;
const SOURCES = new Set(['tap', 'mock', 'session']);

/** The taps, mocks and sessions that are recording into the library. They leave a mark there, and nothing else joins them to the window. */
export class Running {
  /** Every file that is being written, by path; undefined while its header cannot be read. */
  private known = new Map<string, (RunningView & { settled: boolean }) | undefined>();
  private watcher?: FSWatcher;
  private timer?: NodeJS.Timeout;
  private checking = Promise.resolve();

  constructor(private readonly onChange: () => void) {}

  /** The first call starts the watch. */
  async list(): Promise<RunningView[]> {
    if (!this.watcher) {
      const marks = homePath('in-use');
      mkdirSync(marks, { recursive: true, mode: 0o700 });
      this.watcher = watch(marks, { persistent: false }, () => this.checkIn(20)).on('error', () => {});
      this.check();
    }
    await this.checking;
    return this.views();
  }

  private views(): RunningView[] {
    return [...this.known.values()]
      .flatMap((view) => (view && SOURCES.has(view.source) ? view : []))
      .map(({ settled: _, ...view }) => view)
      .toSorted((a, b) => a.started.localeCompare(b.started));
  }

  private checkIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.check(), milliseconds).unref();
  }

  private check(): void {
    this.timer = undefined;
    this.checking = this.checking.then(() => this.read());
  }

  private async read(): Promise<void> {
    const before = JSON.stringify(this.views());
    const next: typeof this.known = new Map();
    for (const [path, use] of filesInUse()) {
      const known = this.known.get(path);
      if (use === 'writing') next.set(path, known?.settled ? known : await viewOf(path));
    }
    this.known = next;
    const views = this.views();
    if (JSON.stringify(views) !== before) this.onChange();
    if (!this.timer && (views.length > 0 || [...next.values()].includes(undefined)))
      this.checkIn(CHECK_EVERY_MS);
  }
}

async function viewOf(path: string): Promise<(RunningView & { settled: boolean }) | undefined> {
  const read = await readTitle(path).catch(() => undefined);
  if (!read) return undefined;
  const { header, title, settled } = read;
  return { path, source: header.source, title, started: header.started, settled };
}
