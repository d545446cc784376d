// What the detail pane shows of a record.
import type { DetailPart, LogDetail, RecordText } from '@shared/api/log';
import { clip, formatBytes, formatCount } from '@shared/format';
import { indent } from '@shared/json/text';
import { FRAME_LIMIT_TEXT, LIMITS } from '@shared/limits';
import { type FrameProblem, parseFrame } from '@shared/messages';
import type { Payload, WireRecord } from '@shared/records';
import { visible } from '@shared/visible';
import type { Flow } from '../../recording/flows/flow';
import { flowInSlot, flowOf } from '../../recording/flows/flows';
import { frameSentIn, isFrame, isHttp, partnerInView } from '../../recording/store/facts';
import { bytesOf, textOf } from '../../recording/store/payload';
import { Flag, Kind, NONE, type RecordIndex } from '../../recording/store/record-index';
import type { Recording } from '../../recording/store/recording';
import { PAGE_SIZE } from './bytes-page';
import { rowAt } from './row';
import { hitsIn, searchedText } from './search/hits';
import { transportSections } from './transport-view';

const LONGEST_TEXT = 500_000;

const LABELS: Record<number, string> = {
  [Kind.request]: 'Request',
  [Kind.httpRequest]: 'Request',
  [Kind.response]: 'Response',
  [Kind.httpResponse]: 'Response',
  [Kind.notification]: 'Notification',
  [Kind.appRequest]: 'Request',
  [Kind.appResponse]: 'Response',
  [Kind.appNotification]: 'Notification',
  [Kind.invalid]: 'Output',
  [Kind.stderr]: 'Output',
  [Kind.httpBody]: 'Output',
};

const PROBLEMS: Record<FrameProblem, string> = {
  blank: 'This line is blank. Only JSON-RPC messages belong on the protocol channel.',
  'not-json': 'This is not JSON. Only JSON-RPC messages belong on the protocol channel.',
  'not-jsonrpc': 'This is JSON, but not a JSON-RPC message.',
  'text-before': 'Other text stands in front of this message, on the same line.',
  'too-deep': `This JSON is nested more than ${formatCount(LIMITS.jsonDepth)} levels deep, so it is shown as text.`,
  oversize: `This frame is past the limit of ${FRAME_LIMIT_TEXT}. Only its start was kept.`,
};

export function logDetail(recording: Recording, seq: number, filter?: string): LogDetail | undefined {
  const { index } = recording;
  const slot = index.slotOf(seq);
  if (slot === NONE || slot >= recording.visible) return undefined;
  const slots = [slot, partnerInView(recording, slot)]
    .filter((each) => each !== NONE)
    .toSorted((a, b) => a - b);
  const partAt = (each: number): DetailPart => ({
    seq: index.seqAt(each),
    label: LABELS[index.kind[each] ?? 0] ?? 'Record',
    hasBytes: isFrame(index, each) || (index.size[each] ?? 0) > 0,
    fromClient: isFrame(index, each) && !index.has(each, Flag.fromServer),
    method: isFrame(index, each) ? index.methodAt(each) : '',
    name: isFrame(index, each) ? index.nameAt(each) : '',
  });
  const pattern = searchedText(filter);
  const sent = index.seqAt(sentFrame(index, slots)) || undefined;
  const call = sent === undefined ? undefined : flowOf(recording, sent);
  return {
    seq,
    title: rowAt(recording, slot).title,
    parts: slots.map(partAt),
    hit:
      pattern &&
      [...new Set([slot, ...slots])]
        .map((each) => index.seqAt(each))
        .find((each) => exactBytes(recording, each).toString().search(pattern) >= 0),
    request: call?.from === 'client' ? { seq: call.seq, method: call.method, name: call.name } : undefined,
    sent,
    interceptions: call?.interceptionCount || undefined,
    noResponse: slots.length === 1 ? whyNoResponse(flowInSlot(recording, slot)) : undefined,
    transport: transportSections(recording, slots),
  };
}

function sentFrame(index: RecordIndex, slots: number[]): number {
  const [first = NONE] = slots;
  const origin = isHttp(index, first) ? frameSentIn(index, first) : index.parentOf(first);
  // An input request is repeated by repeating its call. The response alone would go nowhere.
  const candidates = index.has(first, Flag.fromServer) ? [origin, ...slots] : [...slots, origin];
  return candidates.find((slot) => isFrame(index, slot) && !index.has(slot, Flag.fromServer)) ?? NONE;
}

function whyNoResponse(flow?: Flow): string | undefined {
  return flow && visible(flow.interruption?.message ?? 'None has come so far.');
}

export function recordText(recording: Recording, seq: number, filter?: string): RecordText {
  const shown = shownText(recording, seq);
  const pattern = searchedText(filter);
  const hits = hitsIn(shown.text, pattern);
  if (pattern && shown.clipped && hits.length === 0) {
    const whole = exactBytes(recording, seq).toString();
    const at = whole.search(pattern);
    const page = Math.floor(Buffer.byteLength(whole.slice(0, Math.max(at, 0))) / PAGE_SIZE) + 1;
    const quote = visible(whole.slice(Math.max(0, at - 40), at + 120));
    if (at >= 0) shown.notes.push({ tone: 'info', title: `The match is on page ${page} of Bytes.`, quote });
  }
  return { ...shown, hits };
}

function shownText(recording: Recording, seq: number): Omit<RecordText, 'hits'> {
  const slot = recording.index.slotOf(seq);
  const { record, parsed } = recording.arrivalAt(slot) ?? missing(seq);
  if (record.type !== 'frame' && !recording.index.size[slot])
    return asJson(recording.lineAt(slot).toString('utf8'), []);
  if (record.type === 'app-message' && !recording.index.has(slot, Flag.invalid))
    return asJson(record.text, []);
  const payload = record as Payload;
  const notes: RecordText['notes'] = [];
  if (parsed?.problem) {
    const quote = parsed.prefix && visible(clip(parsed.prefix, 2000));
    notes.push({
      tone: parsed.messages.length > 0 ? 'warning' : 'error',
      title: PROBLEMS[parsed.problem],
      quote,
    });
  }
  if (payload.fullSize !== undefined)
    notes.push({ tone: 'info', title: `It was ${formatBytes(payload.fullSize)} in all.` });
  if (payload.base64 !== undefined)
    notes.push({
      tone: 'warning',
      title: 'Some bytes are not UTF-8 and show as \ufffd. Bytes has them exactly.',
    });
  if (parsed?.json !== undefined && parsed.problem !== 'too-deep') return asJson(parsed.json, notes);
  const text = textOf(payload);
  if (record.type === 'intercept' && parseFrame(text).problem === undefined) return asJson(text, notes);
  return {
    text: visible(text.slice(0, LONGEST_TEXT), '\n\t'),
    language: 'plaintext',
    notes,
    clipped: text.length > LONGEST_TEXT,
  };
}

function asJson(json: string, notes: RecordText['notes']): Omit<RecordText, 'hits'> {
  const text = indent(json, LONGEST_TEXT);
  return { text: text.slice(0, LONGEST_TEXT), language: 'json', notes, clipped: text.length >= LONGEST_TEXT };
}

/** A record's payload, or its stored line if it has none. */
export function exactBytes(recording: Recording, seq: number): Buffer {
  const record: WireRecord = recording.read(seq) ?? missing(seq);
  return record.type === 'frame' || recording.index.size[recording.index.slotOf(seq)]
    ? bytesOf(record as Payload)
    : recording.lineAt(recording.index.slotOf(seq));
}

function missing(seq: number): never {
  throw new Error(`The recording has no record #${seq}.`);
}
