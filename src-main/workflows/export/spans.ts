// A span for each request and notification, on OpenTelemetry's semantic conventions for MCP.
import { createHash } from 'node:crypto';
import { clip } from '@shared/format';
import { textAt } from '@shared/json/text';
import { asNumber, asString, dig, tryParse } from '@shared/json/values';
import { MASK } from '@shared/masking';
import type { Message } from '@shared/messages';
import { headerValue, type WireRecord } from '@shared/records';
import { META } from '@shared/protocol-versions';
import type { Flow } from '../../recording/flows/flow';
import { flowOf, flowsAt } from '../../recording/flows/flows';
import { parseRecordedFrame } from '../../recording/store/indexer';
import { type RecordSummary, summaries, summaryAt } from '../../recording/store/summaries';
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

interface SpanEnd {
  end?: number;
  failure?: string;
  outcome?: Attributes;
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
  for await (const batch of batchesOf(source)) yield batch.flatMap((summary) => maker.spansAt(summary));
}

class SpanMaker {
  readonly session: Span;
  private readonly seed: string;
  private readonly network: Attributes;
  /** By the `seq` of its request, each call that has joined the trace of a `traceparent`. */
  private readonly traces = new Map<number, string>();
  private protocolVersion?: string;
  private sessionId?: string;

  constructor(private readonly source: Source) {
    const { header, recording, until } = source;
    // The ids follow from the recording, so one that is sent twice does not make two traces.
    const [...first] = summaries(recording, { before: Math.min(until, 4) + 1 });
    this.seed = `${header.started} ${first.map(({ t }) => t).join()}`;
    this.network = networkOf(header.server.url);
    this.session = {
      traceId: this.id('trace', 32),
      spanId: this.id('session', 16),
      name: `session ${header.server.name}`,
      kind: 'internal',
      start: 0,
      end: summaryAt(recording, until)?.t ?? 0,
      attributes: { ...this.network, 'wirelens.source': header.source },
    };
  }

  spansAt(summary: RecordSummary): Span[] {
    const record = summary.kind === 'stderr' ? undefined : this.source.read(summary.seq);
    if (record?.type === 'http-response')
      this.sessionId = headerValue(record.headers, 'mcp-session-id') ?? this.sessionId;
    if (record?.type === 'connection' && record.event === 'opening')
      this.sessionId = this.protocolVersion = undefined;
    const flows = flowsAt(this.source.recording, summary.seq, this.source.until).values();
    return messagesOf(record)
      .filter(({ method }) => method)
      .map((message) =>
        this.spanOf(summary, message, message.kind === 'request' ? flows.next().value : undefined),
      );
  }

  private spanOf({ seq, t, from }: RecordSummary, message: Message, flow?: Flow): Span {
    const { method = '', id, value } = message;
    const meta = dig(value.params, '_meta');
    const remote = parseTraceparent(dig(meta, 'traceparent') ?? this.headerOf(seq, 'traceparent'));
    const parent = remote ?? this.callAround(seq) ?? this.session;
    const context = { traceId: parent.traceId, spanId: this.id(`${seq} ${message.path}`, 16) };
    if (remote) this.traces.set(seq, remote.traceId);
    const { end = t, failure, outcome } = flow ? this.endOf(flow) : {};
    if (method === 'initialize')
      this.protocolVersion = asString(dig(this.responseOf(flow), 'result', 'protocolVersion'));
    const name = asString(dig(value.params, 'name'));
    const tool = method === 'tools/call' ? name : undefined;
    const prompt = method === 'prompts/get' ? name : undefined;
    return {
      ...context,
      parentSpanId: parent.spanId,
      traceState: remote && asString(dig(meta, 'tracestate')),
      name: clip([method, tool ?? prompt].filter(Boolean).join(' '), 200),
      kind: from,
      start: t,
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
        'wirelens.seq': seq,
      },
    };
  }

  private callAround(seq: number): Context | undefined {
    const call = flowOf(this.source.recording, seq);
    if (!call || call.seq === seq) return undefined;
    const traceId = this.traces.get(call.seq) ?? this.session.traceId;
    return { traceId, spanId: this.id(`${call.seq} ${call.batchPosition ?? ''}`, 16) };
  }

  private endOf(flow: Flow): SpanEnd {
    const { outcome, durationMs, httpStatus = 0 } = flow;
    if (durationMs === undefined) return { end: this.session.end };
    const end = flow.t + durationMs;
    if (outcome === 'ok') return { end };
    if (outcome === 'tool-error') return { end, failure: '', outcome: { 'error.type': 'tool_error' } };
    if (outcome !== 'rpc-error') {
      const record = this.source.read(flow.endSeq ?? 0);
      const cause = asString(dig(record, 'cause')) ?? (outcome === 'lost' ? 'no_reply' : outcome);
      const failure = asString(dig(record, 'message')) ?? '';
      return { end, failure, outcome: { 'error.type': httpStatus >= 400 ? String(httpStatus) : cause } };
    }
    const error = dig(this.responseOf(flow), 'error');
    const code = asNumber(dig(error, 'code'))?.toString();
    return {
      end,
      failure: clip(asString(dig(error, 'message')) ?? '', 1000),
      // The conventions have called the code by both names.
      outcome: { 'error.type': code ?? '_OTHER', 'rpc.response.status_code': code, 'rpc.status_code': code },
    };
  }

  /** The flow says where it is, and the source, which may be redacted, gives the text. */
  private responseOf(flow?: Flow): unknown {
    const { seq = 0, path = [] } = flow?.responsePlace ?? {};
    const record = this.source.read(seq);
    const json = record?.type === 'frame' ? parseRecordedFrame(record).json : undefined;
    return json && tryParse(textAt(json, path) ?? '');
  }

  /** A frame's HTTP request is recorded right after it. */
  private headerOf(frame: number, name: string): string | undefined {
    const { recording, until } = this.source;
    const near = { after: frame, before: Math.min(until + 1, frame + 20) };
    for (const { seq } of summaries(recording, { kinds: ['httpRequest'], ...near })) {
      const request = this.source.read(seq);
      if (request?.type === 'http-request' && request.frame === frame)
        return headerValue(request.headers, name);
    }
    return undefined;
  }

  private id(what: string, digits: number): string {
    return createHash('sha256').update(`${this.seed} ${what}`).digest('hex').slice(0, digits);
  }
}
