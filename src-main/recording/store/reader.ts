import { isAscii } from 'node:buffer';
import { readSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { formatBytes, formatCount, messageOf, plural } from '@shared/format';
import { LIMITS } from '@shared/limits';
import type { RecordingHeader, WireRecord } from '@shared/records';
import { Annotations } from './annotations';
import type { Place } from './indexer';
import { readText } from './read-text';
import { parseHeader, parseRecord, RecordingError } from './record-line';

const HEADER_BYTES = 512 * 1024;
/** The engine serves the window between two chunks. */
const CHUNK_BYTES = 256 * 1024;
/** A string cannot be longer than 512 MiB. */
const MAX_LINE_BYTES = 500 * 1024 * 1024;
const LOOK_AHEAD_BYTES = 2048;
const LINES_NAMED = 5;
const OPEN_PROBLEMS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission is denied',
};

/** Streams a recording's records, and can go on where it stopped when the file has grown. */
export class RecordingReader {
  /** The next byte to read. */
  position = 0;
  readonly annotations = new Annotations();
  private readonly buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  private lineStart = 0;
  private lineNumber = 1;
  /** Bytes have been read that wait for their newline. */
  private inLine = false;
  private lastSeq = 0;
  private damagedCount = 0;
  private readonly damagedLines: number[] = [];
  private cutOff = false;

  private constructor(
    readonly file: FileHandle,
    readonly header: RecordingHeader,
    public size: number,
  ) {}

  static async open(path: string): Promise<RecordingReader> {
    const file = await open(path).catch((error: NodeJS.ErrnoException) => {
      throw new RecordingError(
        `Cannot open ${path}: ${OPEN_PROBLEMS[error.code ?? ''] ?? messageOf(error)}.`,
      );
    });
    try {
      const stats = await file.stat();
      if (!stats.isFile()) throw new RecordingError(`${path} is not a regular file.`);
      if (stats.size > LIMITS.recordingBytes)
        throw new RecordingError(
          `${path} is ${formatBytes(stats.size)}, and a recording may be 4 GiB at most.`,
        );
      const { buffer, bytesRead } = await file.read(
        Buffer.allocUnsafe(Math.min(HEADER_BYTES, stats.size)),
        0,
        undefined,
        0,
      );
      const [, blank = '', line = ''] =
        /^(\s*)(.*)/.exec(buffer.toString('utf8', 0, bytesRead).replace(/[\u2028\u2029]/g, '   ')) ?? [];
      if (line === '') throw new RecordingError(`${path} is empty.`);
      const reader = new RecordingReader(file, parseHeader(line, path), stats.size);
      const headerEnd = Buffer.byteLength(blank + line);
      if (/^\r+[^\r\n]/.test(buffer.toString('latin1', headerEnd, Math.min(headerEnd + 4, bytesRead))))
        throw new RecordingError(`${path} has CR alone at the end of its lines. Save it with LF or CRLF.`);
      reader.lineNumber = blank.split('\n').length + 1;
      reader.position = reader.lineStart = headerEnd + (buffer[headerEnd] === 13 ? 2 : 1);
      return reader;
    } catch (error) {
      await file.close();
      throw error;
    }
  }

  get notices(): string[] {
    const more = this.damagedCount - this.damagedLines.length;
    const lines = this.damagedLines.join(', ') + (more > 0 ? ` and ${formatCount(more)} more` : '');
    return [
      ...(this.damagedCount > 0
        ? [`Skipped ${plural(this.damagedCount, 'damaged line')}: line ${lines}.`]
        : []),
      ...(this.cutOff
        ? [`The file is cut off in line ${this.lineNumber}. Everything before that line was read.`]
        : []),
    ];
  }

  /** Reads one chunk. False once the end of the file is reached. */
  async next(take: (record: WireRecord, place: Place) => void): Promise<boolean> {
    await setImmediate();
    // Handing so short a read to another thread takes longer than the read.
    const bytesRead = readSync(this.file.fd, this.buffer, 0, CHUNK_BYTES, this.position);
    if (bytesRead === 0) {
      // A last line that lacks only its newline is whole.
      if (this.inLine) this.cutOff = !this.takeLine(this.lineUpTo(this.position), this.position, take);
      if (!this.cutOff) this.inLine = false;
      return false;
    }
    this.cutOff = false;
    const chunk = this.buffer.subarray(0, bytesRead);
    // One character for each byte. Decoding the chunk once is much quicker than each line apart.
    const characters = chunk.toString('latin1');
    const isText = isAscii(chunk);
    const lineAt = (from: number, to: number): string =>
      isText ? characters.slice(from, to) : chunk.toString('utf8', from, to);
    let start = 0;
    for (let end = characters.indexOf('\n'); end !== -1; end = characters.indexOf('\n', start)) {
      const line = this.inLine ? this.lineUpTo(this.position + end) : lineAt(start, end);
      if (!this.takeLine(line, this.position + end, take) && ++this.damagedCount <= LINES_NAMED)
        this.damagedLines.push(this.lineNumber);
      this.inLine = false;
      this.lineNumber++;
      start = end + 1;
      this.lineStart = this.position + start;
    }
    this.position += bytesRead;
    this.size = Math.max(this.size, this.position);
    if (start < bytesRead) this.inLine = true;
    return true;
  }

  /** A line that spans chunks is read again, which takes less memory than keeping them. */
  private lineUpTo(end: number): string {
    return readText(this.file.fd, this.lineStart, Math.min(end - this.lineStart, MAX_LINE_BYTES));
  }

  private takeLine(line: string, end: number, take: (record: WireRecord, place: Place) => void): boolean {
    const record = parseRecord(line);
    if (!record || record.seq <= this.lastSeq) return line.trim() === '' || this.annotations.takeLine(line);
    if (record.seq !== this.lastSeq + 1 && this.overtakes(record.seq, end)) return false;
    this.lastSeq = record.seq;
    take(record, { offset: this.lineStart, length: end - this.lineStart });
    return true;
  }

  /** A number that damage has raised past the next one would make every later line look like a repeat. */
  private overtakes(seq: number, lineEnd: number): boolean {
    const ahead = Buffer.allocUnsafe(LOOK_AHEAD_BYTES);
    const text = ahead.toString('latin1', 0, readSync(this.file.fd, ahead, 0, ahead.length, lineEnd));
    const next = Number(/\n\{"seq": ?(\d+),/.exec(text)?.[1]);
    return next > this.lastSeq && next <= seq;
  }
}
