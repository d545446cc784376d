import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { hostOf } from '@shared/links';
import { type HeaderList, headerValue } from '@shared/records';
import { ConnectionError } from '../transport';
import { isSecure, portOf, proxyLabel } from './proxy';
import { basicAuthorization } from './request-headers';
import { type TlsSettings, tlsOptionsFor } from './tls-options';
import { openTunnel, secureOver } from './tunnel';

const CONNECT_WAIT_MS = 10_000;
/** An idle socket is closed before a server's usual 5 s, so that no request meets one that is being closed. */
const POOL = { keepAlive: true, timeout: 4000, autoSelectFamily: true };

export interface RouteRequest {
  method: string;
  url: URL;
  /** Sent in this order and spelling. */
  headers: HeaderList;
  body?: Buffer;
  /** Aborting closes the response too. */
  signal: AbortSignal;
}

/** Requests to one origin, directly or through a proxy, on sockets that stay open between them. */
export class Route {
  /** The proxy's address, masked. */
  readonly proxy?: string;
  private readonly agent: http.Agent;
  /** The proxy that is sent each whole request, as against one that tunnels TLS. */
  private readonly forwarder?: URL;

  /** Throws a `ConnectionError` where the TLS settings are wrong. `closed` ends every socket. */
  constructor(origin: URL, settings: TlsSettings, proxy: URL | undefined, closed: AbortSignal) {
    this.proxy = proxy && proxyLabel(proxy);
    this.forwarder = isSecure(origin) ? undefined : proxy;
    const secure = isSecure(this.forwarder ?? origin);
    const tls = secure ? tlsOptionsFor(this.forwarder ? { caFile: settings.caFile } : settings) : undefined;
    this.agent = tls ? new https.Agent({ ...POOL, ...tls }) : new http.Agent(POOL);
    if (proxy && tls && !this.forwarder)
      this.agent.createConnection = (_options, created) => {
        const done = created as (error: unknown, socket?: unknown) => void;
        openTunnel(proxy, origin, settings, closed).then(
          (tunnel) => done(null, secureOver(tunnel, origin, tls)),
          done,
        );
        return undefined;
      };
    closed.addEventListener('abort', () => this.agent.destroy());
  }

  /** Resolves once the response's headers have come. It follows no redirect and never sends twice. */
  send({ method, url, headers, body, signal }: RouteRequest): Promise<IncomingMessage> {
    const { agent, forwarder } = this;
    const peer = forwarder ?? url;
    const complete = withFraming(headers, method, url, body);
    const credentials = forwarder && basicAuthorization(forwarder);
    if (credentials) complete.push(['Proxy-Authorization', credentials]);
    // A Host of the user's own also names the certificate to expect.
    const named = hostOf(forwarder ?? URL.parse(`https://${headerValue(complete, 'host')}`) ?? url);
    return new Promise((resolve, reject) => {
      const request = (isSecure(peer) ? https : http).request({
        agent,
        method,
        host: hostOf(peer),
        port: portOf(peer),
        servername: isIP(named) ? '' : named,
        path: (forwarder ? url.origin : '') + url.pathname + url.search,
        headers: complete.flat(),
      });
      let response: IncomingMessage | undefined;
      // After a whole response, the socket may already carry another request.
      const abort = (): void => {
        reject(signal.reason);
        if (!response?.complete) request.destroy();
      };
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
      limitConnecting(request);
      request.on('error', reject).once('response', (received) => resolve((response = received)));
      request.once('close', () => {
        signal.removeEventListener('abort', abort);
        reject(Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' }));
      });
      request.end(body);
    });
  }
}

/** Adds the headers that HTTP needs, where they are missing. Throws where the given ones would misframe the body. */
function withFraming(headers: HeaderList, method: string, { host }: URL, body?: Buffer): HeaderList {
  const length = String(body?.length ?? 0);
  const given = headerValue(headers, 'content-length');
  if ((given ?? length) !== length || headerValue(headers, 'transfer-encoding') !== undefined) {
    throw new ConnectionError({
      stage: 'config',
      message: 'The request cannot be sent: its Content-Length or Transfer-Encoding does not fit its body.',
      advice: 'Leave both headers out.',
    });
  }
  const complete = [...headers];
  if (headerValue(headers, 'host') === undefined) complete.unshift(['Host', host]);
  if (given === undefined && (body || /^(POST|PUT|PATCH)$/.test(method)))
    complete.push(['Content-Length', length]);
  return complete;
}

/** The system would wait minutes for a host that drops packets. */
function limitConnecting(request: ClientRequest): void {
  const expire = (): void =>
    void request.destroy(Object.assign(new Error('Connect timeout'), { code: 'ETIMEDOUT' }));
  request.once('socket', (socket) => {
    if (!socket.connecting) return;
    const timer = setTimeout(expire, CONNECT_WAIT_MS).unref();
    for (const event of ['encrypted' in socket ? 'secureConnect' : 'connect', 'close'])
      socket.once(event, () => clearTimeout(timer));
  });
}
