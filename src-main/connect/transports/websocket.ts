import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import WebSocket from 'ws';
import { LIMITS } from '@shared/limits';
import { maskRequestHeaders, maskResponseHeaders, maskUrl } from '@shared/masking';
import type { Failure, HeaderList } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { holdBack } from '../../platform/backpressure';
import { withinFrameLimit } from '../../platform/bounded-bytes';
import { payloadOfKept } from '../../recording/store/payload';
import { BodyRecorder, type ResponseHead } from './http/body-recorder';
import { endingOf, headerListOf } from './http/exchange';
import { credentialsIn, masked, maskedHeaders, withholding } from './http/quoted-credentials';
import { mergeHeaders, targetOf } from './network/request-headers';
import { responseFailure } from './http/response-failure';
import { codeOf, networkFailure } from './network/network-failure';
import { isSecure, proxyFor, proxyLabel } from './network/proxy';
import { tlsOptionsFor } from './network/tls-options';
import { openTunnel, secureOver } from './network/tunnel';
import { CLOSED, notice, UNDER_WAY, undelivered } from './notices';
import { ConnectionError, type Delivery, type Outgoing, type Transport, type Wire } from './transport';
import { settlesWithin } from './waiting';

const SUBPROTOCOL = 'mcp';
const CLOSE_WAIT_MS = 500;
const REFUSAL_BODY_WAIT_MS = 2000;
/** The library holds a message whole and cannot skip one, so past this the connection ends. */
const MAX_MESSAGE_BYTES = 2 * LIMITS.frameBytes;

/** One frame per WebSocket message. The upgrade is recorded as an HTTP exchange. */
export class WebSocketTransport implements Transport {
  readonly kind = 'websocket';
  private readonly closing = new AbortController();
  private secrets: string[] = [];
  private socket?: WebSocket;
  private socketClosed?: Promise<unknown>;
  private ended?: Failure;

  constructor(
    private readonly server: ServerConfig,
    private readonly wire: Wire,
  ) {}

  async start(): Promise<void> {
    if (this.ended) throw new ConnectionError(this.ended);
    const { url, credentials } = targetOf(this.server, ['ws:', 'wss:'], this.wire);
    const headers = mergeHeaders({ 'User-Agent': 'wirelens' }, credentials);
    this.secrets = credentialsIn(headers, url.search);
    const settings = this.server.tls ?? {};
    const tls = isSecure(url) ? tlsOptionsFor(settings) : undefined;
    const proxyUrl = proxyFor(url);
    const proxy = proxyUrl && proxyLabel(proxyUrl);
    const upgrade: HeaderList = [
      ['Upgrade', 'websocket'],
      ['Sec-WebSocket-Protocol', SUBPROTOCOL],
    ];
    const shown = { url: maskUrl(url.href), headers: [...maskRequestHeaders(headers), ...upgrade] };
    const http = this.wire.record({ type: 'http-request', method: 'GET', ...shown, proxy });
    try {
      const tunnel = proxyUrl && (await openTunnel(proxyUrl, url, settings, this.closing.signal));
      this.socket = new WebSocket(url, SUBPROTOCOL, {
        ...tls,
        ...(tunnel && { createConnection: () => (tls ? secureOver(tunnel, url, tls) : tunnel) }),
        headers: Object.fromEntries(headers),
        maxPayload: MAX_MESSAGE_BYTES,
        skipUTF8Validation: true,
      });
      await this.watch(this.socket, url, http);
    } catch (error) {
      if (!(error instanceof ConnectionError)) {
        this.wire.record({ type: 'http-end', http, ...(this.ended ? { by: 'client' } : endingOf(error)) });
      }
      this.ended ??= networkFailure(error, url.host, proxy);
      this.socket?.terminate();
      throw new ConnectionError(this.ended);
    }
  }

  async send({ bytes, onTaken }: Outgoing): Promise<Delivery> {
    if (this.ended || !this.socketClosed) return undelivered(this.ended);
    // A text message has to be UTF-8.
    this.socket?.send(bytes, { binary: !isUtf8(bytes) }, onTaken);
    return UNDER_WAY;
  }

  async close(): Promise<void> {
    this.ended ??= CLOSED;
    this.socket?.close(1000);
    if (this.socketClosed) await settlesWithin(this.socketClosed, CLOSE_WAIT_MS);
    this.closing.abort();
    this.socket?.terminate();
    await this.socketClosed;
  }

  /** Resolves when the socket is open. */
  private watch(socket: WebSocket, url: URL, http: number): Promise<void> {
    return new Promise((opened, failed) => {
      let broken: Error | undefined;
      socket.on('error', (error) => {
        broken = error;
        const message = `The server’s WebSocket handshake is not valid: ${error.message}.`;
        const isHandshakeFault = !codeOf(error) && /Sec-WebSocket|Upgrade header/.test(error.message);
        failed(isHandshakeFault ? new ConnectionError({ stage: 'http', message }) : error);
      });
      socket.on('message', (data: Buffer) => {
        this.wire.record({ type: 'frame', from: 'server', ...payloadOfKept(withinFrameLimit(data)) });
        holdBack(socket, this.wire);
      });
      socket.once('unexpected-response', (_request, response) => {
        this.explainRefusal(url, this.recordResponse(http, response), response).then(failed, failed);
      });
      socket.once('upgrade', (response) => {
        this.recordResponse(http, response);
        if (response.headers['sec-websocket-protocol'] === SUBPROTOCOL) return;
        notice(
          this.wire,
          `The server did not agree to the "${SUBPROTOCOL}" subprotocol. Hosts may refuse it for that.`,
        );
        // The library would hang up here, on a connection that can still work.
        response.headers['sec-websocket-protocol'] = SUBPROTOCOL;
      });
      socket.once('open', () => {
        socket.once('close', (code, reason) =>
          this.socketEnded(http, code, broken?.message ?? reason.toString()),
        );
        this.socketClosed = new Promise((resolve) => socket.once('close', resolve));
        opened();
      });
    });
  }

  private recordResponse(
    http: number,
    { statusCode: status = 0, statusMessage, rawHeaders }: IncomingMessage,
  ): ResponseHead {
    const headers = maskedHeaders(headerListOf(rawHeaders), this.secrets);
    this.wire.record({
      type: 'http-response',
      http,
      status,
      statusText: statusMessage,
      headers: maskResponseHeaders(headers),
    });
    return { http, status, headers };
  }

  private async explainRefusal(
    url: URL,
    head: ResponseHead,
    response: IncomingMessage,
  ): Promise<ConnectionError> {
    const body = new BodyRecorder(withholding(this.wire, this.secrets), head);
    response.on('data', (chunk: Buffer) => body.push(chunk));
    const ended = await settlesWithin(
      new Promise((resolve) => response.once('close', resolve)),
      REFUSAL_BODY_WAIT_MS,
    );
    response.destroy();
    const { excerpt } = await body.end({ by: ended ? 'server' : 'client' });
    const failure = responseFailure('GET', { ...head, url }, masked(excerpt, this.secrets));
    if (failure.stage === 'authorization') return new ConnectionError(failure);
    const advice =
      'It did not switch to WebSocket. Check the path, or try the same address with http:// or https://.';
    return new ConnectionError({ ...failure, advice });
  }

  private socketEnded(http: number, code: number, reason: string): void {
    const by = this.ended ? 'client' : code === 1006 ? 'error' : 'server';
    this.wire.record({ type: 'http-end', http, by, code: String(code), message: reason || undefined });
    if (this.ended) return;
    const message =
      by === 'error' ? 'The WebSocket broke off.' : `The server closed the WebSocket with code ${code}.`;
    this.ended = { stage: 'lost', message, evidence: reason ? [reason] : undefined };
    this.wire.lost(this.ended);
  }
}
