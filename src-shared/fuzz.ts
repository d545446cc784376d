// What a fuzz run reports. docs/fuzz.md describes each field.
import { formatCount, plural } from './format';

export const FUZZ_DEFAULTS = { randomRuns: 100, timeoutSeconds: 10, maxSeconds: 120 } as const;
export const MAX_FUZZ_RUNS = 100_000;
export const MAX_FUZZ_SEED = 2 ** 31 - 1;

export type FailureKind = 'crash' | 'timeout' | 'internal-error' | 'output-mismatch' | 'finding';

/** What the tool's `inputSchema` says of some arguments. A mismatch of a `format` that it does not assert is `unknown`. */
export type Validity = 'valid' | 'invalid' | 'unknown';

export const FUZZ_INPUTS = { valid: 'valid arguments', invalid: 'invalid arguments', unknown: 'arguments' };
export const NOT_REPEATED =
  'It was not seen again with these arguments, so earlier calls may have a part in it.';

export interface FuzzFailure {
  tool: string;
  kind: FailureKind;
  /** JSON text. */
  arguments: string;
  input: Validity;
  message: string;
  /** The rule, for a finding. */
  rule?: string;
  stderr: string[];
  /** Its request in the run's recording. */
  seq: number;
  /** How many calls failed in this way, without those made to shrink it. */
  count: number;
  /** Whether these arguments failed again when they were sent a second time. Unset if they could not be sent. */
  repeats?: boolean;
}

export interface FuzzNote {
  tool: string;
  message: string;
  /** JSON text. */
  arguments: string;
  seq: number;
}

export interface FuzzedTool {
  name: string;
  /** Without those made to shrink a failure. */
  calls: number;
  /** How many of the calls it was to get. */
  planned: number;
  /** Calls whose result was no error. */
  succeeded: number;
  /** Calls whose arguments the schema allows. */
  valid: number;
  /** Calls of a long-running tool that were not waited for. */
  cancelled: number;
  boundaries: { sent: number; total: number };
  /** The parts of its schema for which no cases could be made. */
  omissions: string[];
  /** Why it got fewer calls than planned. */
  stopped?: string;
}

export interface FuzzReport {
  seed: number;
  /** The run's recording. */
  recording: string;
  tools: FuzzedTool[];
  skipped: { tool: string; reason: string }[];
  failures: FuzzFailure[];
  notes: FuzzNote[];
}

export interface FuzzProgress {
  tool: FuzzedTool;
  /** From 1. */
  position: number;
  total: number;
  shrinking: boolean;
}

export function verdictOf(tool: FuzzedTool, failures: FuzzFailure[]): 'failed' | 'incomplete' | 'ok' {
  if (failures.some((failure) => failure.tool === tool.name)) return 'failed';
  return gapsOf(tool).length === 0 ? 'ok' : 'incomplete';
}

/** Why a tool's run says less than it might. */
export function gapsOf({
  stopped,
  omissions,
  boundaries,
  succeeded,
  valid,
  cancelled,
  calls,
}: FuzzedTool): string[] {
  const unsent = boundaries.total - boundaries.sent;
  return [
    stopped,
    ...omissions,
    unsent > 0 && `Not sent: ${formatCount(unsent)} of ${plural(boundaries.total, 'boundary case')}.`,
    cancelled > 0 && `${plural(cancelled, 'call')} had to be cancelled.`,
    calls > 0 && valid === 0 && 'No call had arguments that are known to be valid.',
    valid > 0 && succeeded === 0 && 'No call succeeded, so only its handling of errors was tried.',
  ].filter((gap) => typeof gap === 'string');
}
