import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { parseFrame } from '@shared/messages';
import { notice } from '../../connect/transports/notices';
import type { Interceptor } from '../intercept/interceptor';
import { claimedVersion, errorFrame, INVALID_REQUEST, PARSE_ERROR, singleOf } from '../frames';
import { HttpSession } from './http-session';
import { listen, type Visit } from './listener';
import { HostExchange } from './host-exchange';
import type { Serving, StartResponder } from './responder';
import type { Recorder } from './traffic-log';

const PATH = '/mcp';
/** Few hosts end their sessions, and behind a bridge each one is a process. */
const MAX_SESSIONS = 32;
/** The key of the one responder that all requests without a session share. */
const SHARED = '';

/** Serves Streamable HTTP of both eras on loopback. Each `initialize` starts a session with a responder of its own. */
export async function serveHttp(
  port: number,
  log: Recorder,
  start: StartResponder,
  interceptor: Interceptor,
): Promise<Serving> {
  const front = new HttpFront(log, start, interceptor);
  const listener = await listen(
    port,
    log,
    (visit) => front.handle(visit),
    (request) => front.drained(request),
  );
  const url = listener.origin + PATH;
  notice(log, `Listening on ${url}`);
  return {
    url,
    ended: new Promise(() => {}),
    async stop() {
      await Promise.all([front.close(), listener.close()]);
    },
  };
}

class HttpFront {
  /** Least recently used first. */
  private readonly sessions = new Map<string, HttpSession>();
  private readonly closing = new Set<Promise<void>>();

  constructor(
    private readonly log: Recorder,
    private readonly start: StartResponder,
    private readonly interceptor: Interceptor,
  ) {}

  drained(request: IncomingMessage): Promise<void> | undefined {
    return this.sessions.get(sessionIdOf(request))?.drained();
  }

  handle(visit: Visit): void {
    const { method, url = '' } = visit.request;
    const exchange = new HostExchange(visit, this.log);
    const id = sessionIdOf(visit.request);
    if (!/^\/(mcp\/?)?(\?|$)/.test(url))
      return refuse(exchange, 404, `Nothing is here. The endpoint is ${PATH}.`);
    if (method === 'POST') return this.post(visit.body, id, exchange);
    if (id === SHARED || (method !== 'GET' && method !== 'DELETE')) {
      exchange.headers.push(['Allow', 'POST']);
      return exchange.empty(405);
    }
    const session = this.known(id, exchange);
    if (!session) return;
    if (method === 'GET') return session.listen(exchange);
    void session.close();
    exchange.empty(200);
  }

  async close(): Promise<void> {
    for (const session of this.sessions.values()) void session.close();
    await Promise.all(this.closing);
  }

  private post(body: Buffer, id: string, exchange: HostExchange): void {
    const { messages, json = '', problem } = parseFrame(body.toString());
    const [first] = messages;
    if (!first || problem === 'text-before') {
      const code = problem === 'not-jsonrpc' ? INVALID_REQUEST : PARSE_ERROR;
      return refuse(exchange, 400, 'The body is not a JSON-RPC message.', code);
    }
    const singles = messages.map((message) => singleOf(json, message));
    this.sessionFor(first.method, claimedVersion(first) ? SHARED : id, exchange)?.post(
      body,
      singles,
      exchange,
    );
  }

  private sessionFor(
    method: string | undefined,
    id: string,
    exchange: HostExchange,
  ): HttpSession | undefined {
    if (method !== 'initialize')
      return id === SHARED ? (this.sessions.get(id) ?? this.open(id)) : this.known(id, exchange);
    const own = [...this.sessions].flatMap(([key, session]) => (key === SHARED ? [] : [session]));
    if (own.length >= MAX_SESSIONS) {
      notice(this.log, `There are ${MAX_SESSIONS} sessions, so the one that was idle longest is ended.`);
      void (own.find((session) => session.idle) ?? own[0])?.close();
    }
    const fresh = randomUUID();
    exchange.headers.push(['Mcp-Session-Id', fresh]);
    return this.open(fresh);
  }

  private known(id: string, exchange: HostExchange): HttpSession | undefined {
    const session = this.sessions.get(id);
    if (!session) refuse(exchange, 404, 'There is no such session. Send initialize to start a new one.');
    else if (this.sessions.delete(id)) this.sessions.set(id, session);
    return session;
  }

  private open(id: string): HttpSession {
    const session = new HttpSession(this.start, this.log, this.interceptor, (closing) => {
      this.sessions.delete(id);
      this.closing.add(closing);
      void closing.finally(() => this.closing.delete(closing));
    });
    this.sessions.set(id, session);
    return session;
  }
}

function sessionIdOf({ headers }: IncomingMessage): string {
  return String(headers['mcp-session-id'] ?? SHARED);
}

function refuse(exchange: HostExchange, status: number, message: string, code = INVALID_REQUEST): void {
  exchange.refuse(status, errorFrame(undefined, code, message));
}
