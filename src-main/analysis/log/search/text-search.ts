import type { Recording } from '../../../recording/store/recording';
import { scanFile, type ScanJob, STRETCH_BYTES } from './scan';
import { LANES, scanInWorker } from './scan-worker';

/** Less than this is scanned sooner than a thread could be asked. */
const INLINE_BYTES = 256 * 1024;
const PROGRESS_EVERY_MS = 100;

/** Starts the threads that a search of this recording would need, by giving each nothing to scan. */
export async function prepareSearch({ index, path }: Recording): Promise<void> {
  if ((index.offset[index.count - 1] ?? 0) <= INLINE_BYTES) return;
  await Promise.all(Array.from({ length: LANES }, () => scanInWorker({ path, start: 0, end: 0, text: ' ' })));
}

/** Which records of a recording hold one text. It works through the file from the start, and keeps up as it grows. */
export class TextSearch {
  /** The slots below this have been searched. */
  searched = 0;
  private hits = new Uint8Array(0);
  private running = false;
  private wanted = false;
  private failure?: unknown;

  constructor(
    private readonly recording: Recording,
    private readonly text: string,
  ) {}

  has(slot: number): boolean {
    return this.hits[slot] === 1;
  }

  /** Searches on, off this thread unless little is left. Throws, once, if the search has failed. */
  advance(onProgress: () => void): void {
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure;
    this.wanted = true;
    if (this.running || this.searched === this.recording.index.count) return;
    if (this.endOf(this.recording.index.count - 1) - this.startOf(this.searched) <= INLINE_BYTES)
      this.finish();
    else void this.runInWorker(onProgress);
  }

  /** Stops until the next `advance`, as when the user has typed on. */
  rest(): void {
    this.wanted = false;
  }

  /** Searches the rest on this thread. */
  finish(): void {
    while (this.searched < this.recording.index.count) {
      const { job, until } = this.stretchFrom(this.searched);
      this.take(job, until, scanFile(job));
    }
  }

  private async runInWorker(onProgress: () => void): Promise<void> {
    this.running = true;
    const underWay: { job: ScanJob; until: number; found: Promise<Uint32Array> }[] = [];
    let reportAt = 0;
    try {
      for (let next = this.searched; ;) {
        while (this.wanted && underWay.length < 2 * LANES && next < this.recording.index.count) {
          const { job, until } = this.stretchFrom(next);
          underWay.push({ job, until, found: scanInWorker(job) });
          next = until;
        }
        const oldest = underWay.shift();
        if (!oldest) break;
        this.take(oldest.job, oldest.until, await oldest.found);
        if (performance.now() < reportAt) continue;
        reportAt = performance.now() + PROGRESS_EVERY_MS;
        onProgress();
      }
    } catch (error) {
      this.failure = error;
    }
    this.running = false;
    onProgress();
  }

  private stretchFrom(slot: number): { job: ScanJob; until: number } {
    const { index, path } = this.recording;
    this.recording.flush();
    const start = this.startOf(slot);
    let until = slot + 1;
    for (let step = 4096; step >= 1; step /= 2)
      while (until + step <= index.count && this.endOf(until + step - 1) - start <= STRETCH_BYTES)
        until += step;
    return { job: { path, start, end: this.endOf(until - 1), text: this.text }, until };
  }

  private take({ start }: ScanJob, until: number, lineStarts: Uint32Array): void {
    if (until > this.hits.length) {
      const larger = new Uint8Array(Math.max(until * 2, this.recording.index.count));
      larger.set(this.hits);
      this.hits = larger;
    }
    let slot = this.searched;
    for (const lineStart of lineStarts) {
      while (slot < until && this.startOf(slot) < start + lineStart) slot++;
      // A damaged line may match, and has no slot.
      if (this.startOf(slot) === start + lineStart) this.hits[slot] = 1;
    }
    this.searched = until;
  }

  private startOf(slot: number): number {
    return this.recording.index.offset[slot] ?? 0;
  }

  private endOf(slot: number): number {
    return this.startOf(slot) + (this.recording.index.length[slot] ?? 0);
  }
}
