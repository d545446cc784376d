// The server's side of a bridge: it takes a host's frames and carries them over another transport.
import { RawJson } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import { errorOf, type Message, parseFrame } from '@shared/messages';
import type { Entry, Failure, FrameEntry } from '@shared/records';
import { ERROR_CODES } from '@shared/protocol-versions';
import type { ServerConfig } from '@shared/server-config';
import { type TransportKind, transportKindOf } from '@shared/transport-kind';
import { type OpenRequest, OpenRequests } from '../../connect/client/open-requests';
import { Backlog, BACKLOG_BYTES } from '../../platform/backpressure';
import { oversizeResponse } from '../../connect/client/stray-responses';
import { bytesOf, textOf } from '../../recording/store/payload';
import { CANCELLED_PATH, claimedVersion, errorFrame, frameOf, idAt, oneLine } from '../frames';
import type { Outlet, Responder } from '../listen/responder';
import type { Recorder } from '../listen/traffic-log';
import { createTransport } from '../../connect/transports/create-transport';
import { failureOf, UNDER_WAY } from '../../connect/transports/notices';
import type { Authorizer, Delivery, Outgoing, Transport } from '../../connect/transports/transport';
import { settlesWithin } from '../../connect/transports/waiting';
import { BridgeExchanges } from './bridge-exchanges';
import { BridgeHeaders } from './bridge-headers';

/** How long later frames wait for one that has to arrive before them. */
const ORDER_WAIT_MS = 10_000;
/** How long responses are awaited after the host's input has ended. */
const LAST_RESPONSES_WAIT_MS = 10_000;
/** With these a legacy HTTP+SSE server turns a POST away. */
const SSE_HINTS = new Set<unknown>([400, 404, 405]);
/** Each message on its way to an HTTP server takes a socket, so it counts as this much at least. */
const HTTP_MESSAGE_BYTES = BACKLOG_BYTES / 256;

interface HostRequest extends OpenRequest {
  seq: number;
  hangUp: AbortController;
  /** An error that came back under no id, or another one. */
  refusal?: string;
}

export class Bridge implements Responder {
  private readonly requests = new OpenRequests<HostRequest>();
  private readonly exchanges = new BridgeExchanges();
  /** The host's frames that the server has not taken yet. */
  private readonly untaken = new Backlog();
  private readonly headers = new BridgeHeaders();
  private transport?: Transport;
  private turn: Promise<unknown>;
  private closed = false;

  constructor(
    private readonly server: ServerConfig,
    private readonly log: Recorder,
    private readonly host: Outlet,
    private readonly authorizer?: Authorizer,
  ) {
    this.turn = this.open(transportKindOf(server)).catch((error) => this.lose(failureOf(error, 'start')));
  }

  receive(frame: Buffer, seq = 0): void {
    const { messages, json = '' } = parseFrame(frame.toString());
    const [message] = messages;
    const requests = messages
      .filter(({ kind }) => kind === 'request')
      .map(({ id = '', method }) => this.requests.add({ id, method, seq, hangUp: new AbortController() }));
    const isHttp = ['http', 'sse'].includes(transportKindOf(this.server));
    const onTaken = this.untaken.add(Math.max(frame.length, isHttp ? HTTP_MESSAGE_BYTES : 0));
    this.turn = this.turn.then(() => {
      if (this.closed || (message && this.cancels(message, json))) return void onTaken();
      const delivered = this.deliver({ seq, bytes: oneLine(frame), onTaken }, message, json, requests);
      // HTTP requests can overtake each other, and a session starts only with the response to initialize.
      const goesFirst = message?.method === 'initialize' || message?.method === 'notifications/initialized';
      if (!goesFirst || this.transport?.kind !== 'http') return undefined;
      return settlesWithin(requests[0] ? this.requests.ended(requests[0]) : delivered, ORDER_WAIT_MS);
    });
  }

  drained(): Promise<void> | undefined {
    return this.untaken.drained();
  }

  async settled(): Promise<void> {
    const owed = this.requests.calls().map((request) => this.requests.ended(request));
    await settlesWithin(Promise.all([this.turn, ...owed]), LAST_RESPONSES_WAIT_MS);
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.transport?.close();
  }

  private async open(kind: TransportKind): Promise<void> {
    const wire = {
      record: (entry: Entry, arrivedAt?: number) => this.record(entry, arrivedAt),
      drained: () => this.host.drained?.(),
      lost: (failure: Failure) => this.lose(failure),
    };
    this.transport = await createTransport(kind, this.server, wire, this.authorizer);
    if (!this.closed) await this.transport.start();
  }

  /** True where the cancellation is complete: modern HTTP has no notification for it, and closes the response. */
  private cancels(message: Message, text: string): boolean {
    if (message.method !== 'notifications/cancelled') return false;
    const request = this.requests.take(idAt({ text, message }, CANCELLED_PATH));
    if (this.transport?.kind !== 'http' || !this.headers.modern) return false;
    request?.hangUp.abort();
    return true;
  }

  private async deliver(
    frame: Required<Pick<Outgoing, 'seq' | 'bytes' | 'onTaken'>>,
    message: Message | undefined,
    json: string,
    requests: HostRequest[],
  ): Promise<void> {
    const owed = (): HostRequest[] => requests.filter((request) => this.requests.has(request));
    const send = async (transport: Transport): Promise<Delivery> =>
      transport.send({
        ...frame,
        headers: this.headers.for(message, json),
        signal: (requests[0]?.hangUp ?? new AbortController()).signal,
        shouldResume: () => !claimedVersion(message) && owed().length > 0,
      });
    if (!this.transport) return;
    let delivery = await send(this.transport);
    if (message?.method === 'initialize' && owed().length > 0 && (await this.fellBack(delivery)))
      delivery = await send(this.transport);
    this.exchanges.forget(frame.seq);
    if (delivery !== UNDER_WAY) frame.onTaken();

    if (message?.method === 'notifications/initialized') this.transport.listen?.(this.headers.ofSession());
    const { final, failure, sessionLost } = delivery;
    // A host on stdio starts a new session only by starting its server again.
    if (sessionLost && failure) return this.lose(failure);
    const noResponse: Failure = {
      stage: 'answer',
      message: 'The HTTP response ended without a JSON-RPC response to the request.',
    };
    if (final) for (const request of owed()) this.fail(request, failure ?? noResponse);
  }

  private async fellBack({ status }: Delivery): Promise<boolean> {
    const first = this.transport;
    if (first?.kind !== 'http' || this.server.transport === 'http' || !SSE_HINTS.has(status)) return false;
    try {
      await this.open('sse');
      const message = 'The server turned the POST away, so the legacy HTTP+SSE transport is used.';
      this.log.record({ type: 'connection', event: 'fallback', transport: 'sse', message });
      await first.close();
      return true;
    } catch {
      await this.transport?.close();
      if (this.closed) await first.close();
      this.transport = first;
      return false;
    }
  }

  private record(entry: Entry, arrivedAt?: number): number {
    if (entry.type === 'frame') {
      // An outlet that records frames gets the whole ones alone.
      const seq = this.host.records && entry.fullSize === undefined ? 0 : this.log.record(entry, arrivedAt);
      if (entry.fullSize === undefined) this.pass(entry, seq);
      else this.explainOversize(entry, entry.fullSize);
      return seq;
    }
    const seq = this.log.record(entry, arrivedAt);
    this.exchanges.note(entry, seq);
    return seq;
  }

  private pass(frame: FrameEntry, seq: number): void {
    const { messages, json = '' } = parseFrame(textOf(frame));
    const responses = messages.filter(({ kind }) => kind === 'response');
    const isAwaited = responses.some(({ id }) => this.requests.get(id));
    if (!this.exchanges.isForHost(frame, isAwaited)) return;
    for (const response of responses) {
      const request = this.requests.take(response.id);
      if (request) this.headers.learn(request.method, response);
      const refused = !request && errorOf(response) !== undefined && this.causeOf(frame);
      if (!refused) continue;
      refused.refusal = textAt(json, [...response.path, 'error']);
      return;
    }
    this.host.send(bytesOf(frame), undefined, seq);
  }

  /** Only the start of such a response is held, so the host gets an error in its place. */
  private explainOversize(frame: FrameEntry, size: number): void {
    const response = oversizeResponse(textOf(frame), size);
    if (!response) return;
    // An id at the response's end is lost with the rest.
    const request =
      response.id === undefined
        ? (this.causeOf(frame) ?? this.requests.onlyCall())
        : this.requests.get(response.id);
    if (request) this.fail(request, response.failure);
  }

  /** The open request whose HTTP response carried this frame. */
  private causeOf(frame: FrameEntry): HostRequest | undefined {
    const cause = this.exchanges.causeOf(frame);
    return this.requests.all().find(({ seq }) => seq === cause);
  }

  /** HTTP can say no with a status alone. The host has to get an error under its own id. */
  private fail({ id, seq, refusal }: HostRequest, { message, advice, evidence }: Failure): void {
    this.requests.take(id);
    if (refusal) return this.host.send(frameOf({ id: new RawJson(id), error: new RawJson(refusal) }));
    if (!this.host.records)
      this.log.record({ type: 'connection', event: 'abandoned', request: seq, cause: 'transport', message });
    this.host.send(errorFrame(id, ERROR_CODES.internal, message, { advice, evidence }));
  }

  private lose(failure: Failure): void {
    if (this.closed) return;
    this.closed = true;
    for (const request of this.requests.all()) this.fail(request, failure);
    this.host.lost(failure);
  }
}
