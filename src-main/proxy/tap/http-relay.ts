import { once } from 'node:events';
import { type HeaderList, headerValue } from '@shared/records';
import { BodyRecorder } from '../../connect/transports/http/body-recorder';
import type { Ending, HttpResponse } from '../../connect/transports/http/exchange';
import { type SseEvent, SseReader } from '../../connect/transports/http/sse-reader';
import { notice } from '../../connect/transports/notices';
import { BoundedBytes, type KeptBytes } from '../../platform/bounded-bytes';
import { EVENTS, Gate } from '../intercept/gate';
import type { Interceptor } from '../intercept/interceptor';
import { PAST_LIMIT, type Route, type Verdict } from '../intercept/verdict';
import { eventOf } from '../frames';
import { respondJson, type Visit } from '../listen/listener';
import type { Recorder } from '../listen/traffic-log';
import { EndpointRewriter } from './endpoint-rewriter';
import { headersForHost, without } from './proxy-headers';

const BODY_HEADERS = ['content-length', 'content-encoding'];

/** What the exchanges of one reverse proxy share. */
export interface Relaying {
  log: Recorder;
  interceptor: Interceptor;
  serverOrigin: string;
  /** In HTTP+SSE every response goes on one stream. This finds it by the address that it announced for POSTs. */
  legacyStreams: Map<string, HttpRelay>;
}

/** The host's side of one exchange through the reverse proxy. It records the response and does as the interceptor says. */
export class HttpRelay {
  /** The exchange is over, but the response to its request may still come on another stream. */
  mayRespondElsewhere = false;
  private route: Route;
  private readonly legacyStream?: HttpRelay;
  private gate?: Gate;
  private isClaimed = false;
  /** The events that the interceptor keeps back. */
  private readonly kept = new Set<Promise<void>>();
  private last?: { seq: number; text?: string };

  /** `signal` fires when the host closes the response. */
  constructor(
    private readonly visit: Visit,
    private readonly relaying: Relaying,
    private readonly signal: AbortSignal,
  ) {
    const { url = '', headers } = visit.request;
    const session = headers['mcp-session-id'];
    this.legacyStream = relaying.legacyStreams.get(url);
    this.route = this.legacyStream?.route ?? {
      connection: `session ${session ?? ''}`,
      exchange: session === undefined ? this : undefined,
      overHttp: true,
    };
  }

  /** Gives the body to send to the server, or nothing once the host has been served in another way. */
  async admit(seq: number): Promise<Buffer | undefined> {
    const claim = this.relaying.interceptor.fromHost(this.route, this.visit.body);
    if (!claim) return this.visit.body;
    this.isClaimed = true;
    const verdict = await new Promise<Verdict>((resolve) => claim(seq, resolve));
    if (verdict.kind === 'forward') return verdict.bytes;
    const { response } = this.visit;
    if (verdict.kind === 'status')
      response.writeHead(verdict.status, [...verdict.headers.flat(), 'Content-Length', '0']).end();
    else if (verdict.kind === 'disconnect')
      for (const relay of [this, this.legacyStream]) relay?.visit.response.destroy();
    else if (this.legacyStream) {
      if (verdict.kind === 'respond') this.legacyStream.gate?.insert(eventOf(verdict.bytes));
      response.writeHead(202).end();
    } else if (verdict.kind === 'respond') respondJson(response, 200, verdict.bytes);
    else this.endWithNothing();
    return undefined;
  }

  /** Passes the server's response on and records it, unless it is private. Gives its last frame. */
  async respond(upstream: HttpResponse, log: Recorder, isPrivate: boolean): Promise<string | undefined> {
    const { interceptor } = this.relaying;
    const record: Recorder['record'] = (entry, arrivedAt) => {
      const seq = log.record(entry, arrivedAt);
      if (entry.type === 'frame') this.last = { seq, text: entry.text };
      return seq;
    };
    const recorder = new BodyRecorder({ record }, upstream, (address) => this.becomeLegacyStream(address));
    const isStream = /text\/event-stream/i.test(headerValue(upstream.headers, 'content-type') ?? '');
    const isEncoded = headerValue(upstream.headers, 'content-encoding') !== undefined;
    const isFrame = this.visit.body.length > 0 && upstream.status !== 202;

    if (isPrivate) await this.stream(upstream, recorder, 'unrecorded');
    else if (isStream)
      await this.stream(upstream, recorder, isEncoded && !interceptor.active ? 'bytes' : 'events');
    else if (isFrame && (this.isClaimed || interceptor.locks)) await this.whole(upstream, recorder);
    else await this.stream(upstream, recorder, 'bytes');
    this.mayRespondElsewhere = upstream.status < 300 && !this.route.exchange;
    return this.last?.text;
  }

  /** Passes each chunk on before it is recorded. As `events`, the interceptor can stop it between any two. */
  private async stream(
    upstream: HttpResponse,
    recorder: BodyRecorder,
    as: 'events' | 'bytes' | 'unrecorded',
  ): Promise<void> {
    const { request, response, origin } = this.visit;
    const { serverOrigin, interceptor } = this.relaying;
    const rewriter =
      as === 'events' && request.method === 'GET' ? new EndpointRewriter(serverOrigin, origin) : undefined;
    const write = (bytes: Buffer): void => void response.write(rewriter?.push(bytes) ?? bytes);
    const hasLength = headerValue(upstream.headers, 'content-length') !== undefined;
    // With its length announced, a stream can no longer be changed.
    const mayChange = as === 'events' && (rewriter !== undefined || interceptor.active || !hasLength);
    if (mayChange) {
      const gate = (this.gate = new Gate(EVENTS, {
        isClosed: () => interceptor.active,
        write,
        record: (bytes) => recorder.read(bytes),
        take: (unit) => this.takeEvent(unit),
      }));
      recorder.onDecoded = (chunk) => gate.push(chunk);
    }
    this.writeHead(upstream, mayChange ? BODY_HEADERS : []).flushHeaders();
    for await (const chunk of upstream.body) {
      if (!mayChange) write(chunk);
      if (as !== 'unrecorded') recorder.push(chunk);
      await recorder.caughtUp();
      if (response.writableNeedDrain) await once(response, 'drain', { signal: this.signal }).catch(() => {});
    }
    const ending = upstream.ending ?? { by: 'server' };
    await recorder.end(ending);
    this.gate?.flush();
    if (this.kept.size > 0 && !this.signal.aborted)
      await Promise.race([Promise.all(this.kept), once(this.signal, 'abort')]);
    this.end(ending, rewriter?.flush());
  }

  private takeEvent({ bytes, fullSize }: KeptBytes): boolean {
    if (fullSize !== undefined) notice(this.relaying.log, PAST_LIMIT);
    const event = fullSize === undefined ? eventIn(bytes) : undefined;
    const claim = event && this.relaying.interceptor.fromServer(this.route, event.data.bytes);
    if (!claim) return false;
    const passed = new Promise<void>((resolve) =>
      claim(this.last?.seq ?? 0, (frame) => {
        if (frame) this.gate?.insert(frame === event.data.bytes ? bytes : eventOf(frame, event));
        resolve();
      }),
    );
    this.kept.add(passed);
    void passed.then(() => this.kept.delete(passed));
    return true;
  }

  /** For a body that is one frame, whose length the headers have to give. */
  private async whole(upstream: HttpResponse, recorder: BodyRecorder): Promise<void> {
    const body = new BoundedBytes();
    recorder.onDecoded = (chunk) => {
      body.add(chunk);
      recorder.read(chunk);
    };
    for await (const chunk of upstream.body) {
      recorder.push(chunk);
      await recorder.caughtUp();
    }
    const { ending } = await recorder.end(upstream.ending ?? { by: 'server' });
    const { bytes, fullSize } = body.take();
    if (fullSize !== undefined) throw new Error(PAST_LIMIT);
    const claim = this.relaying.interceptor.fromServer(this.route, bytes);
    const frame = claim
      ? await new Promise<Buffer | undefined>((resolve) => claim(this.last?.seq ?? 0, resolve))
      : bytes;
    if (!frame) return this.endWithNothing();
    const length: HeaderList = ending.by === 'server' ? [['Content-Length', String(frame.length)]] : [];
    this.writeHead(upstream, BODY_HEADERS, length).write(frame);
    this.end(ending);
  }

  private writeHead(upstream: HttpResponse, dropped: string[], added: HeaderList = []): Visit['response'] {
    const { response, origin } = this.visit;
    const headers = without(headersForHost(upstream.headers, this.relaying.serverOrigin, origin), dropped);
    response.sendDate = false;
    return response.writeHead(upstream.status, upstream.statusText, [...headers, ...added].flat());
  }

  /** The host gets all that came, and then sees the response cut off if the server's was. */
  private end({ by }: Ending, rest?: Buffer): void {
    const { response } = this.visit;
    if (by === 'server') response.end(rest);
    else response.socket?.destroySoon();
  }

  /** For a request that the host has cancelled. */
  private endWithNothing(): void {
    this.visit.response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end();
  }

  /** The host chooses the transport, and only the `endpoint` event shows which. */
  private becomeLegacyStream(address: string): void {
    const { log, interceptor, legacyStreams } = this.relaying;
    const message = 'The host uses the legacy HTTP+SSE transport.';
    log.record({ type: 'connection', event: 'fallback', transport: 'sse', message });
    const url = URL.parse(address, this.visit.origin + this.visit.request.url);
    if (!url) return;
    const endpoint = url.pathname + url.search;
    const { connection } = (this.route = { connection: `endpoint ${endpoint}`, overHttp: true });
    legacyStreams.set(endpoint, this);
    this.visit.response.once('close', () => {
      if (legacyStreams.get(endpoint) === this) legacyStreams.delete(endpoint);
      interceptor.releaseAll('The host’s event stream ended.', connection);
    });
  }
}

function eventIn(bytes: Buffer): SseEvent | undefined {
  let found: SseEvent | undefined;
  const reader = new SseReader({ event: (event) => (found = event), line() {} });
  reader.push(bytes);
  reader.flush();
  return found;
}
