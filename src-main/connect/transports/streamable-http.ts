import { isSessionLost } from '@shared/lost-session';
import { type Failure, headerValue } from '@shared/records';
import { type BodySummary, recordBody } from './http/body-recorder';
import type { Session } from './http/http-channel';
import { HttpTransport } from './http/http-transport';
import { MAX_FRUITLESS_ATTEMPTS, Reconnection } from './http/reconnection';
import type { HeaderLayer } from './network/request-headers';
import { brokenResponse, isPage, isSuccess, responseFailure, statusLine } from './http/response-failure';
import { failureOf, notice } from './notices';
import type { Delivery, Outgoing, Wire } from './transport';
import { settlesWithin } from './waiting';

const ACCEPT_BOTH = 'application/json, text/event-stream';
const DELETE_WAIT_MS = 1500;
/** A GET stream that stayed open this long was working, even if it had nothing to say. */
const HEALTHY_STREAM_MS = 5000;

const MAY_BE_SESSION =
  'Some servers respond so to a session that they have forgotten. If this one was restarted, connect again.';

const OLD_STREAM: Failure = {
  stage: 'http',
  message:
    'The server responded to the POST with an "endpoint" event, as the legacy HTTP+SSE transport opens.',
  fix: { label: 'Use HTTP+SSE', change: { transport: 'sse' } },
};

interface StreamAttempt {
  stream?: BodySummary;
  failure?: Failure;
  /** The server said no, so asking again is pointless. */
  refusedWith?: number;
}

export class StreamableHttpTransport extends HttpTransport {
  readonly kind = 'http';
  private session?: Session;
  private sessionHeaders: Record<string, string> = {};
  private listening?: AbortController;

  async start(): Promise<void> {
    await this.open().checkRoute();
  }

  listen(headers: Record<string, string>): void {
    this.sessionHeaders = headers;
    this.listening?.abort();
    const listening = (this.listening = new AbortController());
    void this.run((signal) => this.keepListening(signal), listening.signal).finally(() => listening.abort());
  }

  protected async post(frame: Outgoing, signal: AbortSignal): Promise<Delivery> {
    const { session } = this;
    const response = await this.open().request({
      method: 'POST',
      accept: ACCEPT_BOTH,
      overrides: frame.headers,
      session,
      body: frame.bytes,
      frame: frame.seq,
      signal,
    });
    frame.onTaken?.();
    const { status, headers } = response;
    const id = headerValue(headers, 'mcp-session-id');
    // A late response from an old session must not replace the new one.
    if (id && isSuccess(response) && this.session === session && id !== session?.id) {
      this.session = { id, origin: response.url.origin };
    }
    let announcedEndpoint = false;
    const ownSession = Object.keys(frame.headers).some((name) => /^mcp-session-id$/i.test(name))
      ? undefined
      : session;
    let sessionLost = false;
    const checkSession = (text: string): void => {
      if (!ownSession || !isSessionLost(status, text)) return;
      sessionLost = true;
      this.dropSession(ownSession);
    };
    // Each frame is checked as it is recorded, before the caller that it wakes can send in the same session.
    const record: Wire['record'] = (entry, arrivedAt) => {
      const seq = this.wire.record(entry, arrivedAt);
      if (entry.type === 'frame') checkSession(entry.text ?? '');
      return seq;
    };
    const drained = (): Promise<void> | undefined => this.wire.drained?.();
    const body = await recordBody({ record, drained }, response, {
      onEndpoint: () => (announcedEndpoint = true),
      // After the handshake it is only an odd event.
      wanted: () => !announcedEndpoint || this.listening !== undefined,
    });
    const delivery = { final: true, status, headers };
    if (announcedEndpoint && body.frames === 0)
      return { ...delivery, announcedEndpoint, failure: OLD_STREAM };

    if (body.frames === 0) checkSession(body.excerpt);
    if (sessionLost || !isSuccess(response) || isPage(body.excerpt)) {
      const failure = responseFailure('POST', response, body.excerpt);
      if (!sessionLost)
        return {
          ...delivery,
          failure: ownSession && status === 400 ? { ...failure, advice: MAY_BE_SESSION } : failure,
        };
      const message = `The server no longer knows this session (${statusLine(status)}).`;
      const advice = 'It was probably restarted, or the session expired. The request was not sent again.';
      return { ...delivery, sessionLost, failure: { ...failure, stage: 'http', message, advice } };
    }
    if (body.lastEventId && frame.shouldResume())
      return { ...delivery, failure: await this.resume(frame, body, signal) };
    if (body.ending.by === 'error') return { ...delivery, failure: brokenResponse(body.ending) };
    // Some servers accept a request and respond on the GET stream.
    return { ...delivery, final: status !== 202 || this.listening?.signal.aborted !== false };
  }

  protected override async takeLeave(): Promise<void> {
    const { session, sessionHeaders: overrides } = this;
    if (!session) return;
    const patience = new AbortController();
    const { signal } = patience;
    const ending = this.open()
      .request({ method: 'DELETE', accept: ACCEPT_BOTH, overrides, session, signal, unattended: true })
      .then((response) => recordBody(this.wire, response));
    if (await settlesWithin(ending, DELETE_WAIT_MS)) return;
    patience.abort();
    await settlesWithin(ending, 100);
  }

  private dropSession(session: Session): void {
    if (this.session !== session) return;
    this.session = undefined;
    this.listening?.abort();
    this.wire.sessionLost?.();
  }

  /** Fetches the rest of a POST's stream. The caller's timeout bounds a server that keeps it polling. */
  private async resume(
    frame: Outgoing,
    first: BodySummary,
    signal: AbortSignal,
  ): Promise<Failure | undefined> {
    const reconnection = new Reconnection();
    reconnection.note(true, first);
    const wanted = (): boolean => frame.shouldResume() && !signal.aborted;
    for (;;) {
      await reconnection.pause(signal);
      if (!wanted()) return undefined;
      const overrides = { ...frame.headers, ...reconnection.header };
      const { stream, failure, refusedWith } = await this.readStream(overrides, signal, wanted);
      if (!wanted()) return undefined;
      reconnection.note(stream?.lastEventId !== undefined || stream?.retryMs !== undefined, stream);
      if (!refusedWith && !reconnection.exhausted) continue;
      return {
        stage: 'lost',
        message: 'The stream ended before the response and could not be resumed.',
        evidence: [failure?.message ?? `${MAX_FRUITLESS_ATTEMPTS} attempts brought nothing new.`],
      };
    }
  }

  private async keepListening(signal: AbortSignal): Promise<void> {
    const reconnection = new Reconnection();
    while (!signal.aborted) {
      const startedAt = performance.now();
      const overrides = { ...this.sessionHeaders, ...reconnection.header };
      const { stream, failure, refusedWith } = await this.readStream(overrides, signal);
      // 405 is how a server says that it offers no such stream.
      if (signal.aborted || refusedWith === 405) return;
      const lasted = performance.now() - startedAt > HEALTHY_STREAM_MS;
      reconnection.note(stream !== undefined && (stream.frames > 0 || lasted), stream);
      if (refusedWith || reconnection.exhausted) {
        const reason =
          failure?.message ?? `The server closed it at once, ${MAX_FRUITLESS_ATTEMPTS} times in a row.`;
        return notice(
          this.wire,
          `There is no GET stream, so only messages in responses to POSTs will arrive. ${reason}`,
        );
      }
      await reconnection.pause(signal);
    }
  }

  private async readStream(
    overrides: HeaderLayer,
    signal: AbortSignal,
    wanted?: () => boolean,
  ): Promise<StreamAttempt> {
    try {
      const { session } = this;
      const response = await this.open().request({
        method: 'GET',
        accept: 'text/event-stream',
        overrides,
        session,
        signal,
      });
      const body = await recordBody(this.wire, response, { wanted });
      if (isSuccess(response) && body.isStream) return { stream: body };
      // 409: the server has not yet noticed that the last stream is gone.
      const mayPass = response.status >= 500 || response.status === 409 || response.status === 429;
      return {
        failure: responseFailure('GET', response, body.excerpt),
        refusedWith: mayPass ? undefined : response.status,
      };
    } catch (error) {
      const failure = failureOf(error, 'http');
      return { failure, refusedWith: failure.stage === 'authorization' ? 401 : undefined };
    }
  }
}
