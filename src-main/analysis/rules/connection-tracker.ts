// What the rules know of a connection so far: its protocol version, its capabilities and what is in flight.
import { asArray, asObject, asString, dig, type JsonObject } from '@shared/json/values';
import { type Message, taskIn } from '@shared/messages';
import { otherSide, type ProbeName, type Side, type WireRecord } from '@shared/records';
import { headerValue } from '@shared/records';
import { isModern, META } from '@shared/protocol-versions';
import { isLineFramed, isOverHttp, type TransportKind } from '@shared/transport-kind';
import { flowAt } from '../../recording/flows/flows';
import type { Recording } from '../../recording/store/recording';
import { ListedSkills } from './listed-skills';
import { ProgressTokens } from './progress-tokens';
import { Recent } from './recent';
import type { ObservedRequest, Exchange, ObservedMessage, ObservedFrame } from './observed';

const MOST_WAITING = 20_000;

export class ConnectionTracker {
  transport: TransportKind;
  protocolVersion?: string;
  /** Undefined until that side has declared them. */
  capabilities: Partial<Record<Side, JsonObject>> = {};
  /** The client has sent a modern request in this run. */
  triedModern = false;
  /** Several hosts may share an HTTP tap, and then their ids and handshakes interleave. */
  crowded = false;
  /** The recording is being closed, so work that was put off is dropped. */
  stopped = false;
  /** The probe that is under way. */
  probe?: { name: ProbeName; t: number };
  /** The slots at which the present run and the newest list of tools began. */
  runStart = 0;
  toolListStart = 0;
  /** The tools as they were last listed. */
  readonly tools = new Map<unknown, unknown>();
  readonly skills = new ListedSkills();
  readonly progress = new ProgressTokens();
  /** The tool that each task runs, by the task's id. */
  readonly taskTools = new Recent<unknown, string | undefined>();
  readonly open: Record<Side, Recent<string, ObservedRequest>> = {
    client: new Recent(),
    server: new Recent(),
  };
  readonly responded: Record<Side, Recent<string, ObservedRequest>> = {
    client: new Recent(),
    server: new Recent(),
  };
  private waiting: Record<Side, ObservedRequest[]> = { client: [], server: [] };
  private handshakeVersion?: string;
  /** A bridge may serve HTTP to its hosts while its server is on stdio. */
  private sawHttp = false;
  private readonly exchanges = new Recent<number, Exchange>(2000);
  private readonly sent = new Recent<number, Exchange['sent']>(2000);

  constructor(readonly recording: Recording) {
    this.transport = recording.header.server.transport;
  }

  get overHttp(): boolean {
    return isOverHttp(this.transport);
  }

  /** Messages are lines of a byte stream. */
  get lineFramed(): boolean {
    return isLineFramed(this.transport);
  }

  private get sharable(): boolean {
    return (this.overHttp || this.sawHttp) && ['tap', 'mock'].includes(this.recording.header.source);
  }

  openCalls(): ObservedRequest[] {
    return [...this.open.client.values(), ...this.open.server.values()];
  }

  /** Puts a message in its context, and changes nothing. */
  place({ slot, from, record, parsed }: ObservedFrame, message: Message): ObservedMessage {
    const exchange = record.http === undefined ? undefined : this.exchanges.get(record.http);
    let call: ObservedRequest | undefined;
    let protocolVersion = exchange?.sent?.call?.protocolVersion ?? this.protocolVersion;
    if (message.kind === 'request') {
      call = this.newCall({ slot, from, record, parsed }, message, protocolVersion);
      protocolVersion = call.protocolVersion;
    } else if (message.kind === 'response') {
      call = this.respondedTo(from, message, exchange);
      if (call) protocolVersion = this.versionOfResponse(call, message.value.result);
    }
    const method = message.method ?? call?.method ?? '';
    return {
      slot,
      from,
      record,
      parsed,
      message,
      method,
      protocolVersion,
      modern: isModern(protocolVersion),
      call,
      exchange,
      shape: undefined,
    };
  }

  takeMessage(seen: ObservedMessage): void {
    const { slot, from, record, message, method, call, exchange } = seen;
    if (exchange && record.sse?.id) exchange.resumable = true;
    if (from === 'client' && this.overHttp && (message.kind === 'request' || !this.sent.get(record.seq)))
      this.sent.set(record.seq, {
        slot,
        from,
        kind: message.kind,
        method,
        call: message.method ? call : undefined,
      });
    this.progress.take(seen);
    if (method === 'notifications/cancelled') this.abandon(this.cancelledBy(seen));
    if (!call) return;
    if (message.kind === 'response') {
      this.skills.take(seen);
      return this.takeResponse(seen, call);
    }
    this.open[from].set(call.id, call);
    if (this.newestOpen(from) && this.waiting[from].length > MOST_WAITING)
      this.waiting[from].splice(0, MOST_WAITING / 2);
    if (method !== 'subscriptions/listen') this.waiting[from].push(call);
    if (call.claim) this.triedModern = true;
    if (this.sharable && (call.claim || (method === 'initialize' && this.protocolVersion)))
      this.crowded = true;
  }

  cancelledBy({ from, message }: ObservedMessage): ObservedRequest | undefined {
    const id = dig(message.value, 'params', 'requestId');
    return typeof id === 'object' ? undefined : this.open[from].get(JSON.stringify(id));
  }

  /** The open request whose frame has this `seq`. */
  callAt(seq: number): ObservedRequest | undefined {
    return this.open.client.get(flowAt(this.recording, seq)?.id ?? '');
  }

  /** The newest request that still waits for its response, leaving out subscriptions. */
  newestOpen(from: Side): ObservedRequest | undefined {
    const waiting = this.waiting[from];
    while (waiting.length > 0 && waiting.at(-1)?.state !== 'open') waiting.pop();
    return waiting.at(-1);
  }

  /** Notes an HTTP record in its exchange. Authorization requests, and the search for an address, have none. */
  exchangeOf(record: WireRecord, slot: number): Exchange | undefined {
    if (record.type === 'http-request') {
      this.sawHttp = true;
      const opensStream =
        headerValue(record.headers, 'accept')?.includes('text/event-stream') &&
        this.probe?.name !== 'address';
      if (record.frame === undefined && !opensStream) return undefined;
      const exchange = { slot, request: record, sent: this.sent.get(record.frame ?? 0) };
      this.exchanges.set(record.seq, exchange);
      return exchange;
    }
    const exchange = 'http' in record ? this.exchanges.get(record.http ?? 0) : undefined;
    if (exchange && record.type === 'http-response')
      exchange.response = { slot, status: record.status, headers: record.headers };
    if (exchange && record.type === 'sse' && record.id) exchange.resumable = true;
    return exchange;
  }

  takeEvent(record: WireRecord, slot: number, exchange?: Exchange): void {
    if (record.type === 'http-end' && record.by === 'client') this.abandon(exchange?.sent?.call);
    if (record.type !== 'connection') return;
    if ('transport' in record && record.transport) this.transport = record.transport;
    if (record.event === 'abandoned') this.abandon(this.callAt(record.request));
    else if (record.event === 'probe') this.probe = { name: record.probe, t: record.t };
    else if (record.event === 'ready') this.protocolVersion = record.protocolVersion || undefined;
    if (record.event === 'opening') this.runStart = slot;
    if (record.event === 'opening' || record.event === 'ready') this.probe = undefined;
    if (record.event === 'opening' || (record.event === 'fallback' && record.reset)) this.startOver();
  }

  abandon(call: ObservedRequest | undefined): void {
    if (call?.state === 'open') Object.assign(call, { state: 'abandoned', params: undefined });
  }

  private startOver(): void {
    this.protocolVersion = this.handshakeVersion = undefined;
    this.capabilities = {};
    this.triedModern = false;
    this.skills.clear();
    this.waiting = { client: [], server: [] };
    for (const calls of [...Object.values(this.open), ...Object.values(this.responded)]) calls.clear();
  }

  private newCall(
    { slot, from, record: { seq, t } }: ObservedFrame,
    message: Message,
    inForce?: string,
  ): ObservedRequest {
    const { id = '', method = '', value } = message;
    const version = asString(dig(value.params, '_meta', META.protocolVersion));
    const claim = from === 'client' && method !== 'initialize' && isModern(version) ? version : undefined;
    const protocolVersion = claim ?? (this.crowded ? this.handshakeVersion : undefined) ?? inForce;
    return { slot, seq, from, t, id, method, params: value.params, claim, protocolVersion, state: 'open' };
  }

  /** Stricter than a flow, which takes any error in its exchange: a host ignores one with a wrong id under HTTP 200. */
  private respondedTo(from: Side, message: Message, exchange?: Exchange): ObservedRequest | undefined {
    const carrier = exchange?.sent?.call?.state === 'responded' ? undefined : exchange?.sent?.call;
    const refuses = message.value.error !== undefined && (exchange?.response?.status ?? 0) >= 400;
    if (carrier && (carrier.id === message.id || refuses)) return carrier;
    return this.open[otherSide(from)].get(message.id ?? '');
  }

  /** A modern request does not make the server modern: it may be a probe of an old one. */
  private versionOfResponse(
    { method, claim, protocolVersion, params }: ObservedRequest,
    result: unknown,
  ): string | undefined {
    if (method === 'initialize')
      return result === undefined
        ? undefined
        : (asString(dig(result, 'protocolVersion')) ?? asString(dig(params, 'protocolVersion')));
    if (!claim || isModern(this.protocolVersion)) return protocolVersion;
    if (method === 'server/discover')
      return asArray(dig(result, 'supportedVersions')).includes(claim) ? claim : undefined;
    const taken = this.protocolVersion ? dig(result, 'resultType') !== undefined : result !== undefined;
    return taken ? claim : this.protocolVersion;
  }

  private takeResponse(
    { slot, message, protocolVersion, modern }: ObservedMessage,
    call: ObservedRequest,
  ): void {
    const { result } = message.value;
    const { method, params, from, id } = call;
    if (this.open[from].get(id) === call) this.open[from].delete(id);
    call.state = 'responded';
    call.params = undefined;
    this.responded[from].set(id, call);
    if (result === undefined || from !== 'client') return;
    if (method === 'initialize') {
      // A new session may use the ids of the last one again.
      this.responded.server.clear();
      this.protocolVersion = this.handshakeVersion = modern
        ? asString(dig(params, 'protocolVersion'))
        : protocolVersion;
      this.capabilities = {
        client: asObject(dig(params, 'capabilities')),
        server: asObject(dig(result, 'capabilities')),
      };
    } else if (modern) {
      this.protocolVersion = protocolVersion;
      if (method === 'server/discover') this.capabilities = { server: asObject(dig(result, 'capabilities')) };
    }
    const task = method === 'tools/call' ? taskIn(result) : undefined;
    if (task) this.taskTools.set(task.taskId, asString(dig(params, 'name')));
    if (method !== 'tools/list' || this.probe) return;
    if (dig(params, 'cursor') === undefined) {
      this.tools.clear();
      this.toolListStart = slot;
    }
    for (const tool of asArray(dig(result, 'tools'))) this.tools.set(dig(tool, 'name'), tool);
  }
}
