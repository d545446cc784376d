import type { RunView } from '@shared/api/compare';
import type { Recording } from '../../recording/store/recording';

/** The records from one start of the server up to the next. */
export interface Run extends RunView {
  /** As `CallRef.run` counts. */
  restarts: number;
  firstSeq: number;
  /** Undefined for the last. */
  lastSeq?: number;
}

/** A start that failed is no run. A recording that marks no starts is one. */
export function runsOf({ index, header }: Recording): Run[] {
  const openings = index.events.filter((slot) => index.nameAt(slot) === 'opening');
  const starts = openings.length > 0 ? openings : [0];
  const marksReady = index.events.some((slot) => index.nameAt(slot) === 'ready');
  const runs: Run[] = [];
  starts.forEach((start, restarts) => {
    const next = starts[restarts + 1];
    const isReady = (slot: number): boolean =>
      slot > start && slot < (next ?? Infinity) && index.nameAt(slot) === 'ready';
    if (marksReady && !index.events.some(isReady)) return;
    runs.push({
      number: runs.length + 1,
      started: new Date(Date.parse(header.started) + (index.t[start] ?? 0)).toISOString(),
      restarts,
      firstSeq: index.seqAt(start),
      lastSeq: next === undefined ? undefined : index.seqAt(next) - 1,
    });
  });
  return runs;
}
