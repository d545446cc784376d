// Makes a record's row. A large record is never read whole for this.
import type { LogRow } from '@shared/api/log';
import { clip, plural } from '@shared/format';
import { textAt } from '@shared/json/text';
import { dig, tryParse } from '@shared/json/values';
import { LIMITS } from '@shared/limits';
import { type FrameProblem, needsInput, type ParsedFrame } from '@shared/messages';
import { isInterrupted, type Outcome } from '@shared/outcome';
import type { FrameEntry, WireRecord } from '@shared/records';
import { visible } from '@shared/visible';
import { flowInSlot } from '../../recording/flows/flows';
import { durationOf, isDiscovery, isFrame, isOvertaken, partnerInView } from '../../recording/store/facts';
import { parseRecordedFrame } from '../../recording/store/indexer';
import { textOf } from '../../recording/store/payload';
import { Flag, Kind, NONE } from '../../recording/store/record-index';
import type { Recording } from '../../recording/store/recording';
import { type Description, describeRecord } from './describe';
import { describeAppEvent, describeAppMessage } from './describe-app';
import { gistOfResponse, gistOfParams } from './gist';

const MOST_BYTES_READ = 128 * 1024;
const LONGEST_SUMMARY = 300;
/** A stored line's start, up to a whole character of its payload. */
const PAYLOAD_START = /^.*?"(?:text|base64)": ?"(?:[^"\\]|\\u[\da-f]{4}|\\[^u]){0,1200}/;

const PROBLEM_TITLES: Record<FrameProblem, string> = {
  blank: 'blank line',
  'not-json': 'not JSON',
  'not-jsonrpc': 'not JSON-RPC',
  'text-before': 'stray text',
  'too-deep': 'nested too deeply',
  oversize: 'too large',
};

type Status = Pick<LogRow, 'status' | 'statusTone'>;

const STATUSES: Record<Exclude<Outcome, 'rpc-error'>, Status> = {
  pending: { status: 'pending' },
  ok: { status: 'ok', statusTone: 'ok' },
  'tool-error': { status: 'error', statusTone: 'error' },
  cancelled: { status: 'cancelled' },
  timeout: { status: 'timeout', statusTone: 'warning' },
  lost: { status: 'no response', statusTone: 'warning' },
};

/** `second` is the response that shares the row. */
export function rowAt(recording: Recording, slot: number, second = NONE): LogRow {
  const { index } = recording;
  const described = describe(recording, slot, second);
  const either = (flag: number): boolean => index.has(slot, flag) || index.has(second, flag);
  const { notes } = recording.annotations;
  const note = notes.get(index.seqAt(slot)) ?? notes.get(index.seqAt(second));
  const summary = visible(clip(described.summary, LONGEST_SUMMARY));
  const name = isFrame(index, slot) ? visible(index.nameAt(slot)) : '';
  return {
    ...described,
    note: note && visible(clip(note, LONGEST_SUMMARY)),
    seq: index.seqAt(slot),
    response: second === NONE ? undefined : index.seqAt(second),
    t: index.t[slot] ?? 0,
    title: visible(clip(described.title, 100)),
    summary,
    name: name && summary.startsWith(name) ? name : undefined,
    status: described.status && visible(clip(described.status, 40)),
    statusTone:
      described.statusTone === 'ok' || !lostToOtherEra(recording, slot) ? described.statusTone : undefined,
    duration: durationOf(recording, slot),
    size: (index.size[slot] ?? 0) + (index.size[second] ?? 0) || undefined,
    intercepted: (isFrame(index, slot) && either(Flag.intercepted)) || undefined,
    finding: either(Flag.findingError)
      ? 'error'
      : either(Flag.findingWarning)
        ? 'warning'
        : either(Flag.findingInfo)
          ? 'info'
          : undefined,
  };
}

/** A `server/discover` that `initialize` followed, or an `initialize` that its late result made needless. */
function lostToOtherEra(recording: Recording, slot: number): boolean {
  const { index } = recording;
  return isDiscovery(index, slot)
    ? (recording.requests('initialize').at(-1) ?? NONE) > slot
    : isOvertaken(index, slot);
}

function describe(recording: Recording, slot: number, second: number): Description {
  const record = glanceAt(recording, slot);
  if (!record) return { source: 'note', title: 'record', summary: 'too large to summarize' };
  if (record.type === 'frame') return describeFrame(recording, slot, record, second);
  if (record.type === 'app-event') return describeAppEvent(recording, slot, record);
  if (record.type === 'app-message') {
    const response = glanceAt(recording, second);
    return describeAppMessage(recording, slot, record, response?.type === 'app-message' ? response.text : '');
  }
  const own = describeRecord(record);
  const folded = record.type === 'stderr' && recording.index.children.get(slot);
  if (folded)
    return {
      ...own,
      summary: `${plural(folded.length + 1, 'line')} caused by server/discover: ${own.summary}`,
    };
  const response = glanceAt(recording, second);
  if (response?.type !== 'http-response') return own;
  const { status, statusTone, summary } = describeRecord(response);
  return { ...own, status, statusTone, summary: statusTone ? `${own.summary} → ${summary}` : own.summary };
}

/** The record, with only the start of its payload if it is large. */
function glanceAt(recording: Recording, slot: number): WireRecord | undefined {
  if (isWhole(recording, slot)) return recording.recordAt(slot);
  const start = PAYLOAD_START.exec(recording.lineAt(slot, 8192).toString('utf8'))?.[0];
  const record = start && tryParse(`${start}"}`);
  return typeof dig(record, 'type') === 'string' ? (record as WireRecord) : undefined;
}

function isWhole(recording: Recording, slot: number): boolean {
  return (recording.index.length[slot] ?? 0) <= MOST_BYTES_READ;
}

function describeFrame(recording: Recording, slot: number, frame: FrameEntry, second: number): Description {
  const { index } = recording;
  const kind = index.kind[slot];
  const source = index.has(slot, Flag.fromServer) ? 'server' : 'client';
  const parsed = isWhole(recording, slot) ? parseRecordedFrame(frame) : undefined;
  if (kind === Kind.invalid) {
    const oversize = (index.size[slot] ?? 0) > LIMITS.frameBytes;
    const problem = parsed?.problem ?? (oversize ? 'oversize' : 'not-jsonrpc');
    const title =
      frame.base64 !== undefined && problem === 'not-json' ? 'not UTF-8' : PROBLEM_TITLES[problem];
    return { source, title, summary: textOf(frame), problem: problem === 'blank' ? 'warning' : 'error' };
  }

  const orphan = kind === Kind.response && index.partnerOf(slot) === NONE;
  const gist = kind === Kind.response ? '' : gistOfParams(firstMessage(parsed)) || index.nameAt(slot);
  const said = gistOfOutcome(recording, slot, second);
  const name = index.nameAt(slot);
  const words = [
    parsed?.problem && `${PROBLEM_TITLES[parsed.problem]}${parsed.prefix ? `: ${parsed.prefix}` : ''} ·`,
    index.has(slot, Flag.batch) &&
      `(batch${parsed ? ` of ${plural(parsed.messages.length, 'message')}` : ''})`,
    orphan && `with id ${index.idAt(slot) || 'missing'} matches no request`,
    kind === Kind.response ? name : index.has(slot, Flag.app) ? fromView(gist, name) : gist,
    said !== gist && said && `→ ${said}`,
  ];
  return {
    source,
    title: index.methodAt(slot) || 'response',
    summary: words.filter(Boolean).join(' '),
    problem: index.has(slot, Flag.invalid) ? 'warning' : undefined,
    ...statusOf(recording, slot),
  };
}

/** The mark stands before the arguments, which may run out of the row. */
function fromView(gist: string, name: string): string {
  const lead = gist.startsWith(name) ? name : '';
  return `${lead} (from the view) ${gist.slice(lead.length).trim()}`.trim();
}

function firstMessage(parsed?: ParsedFrame): string {
  const path = parsed?.messages[0]?.path ?? [];
  return (path.length === 0 ? parsed?.json : textAt(parsed?.json ?? '', path)) ?? '';
}

function responseText(recording: Recording, slot: number): string {
  return isWhole(recording, slot) ? firstMessage(recording.arrivalAt(slot)?.parsed) : '';
}

/** What the row's response says. A call's first response does not speak for a task, nor a late one for a timeout. */
function gistOfOutcome(recording: Recording, slot: number, second: number): string {
  const { index } = recording;
  if (second === NONE)
    return index.kind[slot] === Kind.response ? gistOfResponse(responseText(recording, slot)) : '';
  if (isLate(recording, second)) return 'late response';
  const end = index.endOf(slot);
  const afterTask = end < recording.visible && index.methodAt(end).startsWith('tasks/');
  return gistOfResponse(responseText(recording, afterTask ? end : second));
}

function isLate({ index }: Recording, response: number): boolean {
  const request = index.partnerOf(response);
  return isInterrupted(index.outcomeAt(request)) && index.endOf(request) < response;
}

/** A request's row has the outcome of its whole flow, and a response's row what that frame says. */
function statusOf(recording: Recording, slot: number): Status {
  const { index } = recording;
  if (index.kind[slot] === Kind.response)
    return isLate(recording, slot)
      ? { status: 'late', statusTone: 'warning' }
      : statusOfResponse(recording, slot);
  const flow = flowInSlot(recording, slot);
  const response = partnerInView(recording, slot);
  const httpStatus = index.status[slot] ?? 0;
  if (response === NONE && httpStatus >= 400) return { status: String(httpStatus), statusTone: 'error' };
  if (!flow) return {};
  const { outcome } = flow;
  if (isInterrupted(outcome) && flow.method === 'subscriptions/listen') return {};
  if (outcome === 'cancelled' && flow.interruption?.cause === 'intercepted') return { status: 'not sent' };
  if (outcome === 'rpc-error') return statusOfError(index.status[index.endOf(slot)]);
  // While a call goes on, and for a round in the middle of one, the row says what it led to.
  const leadsOn = index.has(response, Flag.interim) && (outcome === 'pending' || flow.parent);
  return leadsOn && !isInterrupted(outcome) ? statusOfResponse(recording, response) : STATUSES[outcome];
}

function statusOfError(code?: number): Status {
  return { status: String(code || 'error'), statusTone: 'error' };
}

function statusOfResponse(recording: Recording, slot: number): Status {
  const { index } = recording;
  if (index.has(slot, Flag.error)) return statusOfError(index.status[slot]);
  if (!index.has(slot, Flag.interim)) return STATUSES.ok;
  const asksForInput = needsInput(dig(tryParse(responseText(recording, slot)), 'result'));
  return { status: asksForInput ? 'input' : 'task' };
}
