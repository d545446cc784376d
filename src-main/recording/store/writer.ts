import { fstatSync, readSync, writeFileSync } from 'node:fs';
import { messageOf } from '@shared/format';
import { LIMITS } from '@shared/limits';
import {
  type Entry,
  FORMAT_NAME,
  FORMAT_VERSION,
  type RecordedServer,
  type RecordingHeader,
  type WireRecord,
} from '@shared/records';
import { free } from '../../platform/large-bytes';
import type { Place } from './indexer';
import { lineOf } from './line-of';
import { RecordFile } from './record-file';
import { RecordingError } from './record-line';

const BUFFER_BYTES = 256 * 1024;
/** The most that one UTF-16 unit takes in UTF-8. */
const MAX_BYTES_PER_UNIT = 3;
/** Enough of a line's start to tell it from every other: it holds the `seq`. */
const MARK_BYTES = 24;

export interface WriterOptions {
  path: string;
  source: string;
  server: RecordedServer;
  /** Replace a recording that is there, once the server has sent a result. Any other file is left alone. */
  overwrite?: boolean;
  /** Replace it only on closing, so that `keepEarlier` can still spare it. */
  replaceOnClose?: boolean;
  /** Told when the records are not at `path`. */
  onNotice?: (message: string) => void;
  maxBytes?: number;
}

/** Appends records. What one turn of the event loop adds reaches the file before the next turn. */
export class RecordingWriter {
  readonly header: RecordingHeader;
  readonly descriptor: number;
  readonly file: RecordFile;
  /** The run went wrong, and must not replace the recording that was there. */
  keepEarlier = false;
  /** Why nothing more is written: a full disk, or the size limit. */
  failure?: string;
  onFailure?: (reason: string) => void;
  /** Annotations came in between, so the lines that were placed from `offset` on lie `by` bytes further. */
  onShift?: (offset: number, by: number) => void;
  private readonly origin = performance.now();
  private readonly buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  private buffered = 0;
  /** Where the next line will start, and where the buffered ones will. */
  private size = 0;
  private written = 0;
  private seq = 0;
  private lastT = 0;
  private closed = false;
  private hasResult = false;
  private told?: string;

  constructor(private readonly options: WriterOptions) {
    const { path, source, server, overwrite } = options;
    this.header = {
      format: FORMAT_NAME,
      version: FORMAT_VERSION,
      started: new Date().toISOString(),
      source,
      server,
    };
    try {
      this.file = new RecordFile(path, overwrite === true);
    } catch (error) {
      throw new RecordingError(`Cannot write the recording: ${messageOf(error)}`);
    }
    this.descriptor = this.file.descriptor;
    this.write(JSON.stringify(this.header));
    this.flush();
    if (this.failure) {
      // A file with no header would stay in the library for good, as unreadable.
      this.file.close(true);
      throw new RecordingError(this.failure);
    }
    this.tell();
  }

  /** `place` is undefined when the record could not be written. */
  append(entry: Entry, arrivedAt = performance.now()): { record: WireRecord; place?: Place } {
    this.lastT = Math.max(this.lastT, Math.round((arrivedAt - this.origin) * 100) / 100);
    const record = { seq: ++this.seq, t: this.lastT, ...entry };
    if (this.file.waitsToReplace && !this.hasResult && !this.closed && isResult(entry)) {
      this.hasResult = true;
      if (!this.options.replaceOnClose) this.replaceEarlier();
    }
    if (this.failure || this.closed) return { record };
    const line = lineOf(record);
    const place = this.write(line);
    if (typeof line !== 'string') free(line);
    return { record, place };
  }

  flush(): void {
    const length = this.buffered;
    this.buffered = 0;
    if (length > 0) this.writeOut(this.buffer.subarray(0, length));
  }

  close(): void {
    if (this.closed) return;
    this.flush();
    this.closed = true;
    this.replaceEarlier();
    this.file.close();
    this.tell();
  }

  private replaceEarlier(): void {
    this.flush();
    if (this.hasResult && !this.keepEarlier && !this.failure) this.file.replaceEarlier();
    this.tell();
  }

  private tell(): void {
    const { notice } = this.file;
    if (notice !== undefined && notice !== this.told) this.options.onNotice?.((this.told = notice));
  }

  /** A line as text has no newline yet, and one as bytes has. */
  private write(line: string | Buffer): Place | undefined {
    const mostBytes = typeof line === 'string' ? line.length * MAX_BYTES_PER_UNIT + 1 : line.length;
    const maxBytes = this.options.maxBytes ?? LIMITS.recordingBytes;
    if (this.size + mostBytes > maxBytes && this.size + Buffer.byteLength(line) >= maxBytes) {
      this.flush();
      return this.fail(`The recording ${this.file.path} has reached its size limit.`);
    }
    if (this.buffered + mostBytes > BUFFER_BYTES) this.flush();
    let length: number;
    if (typeof line !== 'string' || mostBytes > BUFFER_BYTES) {
      const bytes = typeof line === 'string' ? Buffer.from(`${line}\n`) : line;
      length = bytes.length - 1;
      this.writeOut(bytes);
    } else {
      if (this.buffered === 0) setImmediate(() => this.flush());
      length = this.buffer.write(line, this.buffered);
      this.buffered += length;
      this.buffer[this.buffered++] = 10;
    }
    const offset = this.size;
    this.size += length + 1;
    return this.failure ? undefined : { offset, length };
  }

  private writeOut(bytes: Buffer): void {
    try {
      if (this.failure) return;
      writeFileSync(this.descriptor, bytes);
      this.locate(bytes);
    } catch (error) {
      this.fail(`Cannot write the recording ${this.file.path}: ${messageOf(error)}`);
    }
  }

  /** Finds where bytes that were just appended have landed, since others may append annotations too. */
  private locate(bytes: Buffer): void {
    const expected = this.written;
    const foreign = fstatSync(this.descriptor).size - expected - bytes.length;
    this.written += bytes.length;
    if (foreign <= 0) return;
    const around = Buffer.alloc(foreign + MARK_BYTES);
    readSync(this.descriptor, around, 0, around.length, expected);
    const by = around.indexOf(bytes.subarray(0, MARK_BYTES));
    if (by <= 0) return;
    this.written += by;
    this.size += by;
    this.onShift?.(expected, by);
  }

  private fail(reason: string): undefined {
    this.failure = reason;
    queueMicrotask(() => this.onFailure?.(reason));
  }
}

function isResult(entry: Entry): boolean {
  return entry.type === 'frame' && entry.from === 'server' && /"result"\s*:/.test(entry.text ?? '');
}
