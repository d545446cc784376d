import type { Failure } from '@shared/records';
import { ConnectionError } from '../transports/transport';

interface Explanation extends Pick<Failure, 'evidence' | 'advice' | 'fix'> {
  /** What should have happened. */
  expected?: string;
  /** OAuth's `error`, where the authorization server gave one. */
  code?: string;
  /** The issuer said no, as against being out of order. Asking again would get the same. */
  refused?: boolean;
}

export class AuthorizationError extends ConnectionError {
  readonly expected?: string;
  readonly code?: string;
  readonly refused?: boolean;

  constructor(message: string, { expected, code, refused, evidence = [], ...help }: Explanation = {}) {
    const lines = expected ? [`Expected: ${expected}`, ...evidence] : evidence;
    super({ stage: 'authorization', message, evidence: lines.length > 0 ? lines : undefined, ...help });
    this.expected = expected;
    this.code = code;
    this.refused = refused;
  }
}

export function cancelled(): AuthorizationError {
  return new AuthorizationError('The authorization was cancelled.');
}

/** Ends the wait for `work` as soon as the signal fires. */
export function unlessCancelled<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(cancelled());
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}
