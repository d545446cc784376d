import type { IncomingMessage } from 'node:http';
import { messageOf } from '@shared/format';
import { maskRequestHeaders, maskResponseHeaders, maskUrl } from '@shared/masking';
import type { HeaderList, HttpEndEntry } from '@shared/records';
import type { Network } from '../network/network';
import { codeOf, networkFailure } from '../network/network-failure';
import { CLOSED } from '../notices';
import { ConnectionError, type Wire } from '../transport';

export interface HttpRequest {
  method: string;
  url: URL;
  /** Sent as they are. */
  headers: HeaderList;
  body?: Buffer;
  /** The `seq` of the frame that is the body. */
  frame?: number;
  /** What to record of a body that is no frame, already masked. */
  recordedBody?: string;
  signal: AbortSignal;
  /** For the response's headers. Without it, and for the body, there is no limit. */
  timeoutMs?: number;
}

export type Ending = Omit<HttpEndEntry, 'type' | 'http'>;

export interface HttpResponse {
  /** The `seq` of the `http-request` record. */
  http: number;
  url: URL;
  status: number;
  statusText?: string;
  headers: HeaderList;
  /** As on the wire, so perhaps compressed. It never fails: a cut body gives what came, and `ending` says why. */
  body: AsyncIterable<Buffer>;
  /** Set once the body is over. */
  ending?: Ending;
  /** Closes the response from this side. */
  cancel(): void;
}

export function endingOf(error: unknown): Ending {
  return { by: 'error', message: messageOf(error).trim() || undefined, code: codeOf(error) };
}

/**
 * One request and its response's headers, both recorded; no redirects and no credentials of its own.
 * The body is the caller's to read, usually with `recordBody`. Rejects with a `ConnectionError`.
 */
export async function exchange(
  network: Network,
  wire: Pick<Wire, 'record'>,
  request: HttpRequest,
): Promise<HttpResponse> {
  const { method, url, headers, body, frame, recordedBody, timeoutMs } = request;
  const route = await network.routeTo(url);
  const { proxy } = route;
  if (request.signal.aborted) throw new ConnectionError(CLOSED);
  const shown = { method, url: maskUrl(url.href), headers: maskRequestHeaders(headers) };
  const http = wire.record({ type: 'http-request', ...shown, frame, body: recordedBody, proxy });

  const own = new AbortController();
  const signal = AbortSignal.any([request.signal, own.signal]);
  const late = (): void =>
    own.abort(new ConnectionError({ stage: 'answer', message: `${url.host} sent no response in time.` }));
  const timer = timeoutMs ? setTimeout(late, timeoutMs) : undefined;
  let message: IncomingMessage;
  try {
    message = await route.send({ method, url, headers, body, signal });
  } catch (error) {
    const { aborted } = request.signal;
    wire.record({ type: 'http-end', http, ...(aborted ? { by: 'client' } : endingOf(error)) });
    throw new ConnectionError(aborted ? CLOSED : networkFailure(error, url.host, proxy));
  } finally {
    clearTimeout(timer);
  }

  const { statusCode: status = 0, statusMessage: statusText } = message;
  const received = headerListOf(message.rawHeaders);
  wire.record({ type: 'http-response', http, status, statusText, headers: maskResponseHeaders(received) });
  async function* chunks(): AsyncIterable<Buffer> {
    try {
      yield* message;
      response.ending = { by: signal.aborted && !message.complete ? 'client' : 'server' };
    } catch (error) {
      response.ending = message.complete
        ? { by: 'server' }
        : signal.aborted
          ? { by: 'client' }
          : endingOf(error);
      // A stream that fails keeps back what it had buffered.
      const rest = message.read() as Buffer | null;
      if (rest) yield rest;
    }
  }
  const cancel = (): void => own.abort();
  const response: HttpResponse = { http, url, status, statusText, headers: received, body: chunks(), cancel };
  return response;
}

/** From the flat name, value, name, value list that Node gives. */
export function headerListOf(texts: string[]): HeaderList {
  return texts.flatMap((name, index): HeaderList => (index % 2 ? [] : [[name, texts[index + 1] ?? '']]));
}
