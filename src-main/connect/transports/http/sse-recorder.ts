import { maskUrl } from '@shared/masking';
import { type KeptBytes } from '../../../platform/bounded-bytes';
import { payloadOfKept } from '../../../recording/store/payload';
import { isWholeMessage, NEWLINE_WAIT_MS } from '../line-frames';
import { notice } from '../notices';
import type { Wire } from '../transport';
import { afterInput } from '../waiting';
import { looksLikeJsonRpc } from './json-rpc-shape';
import { type SseEvent, SseReader } from './sse-reader';

/** Records an event stream's messages as frames and everything else as `sse` records. */
export class SseRecorder {
  frames = 0;
  lastEventId?: string;
  retryMs?: number;
  private readonly reader = new SseReader({
    event: (event) => this.recordEvent(event),
    line: (kind, content) => this.recordLine(kind, content),
  });
  private arrivedAt?: number;
  private cancelWait?: () => void;
  private warnedOfBareMessage = false;

  constructor(
    private readonly wire: Pick<Wire, 'record'>,
    private readonly http: number,
    private readonly onEndpoint?: (address: string) => void,
  ) {}

  push(chunk: Buffer): void {
    this.arrivedAt = performance.now();
    this.cancelWait?.();
    this.reader.push(chunk);
    this.cancelWait = afterInput(NEWLINE_WAIT_MS, () => {
      const data = this.reader.pendingData();
      if (data && isWholeMessage(data)) this.flush();
    });
  }

  flush(): void {
    this.cancelWait?.();
    this.arrivedAt = undefined;
    this.reader.flush();
  }

  private recordEvent({ event, id, data, unterminated }: SseEvent): void {
    const { http, arrivedAt } = this;
    // Resuming from an event that was cut short would skip it.
    if (id !== undefined && (!unterminated || isWholeMessage(data))) this.lastEventId = id || undefined;
    const isMessage = !event || event === 'message' ? data.bytes.length > 0 : looksLikeJsonRpc(data);
    if (isMessage) {
      this.frames++;
      const sse = { event, id };
      this.wire.record(
        { type: 'frame', from: 'server', ...payloadOfKept(data), http, sse, unterminated },
        arrivedAt,
      );
      return;
    }
    const endpoint = event === 'endpoint' ? data.bytes.toString() : undefined;
    const payload = endpoint === undefined ? payloadOfKept(data) : { text: maskUrl(endpoint) };
    this.wire.record({ type: 'sse', http, kind: 'event', event, id, ...payload }, arrivedAt);
    if (endpoint !== undefined && !unterminated) this.onEndpoint?.(endpoint);
  }

  private recordLine(kind: 'comment' | 'retry' | 'stray', content: KeptBytes): void {
    const { http, arrivedAt } = this;
    if (kind === 'retry') this.retryMs = Number(content.bytes.toString());
    if (kind !== 'stray' || !looksLikeJsonRpc(content)) {
      this.wire.record({ type: 'sse', http, kind, ...payloadOfKept(content) }, arrivedAt);
      return;
    }
    this.frames++;
    this.wire.record({ type: 'frame', from: 'server', ...payloadOfKept(content), http }, arrivedAt);
    if (this.warnedOfBareMessage) return;
    this.warnedOfBareMessage = true;
    notice(
      this.wire,
      'A message came on an event stream without "data:" in front of it. Hosts ignore such lines.',
    );
  }
}
