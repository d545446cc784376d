// Finds records without reading them, for what is no flow: notifications, HTTP, stderr and connection events.
import type { ConnectionEntry, Side } from '@shared/records';
import { Flag, Kind, NONE } from './record-index';
import type { Recording } from './recording';

export type RecordKind = keyof typeof Kind;

export interface RecordSummary {
  seq: number;
  t: number;
  kind: RecordKind;
  from: Side;
  /** A response has its request's method and name. A connection record's name is its event. */
  method: string;
  name: string;
  /** The payload's bytes. */
  size: number;
  /** A response's error code, an exit code, or the HTTP status that a request or a frame got. 0 for none. */
  status: number;
}

export interface RecordQuery {
  kinds?: RecordKind[];
  /** Bounds on `seq`, themselves left out. `before` is by default the end of what is in view. */
  after?: number;
  before?: number;
  newestFirst?: boolean;
}

const KINDS = new Map(Object.entries(Kind).map(([name, code]) => [code as number, name as RecordKind]));

export function summaryAt(recording: Recording, seq: number): RecordSummary | undefined {
  const slot = recording.index.slotOf(seq);
  return slot === NONE ? undefined : summaryOf(recording, slot);
}

export function* summaries(recording: Recording, query: RecordQuery = {}): Generator<RecordSummary> {
  const { index } = recording;
  const wanted = query.kinds?.reduce((bits, kind) => bits | (1 << Kind[kind]), 0) ?? ~0;
  const first = index.countUpTo(query.after ?? 0);
  const last = (query.before === undefined ? recording.visible : index.countUpTo(query.before - 1)) - 1;
  const step = query.newestFirst ? -1 : 1;
  const inRange = (slot: number): boolean => slot >= first && slot <= last;
  // A loop over a million records is faster outside the generator.
  const seek = (from: number): number => {
    const { kind } = index;
    let slot = from;
    while (inRange(slot) && !((wanted >> (kind[slot] ?? 0)) & 1)) slot += step;
    return slot;
  };
  for (let slot = seek(step > 0 ? first : last); inRange(slot); slot = seek(slot + step))
    yield summaryOf(recording, slot);
}

/** The newest connection record in view that is one of these events. */
export function lastEvent(
  recording: Recording,
  ...events: ConnectionEntry['event'][]
): RecordSummary | undefined {
  const { index } = recording;
  const slot = recording
    .inView(index.events)
    .findLast((each) => events.some((event) => event === index.nameAt(each)));
  return slot === undefined ? undefined : summaryOf(recording, slot);
}

function summaryOf({ index }: Recording, slot: number): RecordSummary {
  return {
    seq: index.seqAt(slot),
    t: index.t[slot] ?? 0,
    kind: KINDS.get(index.kind[slot] ?? 0) ?? 'other',
    from: index.has(slot, Flag.fromServer) ? 'server' : 'client',
    method: index.methodAt(slot),
    name: index.nameAt(slot),
    size: index.size[slot] ?? 0,
    status: index.status[slot] ?? 0,
  };
}
