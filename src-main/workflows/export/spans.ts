// A span for each request and notification, on OpenTelemetry's semantic conventions for MCP.
import { createHash } from 'node:crypto';
import { clip } from '@shared/format';
import { asNumber, asString, dig, tryParse } from '@shared/json/values';
import { MASK } from '@shared/masking';
import { errorOf, type Message } from '@shared/messages';
import { headerValue, type WireRecord } from '@shared/records';
import { META } from '@shared/revisions';
import { parseRecordedFrame } from '../../recording/store/indexer';
import { Flag, Kind, NONE } from '../../recording/store/record-index';
import { batchesOf, type Source } from './source';

export type Attributes = Record<string, string | number | undefined>;

interface Context {
  traceId: string;
  spanId: string;
}

export interface Span extends Context {
  parentSpanId?: string;
  traceState?: string;
  name: string;
  kind: 'internal' | 'server' | 'client';
  /** Milliseconds since the recording started. */
  start: number;
  end: number;
  attributes: Attributes;
  /** Set if it failed. */
  failure?: string;
}

const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-[\da-f]{2}(?:-|$)/;
const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'ws:': 80, 'https:': 443, 'wss:': 443 };

function parseTraceparent(text: unknown): Context | undefined {
  const [, traceId, spanId] = TRACEPARENT.exec(asString(text) ?? '') ?? [];
  return traceId && spanId ? { traceId, spanId } : undefined;
}

function networkOf(url = ''): Attributes {
  if (!URL.canParse(url)) return { 'network.transport': url ? undefined : 'pipe' };
  const { protocol, hostname, port, pathname } = new URL(url);
  if (protocol === 'unix:') return { 'network.transport': 'unix', 'server.address': pathname };
  if (protocol === 'pipe:') return { 'network.transport': 'pipe' };
  return {
    'network.transport': 'tcp',
    'network.protocol.name':
      protocol === 'tcp:' ? undefined : protocol.startsWith('ws') ? 'websocket' : 'http',
    'server.address': hostname.replace(/^\[|\]$/g, ''),
    'server.port': Number(port) || DEFAULT_PORTS[protocol],
  };
}

const messagesOf = (record: WireRecord | undefined): Message[] =>
  record?.type === 'frame' ? parseRecordedFrame(record).messages : [];

/** The spans are the client's view. Those with no `traceparent` share one trace, under a span for the session. */
export async function* spansOf(source: Source): AsyncGenerator<Span[]> {
  const maker = new SpanMaker(source);
  yield [maker.session];
  for await (const slots of batchesOf(source)) yield slots.flatMap((slot) => maker.spansAt(slot));
}

class SpanMaker {
  readonly session: Span;
  private readonly seed: string;
  private readonly network: Attributes;
  /** By the slot of a call's first request. */
  private readonly calls = new Map<number, Context>();
  private protocolVersion?: string;
  private sessionId?: string;

  constructor(private readonly source: Source) {
    const { header, index, count } = source;
    // The ids follow from the recording, so one that is sent twice does not make two traces.
    this.seed = `${header.started} ${index.t.subarray(0, Math.min(count, 4)).join()}`;
    this.network = networkOf(header.server.url);
    this.session = {
      traceId: this.id('trace', 32),
      spanId: this.id('session', 16),
      name: `session ${header.server.name}`,
      kind: 'internal',
      start: 0,
      end: index.t[count - 1] ?? 0,
      attributes: { ...this.network, 'wirelens.source': header.source },
    };
  }

  spansAt(slot: number): Span[] {
    const { index } = this.source;
    const kind = index.kind[slot];
    const record = kind === Kind.stderr ? undefined : this.source.recordAt(slot);
    if (record?.type === 'http-response')
      this.sessionId = headerValue(record.headers, 'mcp-session-id') ?? this.sessionId;
    if (record?.type === 'connection' && record.event === 'opening')
      this.sessionId = this.protocolVersion = undefined;
    return messagesOf(record).flatMap((message) => (message.method ? this.spanOf(slot, message) : []));
  }

  private spanOf(slot: number, message: Message): Span {
    const { index } = this.source;
    const { method = '', id, value } = message;
    const meta = dig(value.params, '_meta');
    const remote = parseTraceparent(dig(meta, 'traceparent') ?? this.headerOf(slot, 'traceparent'));
    const parent = remote ?? this.calls.get(index.parentOf(slot)) ?? this.session;
    const context = { traceId: parent.traceId, spanId: this.id(`${index.seqAt(slot)} ${message.path}`, 16) };
    if (index.children.has(slot)) this.calls.set(slot, context);
    const { end, failure, outcome, result } = this.outcomeOf(slot, message);
    if (method === 'initialize') this.protocolVersion = asString(dig(result, 'protocolVersion'));
    const name = asString(dig(value.params, 'name'));
    const tool = method === 'tools/call' ? name : undefined;
    const prompt = method === 'prompts/get' ? name : undefined;
    return {
      ...context,
      parentSpanId: parent.spanId,
      traceState: remote && asString(dig(meta, 'tracestate')),
      name: clip([method, tool ?? prompt].filter(Boolean).join(' '), 200),
      kind: index.has(slot, Flag.fromServer) ? 'server' : 'client',
      start: index.t[slot] ?? 0,
      end,
      failure,
      attributes: {
        'mcp.method.name': method,
        'jsonrpc.request.id': id && (asString(tryParse(id)) ?? id),
        'gen_ai.operation.name': method === 'tools/call' ? 'execute_tool' : undefined,
        'gen_ai.tool.name': tool,
        'gen_ai.prompt.name': prompt,
        'mcp.resource.uri': method.includes('resources/') ? asString(dig(value.params, 'uri')) : undefined,
        'mcp.protocol.version': asString(dig(meta, META.protocolVersion)) ?? this.protocolVersion,
        'mcp.session.id': this.sessionId === MASK ? undefined : this.sessionId,
        ...outcome,
        ...this.network,
        'wirelens.seq': index.seqAt(slot),
      },
    };
  }

  private outcomeOf(
    slot: number,
    { kind, id }: Message,
  ): Pick<Span, 'end' | 'failure'> & { outcome?: Attributes; result?: unknown } {
    const { index, count } = this.source;
    if (kind !== 'request') return { end: index.t[slot] ?? 0 };
    const partner = index.partnerOf(slot);
    if (partner === NONE || partner >= count) return this.unanswered(slot);
    const replies = messagesOf(this.source.recordAt(partner));
    const reply = index.has(slot, Flag.batch) ? replies.find((each) => each.id === id) : replies[0];
    const end = index.t[partner] ?? 0;
    const error = reply && errorOf(reply);
    const result = reply?.value.result;
    if (error === undefined)
      return dig(result, 'isError') === true
        ? { end, failure: '', outcome: { 'error.type': 'tool_error' } }
        : { end, result };
    const code = asNumber(dig(error, 'code'))?.toString();
    return {
      end,
      failure: clip(asString(dig(error, 'message')) ?? '', 1000),
      // The conventions have called the code by both names.
      outcome: { 'error.type': code ?? '_OTHER', 'rpc.response.status_code': code, 'rpc.status_code': code },
    };
  }

  private unanswered(slot: number): Pick<Span, 'end' | 'failure'> & { outcome?: Attributes } {
    const { index } = this.source;
    const note = index.children.get(slot)?.findLast((child) => index.kind[child] === Kind.connection);
    const ending = this.source.recordAt(note ?? index.events.find((event) => event > slot) ?? NONE);
    const end = ending?.t ?? this.session.end;
    if (index.has(slot, Flag.pending)) return { end };
    const status = index.status[slot] ?? 0;
    const cause = asString(dig(ending, 'cause')) ?? 'no_reply';
    return {
      end,
      failure: asString(dig(ending, 'message')) ?? '',
      outcome: { 'error.type': status >= 400 ? String(status) : cause },
    };
  }

  /** A frame's HTTP request is recorded right after it. */
  private headerOf(frame: number, name: string): string | undefined {
    const { index, count } = this.source;
    for (let slot = frame + 1; slot < Math.min(count, frame + 20); slot++) {
      const request =
        index.kind[slot] === Kind.httpRequest && index.parentOf(slot) === frame && this.source.recordAt(slot);
      if (request && request.type === 'http-request') return headerValue(request.headers, name);
    }
    return undefined;
  }

  private id(what: string, digits: number): string {
    return createHash('sha256').update(`${this.seed} ${what}`).digest('hex').slice(0, digits);
  }
}
