import { randomUUID } from 'node:crypto';
import { RawJson } from '@shared/json/exact';
import { dig } from '@shared/json/values';
import { errorOf, type Message, parseFrame } from '@shared/messages';
import type { Failure } from '@shared/records';
import { ERROR_CODES, isHandshakeMethod } from '@shared/protocol-versions';
import { type OpenRequest, OpenRequests } from '../../connect/client/open-requests';
import { Backlog } from '../../platform/backpressure';
import { payloadOf } from '../../recording/store/payload';
import type { Interceptor } from '../intercept/interceptor';
import type { Route, Verdict } from '../intercept/verdict';
import {
  CANCELLED_PATH,
  claimedVersion,
  errorFrame,
  frameOf,
  ID_PATH,
  idAt,
  type Single,
  singleOf,
  SUBSCRIPTION_PATHS,
  type Swap,
  swapped,
  TOKEN_PATHS,
} from '../frames';
import type { HostExchange } from './host-exchange';
import type { Responder, StartResponder } from './responder';
import type { Recorder } from './traffic-log';

/** What the server says before the host has opened its GET stream is kept for it, up to this many frames. */
const UNSENT_FRAMES = 100;
const BAD_REQUEST_CODES = new Set<unknown>([
  ERROR_CODES.headerMismatch,
  ERROR_CODES.missingCapability,
  ERROR_CODES.unsupportedVersion,
]);
/** These are about the server as a whole, and belong to no request. */
const UNSOLICITED = /list_changed$|resources\/updated$/;

/** Its id and its progress token are as the responder knows them. */
interface Waiting extends OpenRequest {
  exchange: HostExchange;
  modern: boolean;
  token?: string;
  /** As the host sent them, where they had to be changed. */
  host?: { id?: string; token?: string };
}

/** One responder behind HTTP: it finds the open response that each of the responder's frames belongs on. */
export class HttpSession {
  private readonly responder: Responder;
  private readonly waiting = new OpenRequests<Waiting>();
  private readonly unsent: Buffer[] = [];
  private readonly unread = new Backlog();
  private readonly connection = randomUUID();
  private stream?: HostExchange;
  private renamed = 0;
  private closing?: Promise<void>;

  constructor(
    start: StartResponder,
    private readonly log: Recorder,
    private readonly interceptor: Interceptor,
    private readonly onClose: (closing: Promise<void>) => void,
  ) {
    this.responder = start({
      records: true,
      send: (frame, request) => this.deliver(frame, request),
      drained: () => this.unread.drained(),
      lost: (failure) => void this.close(failure),
    });
  }

  get idle(): boolean {
    return this.waiting.size === 0 && !this.stream?.open && !this.interceptor.hasRequestsOf(this.connection);
  }

  drained(): Promise<void> | undefined {
    return this.responder.drained?.();
  }

  post(body: Buffer, singles: Single[], exchange: HostExchange): void {
    exchange.backlog = this.unread;
    exchange.onDisconnect = () => this.disconnected(exchange);
    const claim = this.interceptor.fromHost(this.routeOf(exchange), body);
    if (!claim) return this.forward(body, singles, exchange);
    exchange.keepsAlive = false;
    claim(exchange.frame ?? 0, (verdict) => this.obey(verdict, exchange));
  }

  /** The GET stream of the legacy era. A new one takes the place of the last. */
  listen(exchange: HostExchange): void {
    this.stream?.end();
    this.stream = exchange;
    exchange.backlog = this.unread;
    exchange.startStream();
    for (const frame of this.unsent.splice(0)) exchange.event(frame);
  }

  close(failure?: Failure): Promise<void> {
    if (this.closing) return this.closing;
    const message = failure?.message ?? 'The session has ended.';
    for (const { exchange, id, host } of this.waiting.takeAll()) {
      this.recordEnd(exchange, 'transport', message);
      exchange.refuse(200, errorFrame(host?.id ?? id, ERROR_CODES.internal, message, failure?.evidence));
    }
    this.interceptor.releaseAll(message, this.connection);
    this.stream?.end();
    this.closing = this.responder.close();
    this.onClose(this.closing);
    return this.closing;
  }

  private routeOf(exchange?: HostExchange): Route {
    return { connection: this.connection, exchange, overHttp: true };
  }

  private obey(verdict: Verdict, exchange: HostExchange): void {
    exchange.keepsAlive = true;
    if (verdict.kind === 'forward') {
      const { messages, json = '' } = parseFrame(verdict.bytes.toString());
      const singles = messages.map((message) => singleOf(json, message));
      this.forward(verdict.bytes, singles, exchange);
    } else if (verdict.kind === 'respond') exchange.passOn(verdict.bytes);
    else if (verdict.kind === 'disconnect') exchange.breakOff();
    else if (verdict.kind === 'nothing') exchange.end();
    else {
      exchange.headers.push(...verdict.headers);
      exchange.empty(verdict.status);
    }
  }

  private forward(body: Buffer, singles: Single[], exchange: HostExchange): void {
    const isBatch = /^\s*\[/.test(body.toString('latin1', 0, 256));
    const swaps = singles.flatMap((single, position) =>
      this.expect(single, exchange).map(([path, text]): Swap => [isBatch ? [position, ...path] : path, text]),
    );
    if (singles.every(({ message }) => message.kind !== 'request')) exchange.empty(202);
    this.responder.receive(swaps.length > 0 ? swapped(body, swaps) : body);
  }

  /** Hosts without a session share one responder, and each counts its ids from the start. Gives the renaming that this needs. */
  private expect(single: Single, exchange: HostExchange): Swap[] {
    const { message } = single;
    if (message.method === 'notifications/cancelled') this.forget(idAt(single, CANCELLED_PATH));
    if (message.kind !== 'request') return [];
    const { id = '', method } = message;
    const token = idAt(single, TOKEN_PATHS.request);
    const waiting: Waiting = { exchange, method, modern: claimedVersion(message) !== undefined, id, token };
    if (this.waiting.get(id) || (token !== undefined && this.withToken(token))) {
      waiting.host = { id, token };
      waiting.id = `"wirelens-${++this.renamed}"`;
      waiting.token = token && waiting.id;
    }
    this.waiting.add(waiting);
    if (!waiting.host) return [];
    return [
      [ID_PATH, waiting.id],
      [TOKEN_PATHS.request, waiting.token],
    ];
  }

  private forget(id?: string): void {
    const exchange = this.waiting.take(id)?.exchange;
    if (exchange && !this.isOwed(exchange)) exchange.end();
  }

  /** In the modern era that cancels a request. In the legacy one it does not, and the server goes on. */
  private disconnected(exchange: HostExchange): void {
    this.interceptor.release(exchange.frame ?? 0, 'The host closed the response.');
    for (const { id, modern } of this.waiting.all().filter((other) => other.exchange === exchange)) {
      this.waiting.take(id);
      if (!modern) continue;
      const reason = 'The host closed the response.';
      this.recordEnd(exchange, 'cancelled', reason);
      const params = { requestId: new RawJson(id), reason };
      this.responder.receive(frameOf({ method: 'notifications/cancelled', params }));
    }
  }

  private deliver(frame: Buffer, request?: string): void {
    const { messages, json = '', prefix } = parseFrame(frame.toString());
    const [first] = messages;
    if (!first || prefix !== undefined) return this.drop(frame);
    if (first.path.length === 0) return this.route(frame, singleOf(json, first), request);
    for (const single of messages.map((message) => singleOf(json, message)))
      this.route(Buffer.from(single.text), single, request);
  }

  private route(frame: Buffer, single: Single, request?: string): void {
    const { message } = single;
    const waiting = request === undefined ? this.ownerOf(single) : this.waiting.get(request);
    if (!waiting) return this.sendUnasked(frame, message);
    const { exchange, host, method } = waiting;
    const forHost = host ? swapped(frame, restoring(message, host)) : frame;
    if (message.kind !== 'response') {
      exchange.event(forHost);
      if (message.method === 'notifications/cancelled' && waiting.modern) this.forget(waiting.id);
      return;
    }
    this.waiting.take(waiting.id);
    const isLast = !this.isOwed(exchange);
    const status = isLast ? statusOf(message, waiting) : 200;
    const claim = this.interceptor.fromServer(this.routeOf(exchange), forHost);
    if (claim) claim(exchange.keepBack(forHost, status), (bytes) => exchange.passOn(bytes, status, isLast));
    else if (isLast) exchange.last(forHost, status);
    else exchange.event(forHost);
    if (!isLast) return;
    // A legacy server that has only refused `server/discover` would otherwise run on beside the one that the host starts next.
    if (errorOf(message) !== undefined && this.idle && isHandshakeMethod(method)) void this.close();
  }

  private ownerOf(single: Single): Waiting | undefined {
    const { kind, id = '', method = '' } = single.message;
    if (kind === 'response') return this.waiting.get(id);
    if (method === 'notifications/progress') return this.withToken(idAt(single, TOKEN_PATHS.progress));
    const subscription = idAt(single, SUBSCRIPTION_PATHS.notification);
    if (subscription !== undefined) return this.waiting.get(subscription);
    const ended = method === 'notifications/cancelled' && this.waiting.get(idAt(single, CANCELLED_PATH));
    if (ended && ended.modern) return ended;
    if (UNSOLICITED.test(method) && this.stream?.open) return undefined;
    // A byte stream does not say which call an input request or a log line comes from. The newest is the best guess.
    return this.waiting.calls().at(-1);
  }

  private sendUnasked(frame: Buffer, { kind, method }: Message): void {
    if (kind === 'response') this.drop(frame);
    else if (this.stream?.open) this.stream.event(frame);
    else if (method === 'notifications/progress') this.drop(frame);
    else if (this.unsent.push(frame) > UNSENT_FRAMES) this.drop(this.unsent.shift() as Buffer);
  }

  /** No response can carry it, but the recording still has it. */
  private drop(frame: Buffer): void {
    this.log.record({ type: 'frame', from: 'server', ...payloadOf(frame) });
  }

  private withToken(token: string | undefined): Waiting | undefined {
    return token === undefined ? undefined : this.waiting.all().find((other) => other.token === token);
  }

  private isOwed(exchange: HostExchange): boolean {
    return this.waiting.all().some((other) => other.exchange === exchange);
  }

  private recordEnd({ frame = 0 }: HostExchange, cause: 'cancelled' | 'transport', message: string): void {
    this.log.record({ type: 'connection', event: 'abandoned', request: frame, cause, message });
  }
}

function restoring({ kind, method }: Message, host: NonNullable<Waiting['host']>): Swap[] {
  if (kind === 'response')
    return [
      [ID_PATH, host.id],
      [SUBSCRIPTION_PATHS.response, host.id],
    ];
  if (method === 'notifications/progress') return [[TOKEN_PATHS.progress, host.token]];
  return [[method === 'notifications/cancelled' ? CANCELLED_PATH : SUBSCRIPTION_PATHS.notification, host.id]];
}

/** 2026-07-28 gives some errors a status. A 404 to `server/discover` would tell the host that a legacy server is modern. */
function statusOf(response: Message, { modern, method }: Waiting): number {
  const error = errorOf(response);
  if (error === undefined) return 200;
  const code = dig(error, 'code');
  if (BAD_REQUEST_CODES.has(code) || (modern && method === 'server/discover')) return 400;
  return modern && code === ERROR_CODES.methodNotFound ? 404 : 200;
}
