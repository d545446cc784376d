// A loopback stand-in for an HTTP server. Each request goes to that server's origin and no other.
import { type Message, parseFrame } from '@shared/messages';
import { type AbandonCause, type Failure } from '@shared/records';
import { ERROR_CODES } from '@shared/protocol-versions';
import type { ServerConfig } from '@shared/server-config';
import { Backlog } from '../../platform/backpressure';
import { payloadOf } from '../../recording/store/payload';
import { claimedVersion, errorFrame } from '../frames';
import { respondJson, listen, type Visit } from '../listen/listener';
import type { Serving } from '../listen/responder';
import type { Recorder } from '../listen/traffic-log';
import { recordBody } from '../../connect/transports/http/body-recorder';
import { exchange, headerListOf, type HttpResponse } from '../../connect/transports/http/exchange';
import { looksLikeJsonRpc } from '../../connect/transports/http/json-rpc-shape';
import { credentialsIn, redirectQuery, withholding } from '../../connect/transports/http/quoted-credentials';
import { type Target, targetOf } from '../../connect/transports/network/request-headers';
import { Network } from '../../connect/transports/network/network';
import { failureOf, notice } from '../../connect/transports/notices';
import type { Authorizer } from '../../connect/transports/transport';
import type { Interceptor } from '../intercept/interceptor';
import { HttpRelay, type Relaying } from './http-relay';
import { headersForEdited, headersForServer } from './proxy-headers';

/** Rejects with a `ConnectionError`. */
export async function serveProxy(
  port: number,
  server: ServerConfig,
  log: Recorder,
  interceptor: Interceptor,
  authorizer?: Authorizer,
  onAuthorizationFailure?: (failure: Failure) => void,
): Promise<Serving> {
  const target = targetOf(server, ['http:', 'https:'], log);
  const network = new Network(server);
  await network.routeTo(target.url);
  const proxy = new ReverseProxy(target, network, log, interceptor, authorizer, onAuthorizationFailure);
  const listener = await listen(
    port,
    log,
    (visit) => proxy.handle(visit),
    () => proxy.untaken.drained(),
  );
  const url = listener.origin + target.url.pathname;
  notice(log, `Listening on ${url}`);
  return {
    url,
    ended: new Promise(() => {}),
    async stop() {
      proxy.stopping = true;
      await listener.close();
      interceptor.releaseAll('The tap ended.');
      await network.close();
    },
  };
}

class ReverseProxy {
  stopping = false;
  /** The bodies of the requests that the server has sent no status for. */
  readonly untaken = new Backlog();
  private readonly relaying: Relaying;

  constructor(
    private readonly target: Target,
    private readonly network: Network,
    private readonly log: Recorder,
    private readonly interceptor: Interceptor,
    private readonly authorizer?: Authorizer,
    private readonly onAuthorizationFailure?: (failure: Failure) => void,
  ) {
    this.relaying = { log, interceptor, serverOrigin: target.url.origin, legacyStreams: new Map() };
  }

  async handle(visit: Visit): Promise<void> {
    const { body, response } = visit;
    const url = this.urlFor(visit);
    const isEndpoint = url.pathname === this.target.url.pathname;
    const isFrame = body.length > 0 && (isEndpoint || looksLikeJsonRpc({ bytes: body }));
    const frame = isFrame
      ? this.log.record({ type: 'frame', from: 'client', ...payloadOf(body) })
      : undefined;
    const request = (): Message | undefined =>
      parseFrame(body.toString()).messages.find(({ kind }) => kind === 'request');
    const recordEnd = (cause: AbandonCause, message: string): void => {
      if (frame && request())
        this.log.record({ type: 'connection', event: 'abandoned', request: frame, cause, message });
    };

    const hangUp = new AbortController();
    const { signal } = hangUp;
    response.once('close', () => {
      if (response.writableFinished) return;
      hangUp.abort();
      this.interceptor.release(
        frame ?? 0,
        this.stopping ? 'The tap ended.' : 'The host closed the response.',
      );
    });
    const relay = new HttpRelay(visit, this.relaying, signal);
    const sent = frame === undefined ? body : await relay.admit(frame);
    if (!sent) return;
    let last: string | undefined;
    try {
      const { upstream, secrets } = await this.forward(visit, sent, url, frame, signal).finally(
        this.untaken.add(body.length),
      );
      // A host's authorization may pass through here, and a token would be in the response.
      const isPrivate = body.length > 0 && !isFrame && upstream.status < 300;
      const quotable = credentialsIn([], isFrame ? '' : body.toString(), redirectQuery(upstream.headers));
      const log = upstream.status < 300 ? this.log : withholding(this.log, [...secrets, ...quotable]);
      last = await relay.respond(upstream, log, isPrivate);
    } catch (error) {
      const { message, advice, evidence } = failureOf(error, 'http');
      if (response.headersSent) response.destroy();
      else if (!signal.aborted) {
        recordEnd('transport', message);
        const data = { advice, evidence };
        return respondJson(response, 502, errorFrame(request()?.id, ERROR_CODES.internal, message, data));
      }
    } finally {
      if (frame && !relay.mayRespondElsewhere) this.interceptor.release(frame, 'The HTTP response ended.');
    }
    if (!signal.aborted || this.stopping) return;
    const hadResponse = parseFrame(last ?? '').messages.some(({ kind }) => kind === 'response');
    // In the legacy era a closed response cancels nothing.
    if (!hadResponse && claimedVersion(request())) recordEnd('cancelled', 'The host closed the response.');
  }

  /** The server's own query may hold a key, so the tap's address leaves it out and it is added here. */
  private urlFor({ request }: Visit): URL {
    const { origin, pathname, search } = this.target.url;
    const url = new URL(origin + request.url);
    if (url.pathname === pathname && !url.search) url.search = search;
    return url;
  }

  private async forward(
    visit: Visit,
    bytes: Buffer,
    url: URL,
    frame: number | undefined,
    signal: AbortSignal,
  ): Promise<{ upstream: HttpResponse; secrets: string[] }> {
    const { method = 'GET', rawHeaders } = visit.request;
    const body = bytes.length > 0 ? bytes : undefined;
    const fromHost = headerListOf(rawHeaders);
    const own = bytes === visit.body ? fromHost : headersForEdited(fromHost, visit.body, bytes);
    for (let attempt = 1; ; attempt++) {
      const sent = headersForServer(own, {
        Host: url.host,
        'Content-Length': body && String(body.length),
        ...this.target.credentials,
        ...(await this.authorizer?.headers({ method, url: url.href })),
      });
      const secrets = credentialsIn(sent, url.search);
      const upstream = await exchange(this.network, withholding(this.log, secrets), {
        method,
        url,
        headers: sent,
        body,
        frame,
        signal,
      });
      const { status, headers } = upstream;
      const mayRetry = status === 401 && attempt === 1;
      const refusal = { status, headers, sent, attempt, signal };
      if (!mayRetry || !(await this.authorizer?.challenged(refusal).catch(this.authorizationFailed)))
        return { upstream, secrets };
      upstream.cancel();
      await recordBody({ record: () => 0 }, upstream);
    }
  }

  /** The host gets the server's own 401, which does not say why the tap had no token for it. */
  private readonly authorizationFailed = (error: unknown): false => {
    if (!this.stopping) this.onAuthorizationFailure?.(failureOf(error, 'authorization'));
    return false;
  };
}
