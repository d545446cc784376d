import type { Timeline } from '@shared/api/log';
import { countsAsError } from '../../recording/store/facts';
import type { Recording } from '../../recording/store/recording';

const MOST_BARS = 128;
const NARROWEST_MS = 10;

/** Counts records and errors over time. When the bars run out, each pair becomes one. */
export class TimelineCounter {
  private timeline: Timeline = { bucketMs: NARROWEST_MS, records: [], errors: [] };
  private counted = 0;

  constructor(private readonly recording: Recording) {}

  read(): Timeline {
    const { index, visible } = this.recording;
    if (visible < this.counted) {
      this.timeline = { bucketMs: NARROWEST_MS, records: [], errors: [] };
      this.counted = 0;
    }
    for (let slot = this.counted; slot < visible; slot++) {
      const t = Math.min(Math.max(index.t[slot] ?? 0, 0), Number.MAX_SAFE_INTEGER);
      while (t >= this.timeline.bucketMs * MOST_BARS) this.widen();
      const { bucketMs, records, errors } = this.timeline;
      const bar = Math.floor(t / bucketMs);
      while (records.length <= bar) errors[records.push(0) - 1] = 0;
      records[bar] = (records[bar] ?? 0) + 1;
      // A request shares its response's error, which counts once, when it came.
      if (countsAsError(index, slot)) errors[bar] = (errors[bar] ?? 0) + 1;
    }
    this.counted = visible;
    return this.timeline;
  }

  private widen(): void {
    const { bucketMs, records, errors } = this.timeline;
    this.timeline = { bucketMs: bucketMs * 2, records: inPairs(records), errors: inPairs(errors) };
  }
}

function inPairs(counts: number[]): number[] {
  return counts.flatMap((count, bar) => (bar % 2 === 0 ? count + (counts[bar + 1] ?? 0) : []));
}
