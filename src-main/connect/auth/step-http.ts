// The HTTP requests of one authorization step: recorded, with every credential masked.
import { formatBytes } from '@shared/format';
import { isObject, tryParse } from '@shared/json/values';
import type { AuthorizationStep } from '@shared/authorization-steps';
import { MASK, maskOAuthBody, maskUrl } from '@shared/masking';
import { exchange } from '../transports/http/exchange';
import { SHORTEST_SECRET } from '../transports/http/quoted-credentials';
import { mergeHeaders } from '../transports/network/request-headers';
import { statusLine } from '../transports/http/response-failure';
import type { Network } from '../transports/network/network';
import type { Wire } from '../transports/transport';
import { cancelled, AuthorizationError } from './authorization-error';

const TIMEOUT_MS = 30_000;
const MOST_BYTES = 2 ** 20;
const BODYLESS = new Set([204, 205, 304]);

export class StepHttp {
  /** The `seq` of each request. */
  readonly requests: number[] = [];
  /** A line for each, with how it ended. */
  readonly attempts: string[] = [];
  private readonly secrets = new Set<string>();

  constructor(
    private readonly step: AuthorizationStep,
    private readonly network: Network,
    private readonly wire: Pick<Wire, 'record'>,
    private readonly signal: AbortSignal,
  ) {}

  /** Servers quote what they refuse, so these values are masked in whatever comes back. */
  conceal(...values: (string | undefined)[]): void {
    for (const value of values)
      if (value && value.length >= SHORTEST_SECRET) this.secrets.add(value).add(encodeURIComponent(value));
  }

  masked(text: string): string {
    return [...this.secrets].reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  }

  /** Follows no redirect. The SDK follows those that stay within the origin. */
  readonly fetch = async (address: string | URL, init: RequestInit = {}): Promise<Response> => {
    const url = new URL(address);
    const { method = 'GET' } = init;
    const text = init.body ? String(init.body) : undefined;
    const body = text === undefined ? undefined : Buffer.from(text);
    for (const [name, value] of new URLSearchParams(text))
      if (maskOAuthBody(`${name}=x`).endsWith(MASK)) this.conceal(value);
    const headers = mergeHeaders(
      { Host: url.host, 'User-Agent': 'wirelens', Accept: 'application/json' },
      Object.fromEntries(new Headers(init.headers)),
      { 'Content-Length': body && String(body.length) },
    );
    const attempt = this.attempts.push(`${method} ${maskUrl(url.href)}`) - 1;
    const timeout = AbortSignal.timeout(TIMEOUT_MS);
    const signal = AbortSignal.any([this.signal, timeout]);
    try {
      const request = { method, url, headers, body, recordedBody: text && maskOAuthBody(text), signal };
      const response = await exchange(this.network, { record: this.record }, request);
      const { http, status } = response;
      this.attempts[attempt] += `: ${statusLine(status)}`;
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of response.body)
        if ((size += chunk.length) > MOST_BYTES) response.cancel();
        else chunks.push(chunk);
      const received = new TextDecoder().decode(Buffer.concat(chunks));
      if (received) this.wire.record({ type: 'http-body', http, text: this.masked(maskOAuthBody(received)) });
      if (size > MOST_BYTES)
        throw new AuthorizationError(
          `The response of ${url.host} is past the limit of ${formatBytes(MOST_BYTES)}.`,
        );
      if (response.ending?.by !== 'server')
        throw new AuthorizationError(`The response of ${url.host} broke off.`);
      return new Response(BODYLESS.has(status) ? null : withoutBlanks(received), {
        status,
        headers: response.headers,
      });
    } catch (error) {
      if (this.signal.aborted) throw cancelled();
      throw timeout.aborted
        ? new AuthorizationError(`${url.host} did not respond in ${TIMEOUT_MS / 1000} s.`)
        : error;
    }
  };

  private readonly record: Wire['record'] = (entry) => {
    if (entry.type === 'http-response') {
      const headers = entry.headers.map(([name, value]): [string, string] => [name, this.masked(value)]);
      return this.wire.record({ ...entry, headers });
    }
    if (entry.type !== 'http-request') return this.wire.record(entry);
    const seq = this.wire.record({ ...entry, oauth: this.step });
    this.requests.push(seq);
    return seq;
  };
}

/** Providers write null or "" for a member that they do not have, and the SDK's schemas refuse both. */
function withoutBlanks(body: string): string {
  const json = tryParse(body);
  if (!isObject(json)) return body;
  return JSON.stringify(
    Object.fromEntries(Object.entries(json).filter(([, value]) => value !== null && value !== '')),
  );
}
