import { formatDuration } from '@shared/format';
import { maskUrl } from '@shared/masking';
import type { Failure } from '@shared/records';
import { type BodySummary, recordBody } from './http/body-recorder';
import type { HttpResponse } from './http/exchange';
import { HttpTransport } from './http/http-transport';
import { brokenResponse, isSuccess, responseFailure } from './http/response-failure';
import { CLOSED, notice, undelivered } from './notices';
import { ConnectionError, type Delivery, type Outgoing } from './transport';
import { settlesWithin } from './waiting';

const ENDPOINT_WAIT_SECONDS = 10;

interface Endpoint {
  announced: string;
  url: URL;
  stream: URL;
}

/** HTTP+SSE of 2024-11-05: one GET stream carries all responses, and its first event says where to POST. */
export class SseTransport extends HttpTransport {
  readonly kind = 'sse';
  private endpoint?: Endpoint;
  private lost?: Failure;

  async start(): Promise<void> {
    const channel = this.open();
    const timeoutMs = (this.server.connectTimeoutSeconds ?? ENDPOINT_WAIT_SECONDS) * 1000;
    await new Promise<void>((started, failed) => {
      this.run(async (signal) => {
        const response = await channel.request({
          method: 'GET',
          accept: 'text/event-stream',
          signal,
          timeoutMs,
        });
        const failure = await this.readStream(response, timeoutMs, started);
        if (this.closed) throw new ConnectionError(CLOSED);
        if (!this.endpoint) throw new ConnectionError(failure);
        this.lost = failure;
        this.wire.lost(failure);
      }).catch(failed);
    });
  }

  protected async post(frame: Outgoing, signal: AbortSignal): Promise<Delivery> {
    const { endpoint } = this;
    if (!endpoint || this.lost) return undelivered(this.lost);
    const response = await this.open().request({
      method: 'POST',
      url: endpoint.url,
      accept: '*/*',
      overrides: frame.headers,
      body: frame.bytes,
      frame: frame.seq,
      signal,
    });
    const { status, headers } = response;
    const { excerpt } = await recordBody(this.wire, response);
    if (isSuccess(response)) return { final: false, status, headers };
    const failure = responseFailure('POST', response, excerpt);
    return {
      final: true,
      status,
      headers,
      failure: status === 404 || status === 405 ? withAddresses(failure, endpoint) : failure,
    };
  }

  /** Reads the stream to its end and says why that came. */
  private async readStream(response: HttpResponse, timeoutMs: number, started: () => void): Promise<Failure> {
    let refusal: Failure | undefined;
    const onEndpoint = (announced: string): void => {
      const url = URL.parse(announced, response.url.href);
      if (url?.origin === response.url.origin) {
        url.username = url.password = '';
        this.endpoint = { announced, url, stream: response.url };
        return started();
      }
      const failure = foreignEndpoint(announced, response.url);
      if (this.endpoint) return notice(this.wire, failure.message);
      refusal = failure;
      response.cancel();
    };
    const reading = recordBody(this.wire, response, isSuccess(response) ? { onEndpoint } : {});
    if (!(await settlesWithin(reading, timeoutMs)) && !this.endpoint) {
      if (isSuccess(response)) refusal = noEndpoint(`within ${formatDuration(timeoutMs)}`);
      response.cancel();
    }
    const body = await reading;
    return refusal ?? this.explainEnd(response, body);
  }

  private explainEnd(response: HttpResponse, { isStream, excerpt, ending }: BodySummary): Failure {
    if (!isSuccess(response) || !isStream) return responseFailure('GET', response, excerpt);
    if (!this.endpoint) return noEndpoint('before its stream ended');
    if (ending.by === 'error') return { ...brokenResponse(ending), message: 'The event stream broke off.' };
    return { stage: 'lost', message: 'The server ended the event stream.' };
  }
}

function noEndpoint(when: string): Failure {
  return {
    stage: 'answer',
    message: `The server sent no "endpoint" event ${when}.`,
    advice: 'It may speak Streamable HTTP instead, or a proxy on the way may be buffering the stream.',
  };
}

function foreignEndpoint(announced: string, stream: URL): Failure {
  return {
    stage: 'http',
    message:
      'The server announced a POST address that is not on its own origin, so Wirelens does not use it.',
    evidence: [`Stream: ${maskUrl(stream.href)}`, `Announced: ${maskUrl(announced)}`],
    advice:
      'Behind a reverse proxy a server often announces its internal address. Have it announce a relative path.',
  };
}

function withAddresses(failure: Failure, { announced, url, stream }: Endpoint): Failure {
  const evidence = [
    `Stream: ${maskUrl(stream.href)}`,
    `Announced: ${maskUrl(announced)}`,
    `Resolved: ${maskUrl(url.href)}`,
    ...(failure.evidence?.slice(1) ?? []),
  ];
  const prefix = stream.pathname.replace(/\/[^/]*\/?$/, '');
  const advice = url.pathname.startsWith(`${prefix}/`)
    ? 'The server does not serve the address that it announced, or the POST reached another instance of it.'
    : `The announced address lacks the stream’s prefix ${prefix}, which a reverse proxy probably adds. Have the server announce ${prefix}${url.pathname}.`;
  return { ...failure, evidence, advice };
}
