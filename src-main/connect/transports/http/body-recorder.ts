import type { Transform } from 'node:stream';
import { finished } from 'node:stream/promises';
import zlib from 'node:zlib';
import { tryParse } from '@shared/json/values';
import { type HeaderList, headerValue } from '@shared/records';
import { BoundedBytes, type KeptBytes } from '../../../platform/bounded-bytes';
import { payloadOfKept } from '../../../recording/store/payload';
import { notice } from '../notices';
import type { Wire } from '../transport';
import { type Ending, endingOf, type HttpResponse } from './exchange';
import { looksLikeJsonRpc } from './json-rpc-shape';
import { SseRecorder } from './sse-recorder';

const SSE_START = /^\s*(data|event|id|retry)?:/;
const JSON_START = /^\s*(\[\s*)?\{\s*"/;
export const NOT_AS_ENCODED = 'The body is not compressed as its Content-Encoding says';
const SNIFFED_BYTES = 32;
const EXCERPT_BYTES = 4096;

/** Each takes a stream that is cut short as far as it goes. */
const DECODERS = new Map<string, () => Transform>([
  ...['gzip', 'x-gzip', 'deflate'].map(
    (name) => [name, () => zlib.createUnzip({ finishFlush: zlib.constants.Z_SYNC_FLUSH })] as const,
  ),
  ['br', () => zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH })],
]);

export interface ResponseHead {
  /** The `seq` of the `http-request` record. */
  http: number;
  status: number;
  headers: HeaderList;
}

export interface BodySummary {
  ending: Ending;
  isStream: boolean;
  frames: number;
  lastEventId?: string;
  retryMs?: number;
  /** The start of a body that was no event stream. */
  excerpt: string;
}

/** Turns a response body, chunk by chunk as it is on the wire, into `frame`, `sse`, `http-body` and `http-end` records. */
export class BodyRecorder {
  private readonly whole = new BoundedBytes();
  private readonly contentType: string;
  private decoder?: Transform;
  private decoded?: Promise<unknown>;
  private begun = false;
  private events?: SseRecorder;
  /** Gets the decoded bytes in place of `read`, and has to pass them on to it. */
  onDecoded: (chunk: Buffer) => void = (chunk) => this.read(chunk);

  constructor(
    private readonly wire: Pick<Wire, 'record'>,
    private readonly head: ResponseHead,
    private readonly onEndpoint?: (address: string) => void,
  ) {
    this.contentType = headerValue(head.headers, 'content-type')?.toLowerCase() ?? '';
    if (this.contentType.includes('text/event-stream'))
      this.events = new SseRecorder(wire, head.http, onEndpoint);
  }

  push(chunk: Buffer): void {
    if (!this.begun && chunk.length > 0) this.begin(chunk);
    if (this.decoder) this.decoder.write(chunk);
    else this.onDecoded(chunk);
  }

  /** Resolves once what was pushed is recorded, which takes a while only for a compressed body. False if that is damaged. */
  async caughtUp(): Promise<boolean> {
    const { decoder } = this;
    if (!decoder) return true;
    await new Promise<void>((resolve) => {
      const done = (): void => {
        decoder.off('close', done);
        resolve();
      };
      decoder.once('close', done).write(Buffer.alloc(0), done);
    });
    return !decoder.errored;
  }

  async end(transfer: Ending): Promise<BodySummary> {
    this.decoder?.end();
    const damage = await this.decoded;
    const ending = damage ? { ...endingOf(damage), message: NOT_AS_ENCODED } : transfer;
    const { events } = this;
    events?.flush();
    const body = this.whole.take();
    const frames = events ? events.frames : this.recordWhole(body);
    if (events || ending.by !== 'server')
      this.wire.record({ type: 'http-end', http: this.head.http, ...ending });
    const excerpt = body.bytes.toString('utf8', 0, EXCERPT_BYTES);
    return {
      ending,
      isStream: !!events,
      frames,
      lastEventId: events?.lastEventId,
      retryMs: events?.retryMs,
      excerpt,
    };
  }

  /** A proxy that unpacks a body may leave its Content-Encoding in place. */
  private begin(first: Buffer): void {
    this.begun = true;
    const encoding = headerValue(this.head.headers, 'content-encoding')?.trim().toLowerCase() ?? '';
    const createDecoder = DECODERS.get(encoding);
    if (!createDecoder) return;
    const start = first.toString('latin1', 0, SNIFFED_BYTES);
    if (JSON_START.test(start) || SSE_START.test(start)) {
      const message = `The response says Content-Encoding: ${encoding}, but is not compressed. It is read as it is.`;
      this.wire.record({ type: 'connection', event: 'notice', workaround: 'stale-encoding', message });
      return;
    }
    this.decoder = createDecoder().on('data', (chunk: Buffer) => this.onDecoded(chunk));
    this.decoded = finished(this.decoder).catch((error: unknown) => error);
  }

  read(chunk: Buffer): void {
    if (this.events) return this.events.push(chunk);
    const isStart = this.whole.size < SNIFFED_BYTES;
    this.whole.add(chunk);
    if (!isStart || !SSE_START.test(this.whole.peek().bytes.toString('utf8', 0, SNIFFED_BYTES))) return;
    notice(
      this.wire,
      `The response is an event stream, but its Content-Type is ${this.contentType || 'missing'}.`,
    );
    this.events = new SseRecorder(this.wire, this.head.http, this.onEndpoint);
    this.events.push(this.whole.take().bytes);
  }

  private recordWhole(body: KeptBytes): number {
    if (body.bytes.length === 0) return 0;
    const { http, status } = this.head;
    const promisesMessage = status === 200 && this.contentType.includes('json');
    const isFrame =
      looksLikeJsonRpc(body) || (promisesMessage && tryParse(body.bytes.toString()) === undefined);
    const payload = payloadOfKept(body);
    this.wire.record(
      isFrame ? { type: 'frame', from: 'server', ...payload, http } : { type: 'http-body', http, ...payload },
    );
    return isFrame ? 1 : 0;
  }
}

export interface BodyReading {
  onEndpoint?(address: string): void;
  /** Asked after each chunk. False closes the response. */
  wanted?(): boolean;
}

/** Reads a response to its end and records it. Never rejects. */
export async function recordBody(
  wire: Pick<Wire, 'record' | 'drained'>,
  response: HttpResponse,
  { onEndpoint, wanted }: BodyReading = {},
): Promise<BodySummary> {
  const recorder = new BodyRecorder(wire, response, onEndpoint);
  for await (const chunk of response.body) {
    recorder.push(chunk);
    if (!(await recorder.caughtUp()) || wanted?.() === false) response.cancel();
    await wire.drained?.();
  }
  return recorder.end(response.ending ?? { by: 'server' });
}
