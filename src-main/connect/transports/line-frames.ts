import { tryParse } from '@shared/json/values';
import type { Side } from '@shared/records';
import { type KeptBytes } from '../../platform/bounded-bytes';
import { free, LARGE_BYTES } from '../../platform/large-bytes';
import { LineSplitter } from '../../platform/line-splitter';
import { payloadOfKept } from '../../recording/store/payload';
import type { Wire } from './transport';
import { afterInput } from './waiting';

export const NEWLINE_WAIT_MS = 200;

export const NEWLINE = Buffer.from('\n');

/** Records one direction of a newline-framed stream (stdio, a socket) as frames. */
export class LineFrameRecorder {
  private readonly splitter = new LineSplitter((line) => this.record(line));
  private arrivedAt = 0;
  private cancelWait?: () => void;

  constructor(
    private readonly wire: Pick<Wire, 'record'>,
    private readonly from: Side = 'server',
    private readonly onRecorded?: (line: KeptBytes, seq: number) => void,
  ) {}

  push(chunk: Buffer): void {
    this.arrivedAt = performance.now();
    this.cancelWait?.();
    this.splitter.push(chunk);
    if (this.splitter.pendingSize === 0) return;
    // A whole message without its newline would otherwise look like a server that never responds.
    this.cancelWait = afterInput(NEWLINE_WAIT_MS, () => {
      if (isWholeMessage(this.splitter.peek())) this.flush();
    });
  }

  /** Records what still waits for its newline. Call it when the stream ends. */
  flush(): void {
    this.cancelWait?.();
    const line = this.splitter.flush();
    if (!line) return;
    const seq = this.wire.record({
      type: 'frame',
      from: this.from,
      ...payloadOfKept(line),
      unterminated: true,
    });
    this.onRecorded?.(line, seq);
  }

  private record(line: KeptBytes): void {
    const payload = payloadOfKept(line);
    // Recording makes two more copies of it.
    if (!this.onRecorded && line.bytes.length > LARGE_BYTES) free(line.bytes);
    const seq = this.wire.record({ type: 'frame', from: this.from, ...payload }, this.arrivedAt);
    this.onRecorded?.(line, seq);
  }
}

export function isWholeMessage({ bytes, fullSize }: KeptBytes): boolean {
  if (fullSize !== undefined || !/[}\]]\s*$/.test(bytes.subarray(-16).toString())) return false;
  return tryParse(bytes.toString()) !== undefined;
}
