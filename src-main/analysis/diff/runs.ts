import type { RunView } from '@shared/api/compare';
import type { Recording } from '../../recording/store/recording';
import { type RecordSummary, summaries } from '../../recording/store/summaries';

/** The records from one start of the server up to the next. */
export interface Run extends RunView {
  /** As `Step.restarts` counts. */
  restarts: number;
  firstSeq: number;
  /** Undefined for the last. */
  lastSeq?: number;
}

function eventsOf(recording: Recording, event: string): RecordSummary[] {
  return [...summaries(recording, { kinds: ['connection'], before: Infinity })].filter(
    ({ name }) => name === event,
  );
}

export const startsOf = (recording: Recording): RecordSummary[] => eventsOf(recording, 'opening');

/** A start that failed is no run. A recording that marks no starts is one. */
export function runsOf(recording: Recording): Run[] {
  const [starts, readies] = [startsOf(recording), eventsOf(recording, 'ready')];
  const runs: Run[] = [];
  (starts.length > 0 ? starts : [{ seq: 0, t: 0 }]).forEach((start, restarts) => {
    const next = starts[restarts + 1]?.seq;
    if (readies.length > 0 && !readies.some(({ seq }) => seq > start.seq && seq < (next ?? Infinity))) return;
    const started = new Date(Date.parse(recording.header.started) + start.t).toISOString();
    runs.push({ number: runs.length + 1, started, restarts, firstSeq: start.seq, lastSeq: next && next - 1 });
  });
  return runs;
}
