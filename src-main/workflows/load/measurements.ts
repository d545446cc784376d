// What the calls of a load test came to.
import { clip } from '@shared/format';
import type { CallPlace, LoadError, LoadReport, LoadSample } from '@shared/load';
import type { Outcome } from '@shared/outcome';
import { percentile } from '@shared/percentile';

const SLOWEST_KEPT = 5;
const MOST_CAUSES = 20;
/** Ids and numbers, in which the messages of one cause differ. */
const VARYING = /[\da-f-]{8,}|\d+/gi;

const rounded = (value: number): number => Math.round(value * 100) / 100;

export class Measurements {
  calls = 0;
  errorCount = 0;
  private readonly times: number[] = [];
  private readonly errors = new Map<string, LoadError>();
  private slowest: LoadReport['slowest'] = [];
  private sampled = { times: 0, calls: 0, errors: 0, ms: 0 };

  /** Without a `place`, the call was never sent. */
  addTime(ms: number, place?: CallPlace): void {
    this.times.push(ms);
    if (!place || ms <= (this.slowest[SLOWEST_KEPT - 1]?.ms ?? -1)) return;
    const all = [...this.slowest, { ...place, ms: rounded(ms) }];
    this.slowest = all.toSorted((a, b) => b.ms - a.ms).slice(0, SLOWEST_KEPT);
  }

  addError(kind: Outcome, text: string, place: CallPlace, code?: number): void {
    this.errorCount++;
    let message = clip(text.trim().split('\n', 1)[0] ?? '', 200);
    let cause = `${kind} ${code} ${message.replace(VARYING, '')}`;
    if (!this.errors.has(cause) && this.errors.size >= MOST_CAUSES) [cause, message] = [kind, 'Other causes'];
    const group = this.errors.get(cause) ?? { kind, message, count: 0, ...place };
    group.count++;
    this.errors.set(cause, group);
  }

  /** Of the time since the last sample. */
  sample(ms: number): LoadSample {
    const last = this.sampled;
    const times = Float64Array.from(this.times.slice(last.times)).toSorted();
    const perSecond = (count: number): number => (count * 1000) / (ms - last.ms);
    this.sampled = { times: this.times.length, calls: this.calls, errors: this.errorCount, ms };
    return {
      seconds: ms / 1000,
      callsPerSecond: perSecond(this.calls - last.calls),
      errorsPerSecond: perSecond(this.errorCount - last.errors),
      p50: times.length > 0 ? percentile(times, 0.5) : null,
      p99: times.length > 0 ? percentile(times, 0.99) : null,
    };
  }

  summary(durationMs: number): Omit<LoadReport, 'tool' | 'unfinished' | 'notSent' | 'limitedByWirelens'> {
    const { calls, errorCount, slowest } = this;
    const times = Float64Array.from(this.times).toSorted();
    const at = (share: number): number => rounded(percentile(times, share));
    return {
      calls,
      durationMs: rounded(durationMs),
      callsPerSecond: rounded((calls * 1000) / durationMs),
      latencyMs: times.length > 0 ? { p50: at(0.5), p90: at(0.9), p99: at(0.99), max: at(1) } : null,
      errorCount,
      errors: [...this.errors.values()].toSorted((a, b) => b.count - a.count),
      slowest,
    };
  }
}
