// A server that turns a request away may quote its credentials, which would undo their masking in the request.
import { looksSecret, MASK } from '@shared/masking';
import { type Entry, type HeaderList, headerValue } from '@shared/records';
import { secretsInPath } from '@shared/secrets/shapes';
import type { Network } from '../network/network';
import type { Wire } from '../transport';
import { exchange, type HttpRequest, type HttpResponse } from './exchange';

type Recorder = Pick<Wire, 'record'>;

/** Masking anything shorter wherever it stands would mangle ordinary words. */
export const SHORTEST_SECRET = 8;

/** The values of secret-looking headers, and of such fields in `queries`, which may be forms. Longest first. */
export function credentialsIn(headers: HeaderList, ...queries: string[]): string[] {
  const fields = queries.flatMap((query) => [...new URLSearchParams(query)]);
  const cookies = headerValue(headers, 'cookie')?.split(';') ?? [];
  const values = [
    ...headers,
    ...fields,
    ...cookies.map((pair) => ['cookie', pair.replace(/^[^=]*=/, '')] as const),
  ]
    .filter(([name]) => looksSecret(name))
    .map(([name, value]) => (/authorization$/i.test(name) ? value.replace(/^\S+ /, '') : value))
    .filter((value) => value.length >= SHORTEST_SECRET && value !== headerValue(headers, 'mcp-session-id'))
    .flatMap((value) => [value, encodeURIComponent(value)]);
  return [...new Set(values)].toSorted((a, b) => b.length - a.length);
}

/** The query of the address that a response redirects to. */
export function redirectQuery(headers: HeaderList): string {
  return /\?[^#]*/.exec(headerValue(headers, 'location') ?? '')?.[0] ?? '';
}

export function masked(text: string, secrets: string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}

export function maskedHeaders(headers: HeaderList, secrets: string[]): HeaderList {
  return headers.map(([name, value]) => [name, masked(value, secrets)]);
}

/** Records responses without the secrets, and leaves what is passed on as it is. */
export function withholding(wire: Recorder, secrets: string[]): Recorder {
  const without = (entry: Entry): Entry => {
    if (entry.type === 'http-response') return { ...entry, headers: maskedHeaders(entry.headers, secrets) };
    const isBody = entry.type === 'http-body' || entry.type === 'frame';
    return isBody && entry.text ? { ...entry, text: masked(entry.text, secrets) } : entry;
  };
  return { record: (entry, arrivedAt) => wire.record(without(entry), arrivedAt) };
}

/** An `exchange` whose response does not repeat a credential: in a header, or in the body of a redirect or an error. */
export async function discreetExchange(
  network: Network,
  wire: Recorder,
  request: HttpRequest,
): Promise<HttpResponse> {
  const inPath = secretsInPath(request.url.pathname).map(({ value }): [string, string] => ['key', value]);
  const secrets = credentialsIn([...request.headers, ...inPath], request.url.search);
  if (secrets.length === 0) return exchange(network, wire, request);
  const response = await exchange(network, withholding(wire, secrets), request);
  // A redirect's Location is still to be followed.
  if (response.status >= 400) response.headers = maskedHeaders(response.headers, secrets);
  if (response.status >= 300) response.body = maskedChunks(response.body, secrets);
  return response;
}

async function* maskedChunks(body: AsyncIterable<Buffer>, secrets: string[]): AsyncIterable<Buffer> {
  const [longest = ''] = secrets;
  let held = '';
  for await (const chunk of body) {
    const text = masked(held + chunk.toString('latin1'), secrets);
    // The end may be the start of a secret.
    const safe = Math.max(0, text.length - longest.length + 1);
    held = text.slice(safe);
    yield Buffer.from(text.slice(0, safe), 'latin1');
  }
  yield Buffer.from(held, 'latin1');
}
