// The server's side of a bridge: it takes a host's frames and carries them over another transport.
import { RawJson } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import { errorOf, type Message, parseFrame } from '@shared/messages';
import type { Entry, Failure, FrameEntry } from '@shared/records';
import { ERROR_CODES } from '@shared/revisions';
import type { ServerConfig } from '@shared/server-config';
import { type TransportKind, transportKindOf } from '@shared/transport-kind';
import { oversizeAnswer } from '../../connect/client/stray-answers';
import { bytesOf, textOf } from '../../recording/store/payload';
import { CANCELLED_PATH, claimedRevision, errorFrame, frameOf, idAt, oneLine } from '../listen/frames';
import type { Outlet, Responder } from '../listen/responder';
import type { Recorder } from '../listen/traffic-log';
import { createTransport } from '../../connect/transports/create-transport';
import { failureOf } from '../../connect/transports/notices';
import type { Authorizer, Delivery, Transport } from '../../connect/transports/transport';
import { settlesWithin } from '../../connect/transports/waiting';
import { BridgeHeaders } from './bridge-headers';

/** How long later frames wait for one that has to arrive before them. */
const ORDER_WAIT_MS = 10_000;
/** How long answers are awaited after the host's input has ended. */
const LAST_ANSWERS_WAIT_MS = 10_000;
/** With these an old HTTP+SSE server turns a POST away. */
const SSE_HINTS = new Set<unknown>([400, 404, 405]);

interface Pending {
  request: Message;
  seq: number;
  hangUp: AbortController;
  /** An error that came back under no id, or another one. */
  refusal?: string;
  done: Promise<void>;
  settle(): void;
}

export class Bridge implements Responder {
  private readonly pending = new Map<string, Pending>();
  /** The request that each open HTTP exchange carries, by the exchange's `seq`. */
  private readonly carried = new Map<number, Pending>();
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
    const requests = messages.filter(({ kind }) => kind === 'request').map((one) => this.expect(one, seq));
    this.turn = this.turn.then(() => {
      const [message] = messages;
      if (this.closed || (message && this.cancels(message, json))) return undefined;
      const delivered = this.deliver(frame, seq, message, json, requests);
      // HTTP requests can overtake each other, and a session starts only with the answer to initialize.
      const goesFirst = message?.method === 'initialize' || message?.method === 'notifications/initialized';
      if (!goesFirst || this.transport?.kind !== 'http') return undefined;
      return settlesWithin(requests[0]?.done ?? delivered, ORDER_WAIT_MS);
    });
  }

  async settled(): Promise<void> {
    const owed = this.calls();
    await settlesWithin(Promise.all([this.turn, ...owed.map(({ done }) => done)]), LAST_ANSWERS_WAIT_MS);
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.transport?.close();
  }

  private async open(kind: TransportKind): Promise<void> {
    const wire = {
      record: (entry: Entry, arrivedAt?: number) => this.record(entry, arrivedAt),
      lost: (failure: Failure) => this.lose(failure),
    };
    this.transport = await createTransport(kind, this.server, wire, this.authorizer);
    if (!this.closed) await this.transport.start();
  }

  private expect(request: Message, seq: number): Pending {
    const id = request.id ?? '';
    let resolve!: () => void;
    const done = new Promise<void>((resolved) => (resolve = resolved));
    const settle = (): void => {
      this.pending.delete(id);
      resolve();
    };
    const pending = { request, seq, hangUp: new AbortController(), done, settle };
    this.pending.set(id, pending);
    return pending;
  }

  /** True where the cancellation is complete: modern HTTP has no notification for it, and closes the response. */
  private cancels(message: Message, text: string): boolean {
    if (message.method !== 'notifications/cancelled') return false;
    const pending = this.pending.get(idAt({ text, message }, CANCELLED_PATH) ?? '');
    pending?.settle();
    if (this.transport?.kind !== 'http' || !this.headers.modern) return false;
    pending?.hangUp.abort();
    return true;
  }

  private async deliver(
    frame: Buffer,
    seq: number,
    message: Message | undefined,
    json: string,
    requests: Pending[],
  ): Promise<void> {
    const owed = (): Pending[] => requests.filter((one) => this.pending.get(one.request.id ?? '') === one);
    const send = async (transport: Transport): Promise<Delivery> =>
      transport.send({
        seq,
        bytes: oneLine(frame),
        headers: this.headers.for(message, json),
        signal: (requests[0]?.hangUp ?? new AbortController()).signal,
        shouldResume: () => !claimedRevision(message) && owed().length > 0,
      });
    if (!this.transport) return;
    let delivery = await send(this.transport);
    if (message?.method === 'initialize' && owed().length > 0 && (await this.fellBack(delivery)))
      delivery = await send(this.transport);
    for (const [http, pending] of this.carried) if (pending.seq === seq) this.carried.delete(http);

    if (message?.method === 'notifications/initialized') this.transport.listen?.(this.headers.ofSession());
    const { final, failure, sessionLost } = delivery;
    // A host on stdio starts a new session only by starting its server again.
    if (sessionLost && failure) return this.lose(failure);
    const unanswered: Failure = {
      stage: 'answer',
      message: 'The server’s response ended without an answer.',
    };
    if (final) for (const pending of owed()) this.fail(pending, failure ?? unanswered);
  }

  private async fellBack({ status }: Delivery): Promise<boolean> {
    const first = this.transport;
    if (first?.kind !== 'http' || this.server.transport === 'http' || !SSE_HINTS.has(status)) return false;
    try {
      await this.open('sse');
      const message = 'The server turned the POST away, so the old HTTP+SSE transport is used.';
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
      if (entry.fullSize === undefined) this.pass(entry);
      else this.explainOversize(entry, entry.fullSize);
      return seq;
    }
    const seq = this.log.record(entry, arrivedAt);
    if (entry.type !== 'http-request') return seq;
    const carried = [...this.pending.values()].find((pending) => pending.seq === entry.frame);
    if (carried) this.carried.set(seq, carried);
    return seq;
  }

  private pass(frame: FrameEntry): void {
    const { messages, json = '' } = parseFrame(textOf(frame));
    const carrier = this.carried.get(frame.http ?? 0);
    for (const message of messages.filter(({ kind }) => kind === 'response')) {
      const pending = this.pending.get(message.id ?? '');
      if (pending) this.headers.learn(pending.request, message);
      pending?.settle();
      if (pending || !carrier || errorOf(message) === undefined) continue;
      carrier.refusal = textAt(json, [...message.path, 'error']);
      return;
    }
    this.host.send(bytesOf(frame));
  }

  /** Only the start of such an answer is held, so the host gets an error in its place. */
  private explainOversize(frame: FrameEntry, size: number): void {
    const answer = oversizeAnswer(textOf(frame), size);
    if (!answer) return;
    // An id at the answer's end is lost with the rest.
    const calls = this.calls();
    const likeliest = this.carried.get(frame.http ?? 0) ?? (calls.length === 1 ? calls[0] : undefined);
    const pending = calls.find((call) =>
      answer.id === undefined ? call === likeliest : call.request.id === answer.id,
    );
    if (pending) this.fail(pending, answer.failure);
  }

  /** The requests that are owed an answer soon. */
  private calls(): Pending[] {
    return [...this.pending.values()].filter(({ request }) => request.method !== 'subscriptions/listen');
  }

  /** HTTP can say no with a status alone. The host has to get an error under its own id. */
  private fail({ request, seq, refusal, settle }: Pending, { message, advice, evidence }: Failure): void {
    settle();
    const { id = 'null' } = request;
    if (refusal) return this.host.send(frameOf({ id: new RawJson(id), error: new RawJson(refusal) }));
    if (!this.host.records)
      this.log.record({ type: 'connection', event: 'abandoned', request: seq, cause: 'transport', message });
    this.host.send(errorFrame(id, ERROR_CODES.internal, message, { advice, evidence }));
  }

  private lose(failure: Failure): void {
    if (this.closed) return;
    this.closed = true;
    for (const pending of this.pending.values()) this.fail(pending, failure);
    this.host.lost(failure);
  }
}
