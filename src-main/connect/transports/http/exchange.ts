import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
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
  const { method, url, headers, body, frame, recordedBody, signal, timeoutMs = 0 } = request;
  const { dispatcher, proxy } = await network.routeTo(url);
  if (signal.aborted) throw new ConnectionError(CLOSED);
  const shown = { method, url: maskUrl(url.href), headers: maskRequestHeaders(headers) };
  const http = wire.record({ type: 'http-request', ...shown, frame, body: recordedBody, proxy });

  // undici's `request()` throws away what it has buffered when a response breaks off, hence a handler.
  return new Promise((resolve, reject) => {
    let controller: Dispatcher.DispatchController | undefined;
    let response: HttpResponse | undefined;
    let over = false;
    const chunks = new Readable({ read: () => controller?.resume() });

    const finish = (ending: Ending, error?: unknown): void => {
      if (over) return;
      over = true;
      signal.removeEventListener('abort', cancel);
      if (response) {
        response.ending = ending;
        chunks.push(null);
        return;
      }
      wire.record({ type: 'http-end', http, ...ending });
      reject(new ConnectionError(error ? networkFailure(error, url.host, proxy) : CLOSED));
    };
    const cancel = (): void => {
      if (over) return;
      finish({ by: 'client' });
      controller?.abort(new Error('Closed by the client'));
    };
    signal.addEventListener('abort', cancel);

    const path = url.pathname + url.search;
    dispatcher.dispatch(
      {
        origin: url.origin,
        path,
        method,
        headers: headers.flat(),
        body,
        headersTimeout: timeoutMs,
        bodyTimeout: 0,
      },
      {
        onRequestStart(started) {
          controller = started;
          if (over) started.abort(new Error('Closed by the client'));
        },
        onResponseStart({ rawHeaders }, status, _parsed, statusText) {
          if (status < 200) return;
          const received = headerListOf(rawHeaders as Buffer[]);
          wire.record({
            type: 'http-response',
            http,
            status,
            statusText,
            headers: maskResponseHeaders(received),
          });
          response = { http, url, status, statusText, headers: received, body: chunks, cancel };
          resolve(response);
        },
        onResponseData(flow, chunk) {
          if (!over && !chunks.push(chunk)) flow.pause();
        },
        onResponseEnd: () => finish({ by: 'server' }),
        onResponseError: (_flow, error) => finish(endingOf(error), error),
      },
    );
  });
}

/** From the flat name, value, name, value list that Node and undici give. */
export function headerListOf(raw: (string | Buffer)[]): HeaderList {
  const texts = raw.map((part) => (typeof part === 'string' ? part : part.toString('latin1')));
  return texts.flatMap((name, index): HeaderList => (index % 2 ? [] : [[name, texts[index + 1] ?? '']]));
}
