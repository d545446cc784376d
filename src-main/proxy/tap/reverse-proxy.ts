// A loopback stand-in for an HTTP server. Each request goes to that server's origin and no other.
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { type Message, parseFrame } from '@shared/messages';
import { type AbandonCause, type Failure, type HeaderList, headerValue } from '@shared/records';
import { ERROR_CODES } from '@shared/protocol-versions';
import type { ServerConfig } from '@shared/server-config';
import { Backlog } from '../../platform/backpressure';
import { payloadOf } from '../../recording/store/payload';
import { claimedVersion, errorFrame } from '../listen/frames';
import { respondJson, listen, type Visit } from '../listen/listener';
import type { Serving } from '../listen/responder';
import type { Recorder } from '../listen/traffic-log';
import { BodyRecorder, recordBody } from '../../connect/transports/http/body-recorder';
import { exchange, headerListOf, type HttpResponse } from '../../connect/transports/http/exchange';
import { looksLikeJsonRpc } from '../../connect/transports/http/json-rpc-shape';
import { credentialsIn, redirectQuery, withholding } from '../../connect/transports/http/quoted-credentials';
import { type Target, targetOf } from '../../connect/transports/network/request-headers';
import { Network } from '../../connect/transports/network/network';
import { failureOf, notice } from '../../connect/transports/notices';
import type { Authorizer } from '../../connect/transports/transport';
import { EndpointRewriter } from './endpoint-rewriter';
import { headersForHost, headersForServer, without } from './proxy-headers';

/** Rejects with a `ConnectionError`. */
export async function serveProxy(
  port: number,
  server: ServerConfig,
  log: Recorder,
  authorizer?: Authorizer,
  onAuthorizationFailure?: (failure: Failure) => void,
): Promise<Serving> {
  const target = targetOf(server, ['http:', 'https:'], log);
  const network = new Network(server);
  await network.routeTo(target.url);
  const proxy = new ReverseProxy(target, network, log, authorizer, onAuthorizationFailure);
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
      await network.close();
    },
  };
}

class ReverseProxy {
  stopping = false;
  /** The bodies of the requests that the server has sent no status for. */
  readonly untaken = new Backlog();

  constructor(
    private readonly target: Target,
    private readonly network: Network,
    private readonly log: Recorder,
    private readonly authorizer?: Authorizer,
    private readonly onAuthorizationFailure?: (failure: Failure) => void,
  ) {}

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
    response.once('close', () => response.writableFinished || hangUp.abort());
    let last: string | undefined;
    try {
      const { upstream, secrets } = await this.forward(visit, url, frame, signal).finally(
        this.untaken.add(body.length),
      );
      // A host's authorization may pass through here, and a token would be in the response.
      const isPrivate = body.length > 0 && !isFrame && upstream.status < 300;
      const quotable = credentialsIn([], isFrame ? '' : body.toString(), redirectQuery(upstream.headers));
      const log = upstream.status < 300 ? this.log : withholding(this.log, [...secrets, ...quotable]);
      last = await this.relay(upstream, visit, signal, log, isPrivate);
    } catch (error) {
      const { message, advice, evidence } = failureOf(error, 'http');
      if (response.headersSent) response.destroy();
      else if (!signal.aborted) {
        recordEnd('transport', message);
        const data = { advice, evidence };
        return respondJson(response, 502, errorFrame(request()?.id, ERROR_CODES.internal, message, data));
      }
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
    url: URL,
    frame: number | undefined,
    signal: AbortSignal,
  ): Promise<{ upstream: HttpResponse; secrets: string[] }> {
    const { method = 'GET', rawHeaders } = visit.request;
    const body = visit.body.length > 0 ? visit.body : undefined;
    for (let attempt = 1; ; attempt++) {
      const sent = headersForServer(headerListOf(rawHeaders), {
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

  /** The host chooses the transport, and only the `endpoint` event shows which. */
  private readonly noteLegacyTransport = (): void => {
    const message = 'The host uses the legacy HTTP+SSE transport.';
    this.log.record({ type: 'connection', event: 'fallback', transport: 'sse', message });
  };

  /** Passes each chunk on before it is recorded. Gives the last frame. */
  private async relay(
    upstream: HttpResponse,
    visit: Visit,
    signal: AbortSignal,
    log: Recorder,
    isPrivate: boolean,
  ): Promise<string | undefined> {
    const { request, response, origin } = visit;
    const serverOrigin = this.target.url.origin;
    const mayAnnounce = request.method === 'GET' && isPlainStream(upstream.headers);
    const rewriter = mayAnnounce ? new EndpointRewriter(serverOrigin, origin) : undefined;
    const headers = without(
      headersForHost(upstream.headers, serverOrigin, origin),
      rewriter ? ['content-length'] : [],
    );
    response.sendDate = false;
    response.writeHead(upstream.status, upstream.statusText, headers.flat()).flushHeaders();

    let last: string | undefined;
    const record: Recorder['record'] = (entry, arrivedAt) => {
      if (entry.type === 'frame') last = entry.text;
      return log.record(entry, arrivedAt);
    };
    const recorder = new BodyRecorder({ record }, upstream, this.noteLegacyTransport);
    for await (const chunk of upstream.body) {
      const hasRoom = response.write(rewriter?.push(chunk) ?? chunk);
      if (!isPrivate) recorder.push(chunk);
      await recorder.caughtUp();
      if (!hasRoom) await once(response, 'drain', { signal }).catch(() => {});
    }
    const ending = upstream.ending ?? { by: 'server' };
    if (ending.by === 'server') response.end(rewriter?.flush());
    else breakOff(response);
    await recorder.end(ending);
    return last;
  }
}

function isPlainStream(headers: HeaderList): boolean {
  const isStream = /event-stream/i.test(headerValue(headers, 'content-type') ?? '');
  return isStream && headerValue(headers, 'content-encoding') === undefined;
}

/** The host gets all that came, and then sees the response cut off as the server's was. */
function breakOff({ socket }: ServerResponse): void {
  socket?.destroySoon();
}
