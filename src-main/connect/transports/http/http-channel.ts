import { challengeHeaderIn, isRedirect, refusesAccess } from '@shared/challenge-header';
import { isSessionLost } from '@shared/lost-session';
import { maskUrl } from '@shared/masking';
import { type HeaderList, headerValue } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { Network } from '../network/network';
import { notice } from '../notices';
import { type Authorizer, ConnectionError, type Wire } from '../transport';
import { settlesWithin } from '../waiting';
import { recordBody } from './body-recorder';
import { Cookies } from './cookies';
import type { HttpRequest, HttpResponse } from './exchange';
import { discreetExchange } from './quoted-credentials';
import { type HeaderLayer, mergeHeaders, type Target, targetOf } from '../network/request-headers';
import { statusLine } from './response-failure';

const MAX_REDIRECTS = 10;
const MAX_AUTHORIZATION_ATTEMPTS = 5;
const SIDE_BODY_WAIT_MS = 2000;
const PROTOCOL_HEADER = /^(accept|content-type|last-event-id|mcp-(protocol-version|method|name|param-.+))$/i;

export interface Session {
  id: string;
  /** Who issued it. No other origin gets it. */
  origin: string;
}

export interface ChannelRequest extends Omit<HttpRequest, 'url' | 'headers'> {
  /** The server's URL unless given. */
  url?: URL;
  accept: string;
  /** These win over all others. */
  overrides?: HeaderLayer;
  session?: Session;
  /** A 401 or 403 stands, so that no authorization begins. */
  unattended?: boolean;
}

/** Recorded requests to one server, with its credentials, through redirects and authorization challenges. */
export class HttpChannel {
  readonly url: URL;
  private readonly credentials: Target['credentials'];
  private readonly network: Network;
  private readonly cookies = new Cookies();

  /** Throws a `ConnectionError` where the settings are wrong. */
  constructor(
    server: ServerConfig,
    private readonly wire: Pick<Wire, 'record'>,
    private readonly authorizer?: Authorizer,
  ) {
    ({ url: this.url, credentials: this.credentials } = targetOf(server, ['http:', 'https:'], wire));
    this.network = new Network(server);
  }

  /** Rejects where the TLS or proxy settings are wrong. Nothing is sent. */
  async checkRoute(): Promise<void> {
    await this.network.routeTo(this.url);
  }

  /** Resolves with the last response, its body unread. Rejects with a `ConnectionError`. */
  async request(original: ChannelRequest): Promise<HttpResponse> {
    let request = { ...original, url: original.url ?? this.url };
    let trusted = request.url.origin === this.url.origin;
    for (let redirects = 0, attempt = 1; ;) {
      const headers = await this.headersFor(request, trusted);
      const response = await discreetExchange(this.network, this.wire, { ...request, headers });
      const { status } = response;
      await this.cookies.keep(response);
      const refused = refusesAccess(response);
      const location = isRedirect(status) && !refused ? headerValue(response.headers, 'location') : undefined;

      if (location !== undefined) {
        await this.readBriefly(response);
        const url = redirectTarget(location, response, ++redirects);
        if (trusted && url.origin !== this.url.origin) {
          notice(
            this.wire,
            `Redirected to another origin, ${url.origin}, which gets no credentials or custom headers.`,
          );
          trusted = false;
        }
        const asGet = status === 303 && { method: 'GET', body: undefined, frame: undefined };
        request = { ...request, url, ...asGet };
        continue;
      }

      // Credentials that were set or removed for this one request are a test of the server.
      const byHand = Object.keys(request.overrides ?? {}).some((name) => /^authorization$/i.test(name));
      const mayRetry = trusted && !byHand && !request.unattended && attempt <= MAX_AUTHORIZATION_ATTEMPTS;
      if (!refused || !this.authorizer || !mayRetry) return response;
      if (request.session && (await refusesSession(response))) return response;
      // The body waits: if it is a JSON-RPC error, recording it as a frame would settle a request that is sent again.
      let retry = false;
      try {
        const { signal } = request;
        retry = await this.authorizer.challenged({
          status,
          headers: response.headers,
          sent: headers,
          attempt: attempt++,
          signal,
        });
      } catch (error) {
        await this.readBriefly(response);
        throw error instanceof ConnectionError ? new RefusedError(error.failure, response) : error;
      }
      if (!retry) return response;
      await this.readBriefly(response);
    }
  }

  close(): Promise<void> {
    return this.network.close();
  }

  private async headersFor(request: ChannelRequest & { url: URL }, trusted: boolean): Promise<HeaderList> {
    const { method, url, accept, body, session, overrides = {} } = request;
    const own = {
      Host: url.host,
      'User-Agent': 'wirelens',
      Accept: accept,
      'Content-Type': body && 'application/json',
      'Content-Length': body && String(body.length),
      'Mcp-Session-Id': session?.origin === url.origin ? session.id : undefined,
    };
    if (!trusted) {
      return mergeHeaders(
        own,
        { Cookie: this.cookies.headerFor(url) },
        Object.fromEntries(Object.entries(overrides).filter(([name]) => PROTOCOL_HEADER.test(name))),
      );
    }
    return mergeHeaders(
      own,
      this.credentials,
      { Cookie: this.cookies.headerFor(url, headerValue(mergeHeaders(this.credentials), 'cookie')) },
      (await this.authorizer?.headers({ method, url: url.href })) ?? {},
      overrides,
    );
  }

  /** Records the body of a response that is not the last, so that nothing in it counts as a frame. */
  private async readBriefly(response: HttpResponse): Promise<void> {
    const record: Wire['record'] = (entry, arrivedAt) => {
      if (entry.type !== 'frame') return this.wire.record(entry, arrivedAt);
      const { text, base64, fullSize } = entry;
      return this.wire.record({ type: 'http-body', http: response.http, text, base64, fullSize }, arrivedAt);
    };
    const reading = recordBody({ record }, response);
    if (!(await settlesWithin(reading, SIDE_BODY_WAIT_MS))) response.cancel();
    await reading;
  }
}

/** The authorizer's explanation of a 401 or 403 that stands. */
export class RefusedError extends ConnectionError {
  constructor(
    failure: ConnectionError['failure'],
    readonly response: Pick<HttpResponse, 'status' | 'headers'>,
  ) {
    super(failure);
  }
}

/** Some servers send a bare 401 for a session that they do not know, which no token can fix. The body stays unread. */
async function refusesSession(response: HttpResponse): Promise<boolean> {
  if (challengeHeaderIn(response.headers)) return false;
  const chunks = response.body[Symbol.asyncIterator]();
  const first = chunks.next();
  response.body = (async function* () {
    for (let next = await first; !next.done; next = await chunks.next()) yield next.value;
  })();
  if (!(await settlesWithin(first, SIDE_BODY_WAIT_MS))) return false;
  return isSessionLost(response.status, String((await first).value ?? ''));
}

function redirectTarget(location: string, { url: from, status }: HttpResponse, count: number): URL {
  const evidence = [`${statusLine(status)} from ${maskUrl(from.href)}`, `Location: ${maskUrl(location)}`];
  const url = URL.parse(location, from.href);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new ConnectionError({
      stage: 'http',
      message: 'The server redirected to an address that is not HTTP.',
      evidence,
    });
  }
  if (count > MAX_REDIRECTS) {
    throw new ConnectionError({
      stage: 'http',
      message: `The server redirected more than ${MAX_REDIRECTS} times.`,
      evidence,
      advice: 'Look in the log for a loop, such as a trailing slash that is added and removed.',
    });
  }
  url.username = url.password = url.hash = '';
  return url;
}
