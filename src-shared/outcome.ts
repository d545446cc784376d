import { dig } from './json/values';
import { hasInvalidResultType, needsInput, taskIn } from './messages';

/**
 * How a flow stands. `tool-error` is a result with `isError`, `rpc-error` a JSON-RPC error or a result
 * with an unknown `resultType`, and `lost` means that the connection or the stream ended first.
 */
export const OUTCOMES = ['pending', 'ok', 'tool-error', 'rpc-error', 'cancelled', 'timeout', 'lost'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** The outcome that a response gives, or a finished task, which has the same two fields. */
export function outcomeIn(response: unknown): Outcome {
  if ((dig(response, 'error') ?? undefined) !== undefined) return 'rpc-error';
  const result = dig(response, 'result');
  if (hasInvalidResultType(result) && !needsInput(result) && !taskIn(result)) return 'rpc-error';
  return dig(result, 'isError') === true ? 'tool-error' : 'ok';
}

export const isError = (outcome?: Outcome): boolean => outcome === 'tool-error' || outcome === 'rpc-error';

/** It ended without a response. */
export const isInterrupted = (outcome?: Outcome): boolean =>
  outcome === 'cancelled' || outcome === 'timeout' || outcome === 'lost';
