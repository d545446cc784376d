import type { Severity } from './findings';
import { formatCount, formatDuration, plural } from './format';
import type { Outcome } from './outcome';

export const LOAD_LIMITS = { calls: 1_000_000, seconds: 3600, concurrency: 10_000, connections: 100 };
export const LOAD_DEFAULTS = {
  seconds: 10,
  concurrency: 10,
  /** High, so that the rate sets the pace and a slow server does not. */
  concurrencyWithRate: 1000,
};

export interface LoadPlan {
  tool: string;
  /** A JSON object, whose strings may hold `${n}` and `${uuid}`. */
  args: string;
  /** The most calls in flight, over all connections. */
  concurrency?: number;
  /** Calls per second. Without it, each response starts the next call. */
  rate?: number;
  seconds?: number;
  calls?: number;
}

/** Where a call's request is. */
export interface CallPlace {
  /** Counted from 1. */
  connection: number;
  seq: number;
}

/** `seq` is that of the first such call. */
export interface LoadError extends CallPlace {
  kind: Outcome;
  message: string;
  count: number;
}

/** What one rule found during the run. `seq` is that of one such frame. */
export interface LoadFinding extends CallPlace {
  rule: string;
  title: string;
  severity: Severity;
  count: number;
}

export interface LoadLatency {
  p50: number;
  p90: number;
  p99: number;
  max: number;
}

export interface LoadReport {
  tool: string;
  /** Those that ended by themselves, in whichever way. */
  calls: number;
  durationMs: number;
  callsPerSecond: number;
  /** Null if no call ended. */
  latencyMs: LoadLatency | null;
  errorCount: number;
  /** The most frequent first. */
  errors: LoadError[];
  slowest: (CallPlace & { ms: number })[];
  /** Still in flight when the run was stopped. They count in the latency with the time that they had waited. */
  unfinished: number;
  /** Due by the rate, but still waiting for their turn at the end. They count likewise. */
  notSent: number;
  /** Wirelens was busy for nearly all of the run, so the server may be faster than measured. */
  limitedByWirelens: boolean;
  /** Why it ended early. */
  ended?: { cause: 'stopped' | 'connection' | 'limit'; message: string };
}

/** What ended in one interval of a run. */
export interface LoadSample {
  seconds: number;
  callsPerSecond: number;
  errorsPerSecond: number;
  /** Null if no call ended in it. */
  p50: number | null;
  p99: number | null;
}

export function summaryOf({ calls, durationMs, callsPerSecond, errorCount }: LoadReport): string {
  const rate = callsPerSecond < 100 ? callsPerSecond.toFixed(1) : formatCount(Math.round(callsPerSecond));
  return `${plural(calls, 'call')} in ${formatDuration(durationMs)}, ${rate} a second, ${plural(errorCount, 'error')}`;
}

/** What a reader has to know before trusting the figures. */
export function cautionsOf({ ended, notSent, unfinished, limitedByWirelens }: LoadReport): string[] {
  return [
    ended?.message,
    unfinished > 0 && `${plural(unfinished, 'call')} had no response yet.`,
    notSent > 0 && `The rate was not reached: ${plural(notSent, 'call')} fell due and never went out.`,
    unfinished + notSent > 0 && 'The latency counts their wait so far.',
    limitedByWirelens && 'Wirelens itself was the limit, so the server may be faster than this.',
  ].filter((caution) => typeof caution === 'string');
}
