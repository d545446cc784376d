import { stripVTControlCharacters } from 'node:util';
import { clip, formatBytes, plural } from '@shared/format';
import { exceptionLine, isStackFrame } from '@shared/stack-trace';
import { type KeptBytes } from '../../../platform/bounded-bytes';
import { LineSplitter } from '../../../platform/line-splitter';
import { payloadOfKept } from '../../../recording/store/payload';
import { notice } from '../notices';
import type { Wire } from '../transport';
import { afterInput } from '../waiting';

const STDERR_LIMITS = { lineBytes: 64 * 1024, linesPerSecond: 10_000, bytesPerSecond: 4_000_000 };
const TAIL_LINES = 20;
/** Java, Go and Rust name the exception above its frames, which may be many. */
const TRACE_LINES = 200;
const PARTIAL_LINE_WAIT_MS = 250;

/** Records stderr line by line. Of a flood it keeps each second's start and end, and says what it skipped. */
export class StderrRecorder {
  private readonly splitter = new LineSplitter((line) => this.take(line), STDERR_LIMITS.lineBytes);
  private readonly tail: KeptBytes[] = [];
  private second = { start: -Infinity, lines: 0, bytes: 0 };
  private heldBack = { lines: 0, bytes: 0 };
  private cancelPartialWait?: () => void;
  private cancelFloodWait?: () => void;

  constructor(private readonly wire: Pick<Wire, 'record'>) {}

  push(chunk: Buffer): void {
    const now = performance.now();
    if (now - this.second.start >= 1000) {
      this.releaseHeldBack();
      this.second = { start: now, lines: 0, bytes: 0 };
    }
    this.splitter.push(chunk);
    // Counted from the line's start, so that a progress bar that never pauses shows too.
    if (this.splitter.pendingSize > 0) {
      this.cancelPartialWait ??= afterInput(PARTIAL_LINE_WAIT_MS, () => this.flush());
    }
  }

  flush(): void {
    this.stopPartialWait();
    const line = this.splitter.flush();
    if (line) this.take(line);
    this.releaseHeldBack();
  }

  /** The last lines, as evidence for a failure. A trace that begins above them keeps its exception's line. */
  lastLines(): string[] {
    const lines = this.tail.map(({ bytes }) =>
      clip(stripVTControlCharacters(bytes.toString()).trimEnd(), 500),
    );
    const last = lines.slice(-TAIL_LINES).filter(Boolean);
    const above = last.some(isStackFrame) && !exceptionLine(last) && exceptionLine(lines);
    return above ? [above, '…', ...last] : last;
  }

  private take(line: KeptBytes): void {
    this.stopPartialWait();
    if (this.tail.push(line) > TRACE_LINES) this.tail.shift();
    this.second.lines++;
    this.second.bytes += line.bytes.length;
    if (
      this.second.lines <= STDERR_LIMITS.linesPerSecond &&
      this.second.bytes <= STDERR_LIMITS.bytesPerSecond
    ) {
      this.record(line);
      return;
    }
    this.heldBack.lines++;
    this.heldBack.bytes += line.bytes.length;
    this.cancelFloodWait ??= afterInput(1000, () => this.releaseHeldBack());
  }

  private releaseHeldBack(): void {
    this.cancelFloodWait?.();
    this.cancelFloodWait = undefined;
    const { lines, bytes } = this.heldBack;
    if (lines === 0) return;
    this.heldBack = { lines: 0, bytes: 0 };
    const kept = this.tail.slice(-Math.min(lines, TAIL_LINES));
    if (lines > kept.length) {
      const size = formatBytes(kept.reduce((rest, line) => rest - line.bytes.length, bytes));
      notice(
        this.wire,
        `The server floods stderr: skipped ${plural(lines - kept.length, 'line')} (${size}).`,
      );
    }
    for (const line of kept) this.record(line);
  }

  private stopPartialWait(): void {
    this.cancelPartialWait?.();
    this.cancelPartialWait = undefined;
  }

  private record(line: KeptBytes): void {
    this.wire.record({ type: 'stderr', ...payloadOfKept(line) });
  }
}
