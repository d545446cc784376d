import { formatDuration } from '@shared/format';
import { DEFAULT_CONNECT_SECONDS } from '@shared/limits';
import type { Failure } from '@shared/records';
import { NEWEST_LEGACY_VERSION } from '@shared/protocol-versions';
import type { ServerConfig } from '@shared/server-config';
import type { Recording } from '../../recording/store/recording';
import { Deadline } from './deadline';

/** A server that keeps writing to stderr is probably downloading itself, and gets up to this long. */
const LONGEST_NOISY_START_MS = 10 * 60_000;

function adviceOnSilence({ command, protocol = 'auto' }: ServerConfig): string {
  if (!command) return 'If it is slow, raise the timeout. Otherwise check that this is its MCP address.';
  const advice = 'If it is slow to start, raise the timeout. If it prints a URL, connect to that instead.';
  return protocol === 'auto'
    ? `${advice} If it is legacy, server/discover may have hung it: pin ${NEWEST_LEGACY_VERSION}.`
    : advice;
}

/** The time that initialization may take. */
export class ConnectionTimeout {
  readonly since = Date.now();
  readonly deadline: Deadline;
  private readonly stopObserving: () => void;

  constructor(server: ServerConfig, recording: Recording, expired: (failure: Failure) => void) {
    const { connectTimeoutSeconds } = server;
    this.deadline = new Deadline((connectTimeoutSeconds ?? DEFAULT_CONNECT_SECONDS) * 1000, () =>
      expired({
        stage: 'answer',
        message: `The server did not respond within ${formatDuration(Date.now() - this.since)}.`,
        advice: adviceOnSilence(server),
      }),
    );
    this.stopObserving = recording.observe(({ record }) => {
      const patient = connectTimeoutSeconds === undefined && Date.now() - this.since < LONGEST_NOISY_START_MS;
      if (record.type === 'stderr' && patient) this.deadline.extend();
    });
  }

  stop(): void {
    this.deadline.stop();
    this.stopObserving();
  }
}
