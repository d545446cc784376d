import { stripVTControlCharacters } from 'node:util';
import type { HandshakeStep, HandshakeView } from '@shared/api/handshake';
import { quoteCommandLine } from '@shared/command-line';
import { clip } from '@shared/format';
import { asArray, asObject, asString, dig } from '@shared/json/values';
import { stepLabel } from '@shared/authorization-steps';
import {
  type ConnectionEntry,
  type FrameEntry,
  headerValue,
  type OAuthEntry,
  type WireRecord,
} from '@shared/records';
import { isHandshakeMethod, META } from '@shared/protocol-versions';
import { parseRecordedFrame } from '../../recording/store/indexer';
import { textOf } from '../../recording/store/payload';
import { lastEvent, summaries } from '../../recording/store/summaries';
import type { Recording } from '../../recording/store/recording';

const MAX_STEPS = 200;
const MAX_READS = 2000;
const MAX_TEXT = 300;

type Step = Omit<HandshakeStep, 'seq' | 't'>;

const shortJson = (value: unknown): string =>
  asString(value) ?? (typeof value === 'number' ? String(value) : '');

/** The protocol versions that a request offers or a response names. */
function versionsIn(body: unknown): string {
  const one = dig(body, 'protocolVersion') ?? dig(body, '_meta', META.protocolVersion);
  return (one ? [one] : asArray(dig(body, 'supportedVersions'))).map(shortJson).join(', ');
}

/** Turns the records of one initialization, fed in order, into the steps of its diagram. */
export class HandshakeBuilder {
  readonly view: HandshakeView = { steps: [], cut: false };
  /** Later records are not part of the initialization. */
  done = false;

  private start?: number;
  private readonly requests = new Map<string, { method: string; t: number }>();
  private readonly httpStarts = new Map<number, number>();
  /** HTTP responses that are steps of their own until a frame turns out to have come in them. */
  private readonly responses = new Map<number, HandshakeStep>();

  add(record: WireRecord): void {
    this.start ??= record.t;
    const step = this.stepFor(record);
    if (!step) return;
    if (this.view.steps.length === MAX_STEPS) {
      this.view.cut = this.done = true;
      return;
    }
    const { label, detail } = step;
    const placed = {
      ...step,
      seq: record.seq,
      t: record.t - this.start,
      label: clip(label, MAX_TEXT),
      detail: detail && clip(detail, MAX_TEXT),
    };
    this.view.steps.push(placed);
    if (record.type === 'http-response') this.responses.set(record.http, placed);
  }

  private stepFor(record: WireRecord): Step | undefined {
    switch (record.type) {
      case 'frame':
        return this.frameStep(record);
      case 'connection':
        return this.connectionStep(record);
      case 'process-start':
        this.view.process = record;
        return {
          from: 'client',
          label: 'start process',
          detail: quoteCommandLine([record.command, ...record.args]),
        };
      case 'process-exit': {
        const detail = record.signal ? `signal ${record.signal}` : `code ${record.code}`;
        return {
          from: 'server',
          label: 'process exited',
          detail,
          tone: record.requested ? undefined : 'error',
        };
      }
      case 'stderr':
        // One step stands for a run of lines; the log has them all.
        return this.view.steps.at(-1)?.label === 'stderr'
          ? undefined
          : { from: 'server', label: 'stderr', detail: stripVTControlCharacters(textOf(record)) };
      case 'oauth':
        return this.loginStep(record);
      case 'http-request': {
        if (record.oauth) return undefined;
        this.httpStarts.set(record.seq, record.t);
        if (record.frame !== undefined) this.view.url = record.url;
        const carried = this.view.steps.find(({ seq, via }) => seq === record.frame && !via);
        if (!carried) return { from: 'client', label: record.method, detail: record.url };
        carried.via = record.method;
        return undefined;
      }
      case 'http-response': {
        if (!this.httpStarts.has(record.http)) return undefined;
        const { status, statusText = '', headers } = record;
        this.view.sessionId = headerValue(headers, 'mcp-session-id') ?? this.view.sessionId;
        return {
          from: 'server',
          label: `${status} ${statusText}`.trim(),
          detail: headerValue(headers, 'location') ?? headerValue(headers, 'content-type'),
          took: record.t - (this.httpStarts.get(record.http) ?? record.t),
          tone: status >= 400 ? 'warning' : undefined,
        };
      }
      case 'sse':
        return record.event === 'endpoint'
          ? { from: 'server', label: 'endpoint event', detail: textOf(record) }
          : undefined;
      case 'http-end':
        return record.by === 'error'
          ? { label: record.message ?? 'The HTTP exchange broke off.', tone: 'error' }
          : undefined;
      default:
        return undefined;
    }
  }

  /** The steps and their requests have a page of their own. */
  private loginStep({ step, outcome, message, token }: OAuthEntry): Step | undefined {
    if (outcome === 'failed') return { label: `${stepLabel(step)}: ${message}`, tone: 'error' };
    return token && { label: `Authorization: ${message}` };
  }

  private connectionStep(record: ConnectionEntry): Step | undefined {
    const label = record.message;
    if (record.event === 'opening') return undefined;
    if (record.event === 'fallback' && record.reset) this.requests.clear();
    // What Wirelens does next opens with the reason, which need not stand there twice.
    const last = this.view.steps.at(-1);
    if (last && !last.from && !last.tone && label?.startsWith(last.label)) this.view.steps.pop();
    this.done ||= record.event === 'failed' || record.event === 'closed' || record.event === 'ready';
    if (record.event === 'ready') return { label, tone: 'ok' };
    return {
      label,
      tone: record.event === 'failed' ? 'error' : record.event === 'fallback' ? 'warning' : undefined,
    };
  }

  private frameStep(record: WireRecord<FrameEntry>): Step | undefined {
    const { from } = record;
    const base = { from, frame: true, via: this.takeResponse(record.http) };
    const [first] = parseRecordedFrame(record).messages;
    if (!first) return { ...base, label: 'not JSON-RPC', detail: textOf(record), tone: 'error' };

    const { value: message, method, kind } = first;
    // A server that responds to 1 with "1" has still responded.
    const id = shortJson(message.id);
    // Not every recording marks the end of its initialization.
    this.done = from === 'client' && kind === 'request' && !isHandshakeMethod(method);
    if (this.done) return undefined;
    if (method !== undefined) {
      if (kind === 'request') this.requests.set(`${from} ${id}`, { method, t: record.t });
      return { ...base, label: method, detail: versionsIn(message.params) };
    }
    const request = this.requests.get(`${from === 'client' ? 'server' : 'client'} ${id}`);
    const took = request && record.t - request.t;
    if ('result' in message)
      return {
        ...base,
        took,
        label: `${request?.method ?? 'unasked'} result`,
        detail: versionsIn(message.result),
      };
    const error = asObject(message.error);
    // A refused probe is how an older server is recognised, so it is no failure.
    const tone = request?.method === 'initialize' ? 'error' : 'warning';
    return { ...base, took, tone, label: `error ${shortJson(error.code)}`, detail: asString(error.message) };
  }

  private takeResponse(http: number | undefined): string | undefined {
    const response = http === undefined ? undefined : this.responses.get(http);
    if (!response) return undefined;
    this.view.steps = this.view.steps.filter((step) => step !== response);
    return response.label;
  }
}

export function handshakeOf(recording: Recording): HandshakeView {
  const start = lastEvent(recording, 'opening')?.seq ?? 1;
  const builder = new HandshakeBuilder();
  let reads = 0;
  let previous: string | undefined;
  for (const { seq, kind } of summaries(recording, { after: start - 1 })) {
    if (builder.done) break;
    if (kind === 'stderr' && previous === 'stderr') continue;
    previous = kind;
    if (++reads > MAX_READS) return { ...builder.view, cut: true };
    const record = recording.read(seq);
    if (record) builder.add(record);
  }
  return builder.view;
}
