import { type FSWatcher, watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@shared/format';
import { hold } from './holds';
import { RecordingReader } from './reader';
import { Recording } from './recording';

const POLL_MS = 200;

/** A recording read from a file, which another process may still be writing. */
export class OpenedRecording extends Recording {
  private reading?: Promise<void>;
  private readAgain = false;
  private watcher?: FSWatcher;
  private poll?: NodeJS.Timeout;
  private closed = false;
  private problem?: string;
  private readonly release = hold(this.path, 'reading');

  private constructor(
    path: string,
    private readonly reader: RecordingReader,
  ) {
    super(path, reader.header, reader.file.fd, reader.annotations);
  }

  /** Reads the header alone, so that observers can be added before `load()`. Throws a `RecordingError`. */
  static async open(path: string): Promise<OpenedRecording> {
    return new OpenedRecording(path, await RecordingReader.open(path));
  }

  /** Opens a file and indexes all of it. */
  static async read(path: string): Promise<OpenedRecording> {
    const recording = await OpenedRecording.open(path);
    await recording.load();
    return recording;
  }

  /** The share of the file that is indexed, from 0 to 1. */
  get progress(): number {
    return Math.min(1, this.reader.position / this.reader.size);
  }

  override get notices(): string[] {
    return this.problem ? [...this.reader.notices, this.problem] : this.reader.notices;
  }

  /** Indexes up to the end of the file, a chunk at a time. Where more than one is left, it rests for `restMs` after the first. */
  load(restMs = 0): Promise<void> {
    this.readAgain = true;
    this.reading ??= this.readToEnd(restMs);
    return this.reading;
  }

  /** Goes on indexing as the file grows. */
  follow(afterEachRead?: () => void): void {
    const catchUp = (): void => void this.load().then(afterEachRead);
    if (this.closed) return;
    this.watcher ??= watch(this.path, catchUp).on('error', () => this.watcher?.close());
    // Windows reports no growth while the writer keeps the file open.
    if (process.platform === 'win32') this.poll ??= setInterval(catchUp, POLL_MS);
    catchUp();
  }

  override flush(): void {}

  override async close(): Promise<void> {
    this.closed = true;
    this.watcher?.close();
    clearInterval(this.poll);
    await this.reading;
    await this.reader.file.close();
    this.release();
  }

  private async readToEnd(restMs: number): Promise<void> {
    const next = (): Promise<boolean> => this.reader.next((record, place) => this.add(record, place));
    try {
      if (restMs > 0 && (await next()) && this.progress < 1) await sleep(restMs);
      while (this.readAgain) {
        this.readAgain = false;
        while ((await next()) && !this.closed);
        if (this.closed) break;
      }
    } catch (error) {
      this.problem = `Reading stopped early: ${messageOf(error)}`;
    } finally {
      this.reading = undefined;
    }
  }
}
