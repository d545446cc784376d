// How a record travelled: its timing, and the HTTP exchanges that carried it.
import type { TransportSection } from '@shared/api/log';
import { clip, formatDuration, plural } from '@shared/format';
import type { FrameEntry } from '@shared/records';
import { TRANSPORT_LABELS } from '@shared/transport-kind';
import { visible } from '@shared/visible';
import { durationOf, isAppMessage, isFrame, isHttp } from '../../recording/store/facts';
import { Flag, Kind, NONE } from '../../recording/store/record-index';
import type { Recording } from '../../recording/store/recording';

type Field = [name: string, value: string | undefined];

/** A frame's HTTP requests follow it closely, even after redirects and authorization. */
const LOOK_AHEAD = 5000;
/** The pane asks again with every change, so a larger frame is not read for its SSE fields. */
const MOST_BYTES_READ = 1024 * 1024;

/** `slots` is one record, or a request and its response. */
export function transportSections(recording: Recording, slots: number[]): TransportSection[] {
  const exchanges = new Set(slots.flatMap((slot) => exchangesOf(recording, slot)));
  return [
    timing(recording, slots),
    ...[...exchanges].flatMap((request) => httpSections(recording, request)),
    ...slots.map((slot) => framing(recording, slot)),
  ].filter(({ fields }) => fields.length > 0);
}

function section(title: string, fields: Field[]): TransportSection {
  const shown = (text: string): string => visible(clip(String(text), 4000));
  return {
    title,
    fields: fields.flatMap(([name, value]) => (value === undefined ? [] : [[shown(name), shown(value)]])),
  };
}

function timing(recording: Recording, [first = NONE, second = NONE]: number[]): TransportSection {
  const { index, header } = recording;
  const moment = (slot: number): string | undefined => {
    const t = index.t[slot];
    if (t === undefined) return undefined;
    const clock = new Date(Date.parse(header.started) + t).toJSON() as string | null;
    return clock?.replace('T', ' ').replace('Z', ' UTC');
  };
  const size = (slot: number): string | undefined =>
    index.size[slot] ? plural(index.size[slot], 'byte') : undefined;
  const duration = durationOf(recording, first);
  const route = index.has(first, Flag.fromServer) ? 'server to client' : 'client to server';
  return section('Overview', [
    ['Transport', isAppMessage(index, first) ? 'postMessage' : transportAt(recording, first)],
    ['Route', isFrame(index, first) ? route : undefined],
    ['Id', index.idAt(first) || undefined],
    ['At', moment(first)],
    ['Response at', moment(second)],
    ['Took', duration === undefined ? undefined : formatDuration(duration)],
    ['Size', size(first)],
    ['Response size', size(second)],
  ]);
}

/** Initialization may have fallen back to another transport than the header names. */
function transportAt(recording: Recording, slot: number): string {
  for (const event of recording.index.events.filter((each) => each <= slot).toReversed()) {
    const record = recording.recordAt(event);
    if (record?.type === 'connection' && 'transport' in record && record.transport)
      return TRANSPORT_LABELS[record.transport];
  }
  return TRANSPORT_LABELS[recording.header.server.transport];
}

/** The `http-request` records that a record was sent in, or came in response to. */
function exchangesOf(recording: Recording, slot: number): number[] {
  const { index, visible: inView } = recording;
  if (isHttp(index, slot)) return [index.kind[slot] === Kind.httpRequest ? slot : index.parentOf(slot)];
  if (index.has(slot, Flag.fromServer)) {
    const carrier = smallFrame(recording, slot)?.http;
    return carrier === undefined ? [] : [index.slotOf(carrier)];
  }
  const requests: number[] = [];
  for (let later = slot + 1; later < Math.min(inView, slot + LOOK_AHEAD); later++)
    if (index.kind[later] === Kind.httpRequest && index.parentOf(later) === slot) requests.push(later);
  return requests;
}

function httpSections(recording: Recording, slot: number): TransportSection[] {
  const request = recording.recordAt(slot);
  if (request?.type !== 'http-request') return [];
  const sent = section('HTTP request', [
    [request.method, request.url],
    ['Through proxy', request.proxy],
    ...request.headers,
  ]);
  const response = recording.recordAt(recording.responseSlot(slot));
  if (response?.type !== 'http-response') return [sent];
  const received = section('HTTP response', [
    ['Status', `${response.status} ${response.statusText ?? ''}`.trim()],
    ['Headers after', formatDuration(response.t - request.t)],
    ...response.headers,
  ]);
  return [sent, received];
}

function framing(recording: Recording, slot: number): TransportSection {
  const frame = smallFrame(recording, slot);
  if (frame?.sse)
    return section('SSE event', [
      ['event', frame.sse.event ?? 'message (by default)'],
      ['id', frame.sse.id],
    ]);
  return section('Framing', [['Line end', frame?.unterminated && 'none: the stream ended first']]);
}

function smallFrame(recording: Recording, slot: number): FrameEntry | undefined {
  const record = (recording.index.length[slot] ?? 0) > MOST_BYTES_READ ? undefined : recording.recordAt(slot);
  return record?.type === 'frame' ? record : undefined;
}
