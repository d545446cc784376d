import { STATUS_CODES } from 'node:http';
import { maskRequestHeaders, maskUrl } from '@shared/masking';
import type { HeaderList } from '@shared/records';
import type { Backlog } from '../../platform/backpressure';
import { payloadOf } from '../../recording/store/payload';
import { headerListOf } from '../../connect/transports/http/exchange';
import { eventOf } from '../frames';
import type { Visit } from './listener';
import type { Recorder } from './traffic-log';

/** Hosts and the gateways in front of them time out on a response that stays silent. */
const KEEP_ALIVE_MS = 15_000;

/**
 * One HTTP request of a host and its response, both recorded. The response stays undecided until there is something to say,
 * so that a lone message goes as JSON under its own status and anything more as an event stream.
 */
export class HostExchange {
  /** The `seq` of the frame that the request carried. */
  readonly frame?: number;
  readonly headers: HeaderList = [];
  /** The host closed the response before its end. */
  onDisconnect?: () => void;
  /** Counts what the host has not read yet. */
  backlog?: Backlog;
  /** Off while a rule has the request, whose response may still get any status. */
  keepsAlive = true;
  private readonly unread = new Set<() => void>();
  private readonly http: number;
  private readonly keepAlive = setInterval(
    () => this.keepsAlive && this.write(': keep-alive\n\n'),
    KEEP_ALIVE_MS,
  );
  private over = false;

  constructor(
    private readonly visit: Visit,
    private readonly log: Recorder,
  ) {
    const { request, body, response, origin } = visit;
    if (body.length > 0) this.frame = log.record({ type: 'frame', from: 'client', ...payloadOf(body) });
    this.http = log.record({
      type: 'http-request',
      method: request.method ?? '',
      url: maskUrl(origin + request.url),
      headers: maskRequestHeaders(headerListOf(request.rawHeaders)),
      frame: this.frame,
    });
    response.once('close', () => {
      for (const release of this.unread) release();
      if (!this.finish()) return;
      log.record({ type: 'http-end', http: this.http, by: 'client' });
      this.onDisconnect?.();
    });
  }

  get open(): boolean {
    return !this.over;
  }

  startStream(): void {
    if (this.visit.response.headersSent) return;
    this.head(200, [
      ['Content-Type', 'text/event-stream'],
      ['Cache-Control', 'no-cache'],
      ['X-Accel-Buffering', 'no'],
    ]);
    this.visit.response.flushHeaders();
  }

  /** One message, with more to follow. */
  event(frame: Buffer): void {
    this.write(eventOf(frame));
    this.recordFrame(frame, true);
  }

  /** The last message. `status` counts only if nothing went before it. */
  last(frame: Buffer, status = 200): void {
    if (this.visit.response.headersSent) {
      this.event(frame);
      return this.end();
    }
    this.whole(status, frame);
    this.recordFrame(frame, false);
  }

  /** Records a response that the interceptor has claimed, and gives its `seq`. */
  keepBack(frame: Buffer, status: number): number {
    if (status === 200) this.startStream();
    return this.recordFrame(frame, this.visit.response.headersSent);
  }

  /** Sends what the interceptor decided on, and has recorded. */
  passOn(frame: Buffer | undefined, status = 200, isLast = true): void {
    if (this.over) return;
    if (frame && !this.visit.response.headersSent) return this.whole(status, frame);
    if (frame) this.write(eventOf(frame));
    if (isLast) this.end();
  }

  /** Closes the host's socket with no response. */
  breakOff(): void {
    if (!this.finish()) return;
    this.visit.response.destroy();
    this.log.record({ type: 'http-end', http: this.http, by: 'server' });
  }

  /** Says no in the listener's own name, so it is recorded as a body and not as the server's frame. */
  refuse(status: number, body: Buffer): void {
    if (this.over) return;
    if (this.visit.response.headersSent) return this.last(body);
    this.whole(status, body);
    this.log.record({ type: 'http-body', http: this.http, ...payloadOf(body) });
  }

  empty(status: number): void {
    this.finish();
    this.head(status, [['Content-Length', '0']]);
    this.visit.response.end();
  }

  /** Ends it as a stream, with no more to say. */
  end(): void {
    if (!this.finish()) return;
    this.startStream();
    this.visit.response.end();
    this.log.record({ type: 'http-end', http: this.http, by: 'server' });
  }

  private recordFrame(frame: Buffer, isEvent: boolean): number {
    const sse = isEvent ? { event: 'message' } : undefined;
    return this.log.record({ type: 'frame', from: 'server', ...payloadOf(frame), http: this.http, sse });
  }

  private write(bytes: Buffer | string): void {
    this.startStream();
    if (this.visit.response.destroyed) return;
    const release = this.backlog?.add(bytes.length) ?? (() => {});
    this.unread.add(release);
    this.visit.response.write(bytes, () => this.unread.delete(release) && release());
  }

  private whole(status: number, body: Buffer): void {
    this.finish();
    this.head(status, [
      ['Content-Type', 'application/json'],
      ['Content-Length', String(body.length)],
    ]);
    this.write(body);
    this.visit.response.end();
  }

  private head(status: number, own: HeaderList): void {
    const headers = [...own, ...this.headers];
    this.visit.response.writeHead(status, headers.flat());
    const statusText = STATUS_CODES[status];
    this.log.record({ type: 'http-response', http: this.http, status, statusText, headers });
  }

  /** False if it was over already. */
  private finish(): boolean {
    clearInterval(this.keepAlive);
    const wasOpen = !this.over;
    this.over = true;
    return wasOpen;
  }
}
