import type { MethodLatency } from '@shared/api/findings';
import { isInterrupted } from '@shared/outcome';
import { percentile } from '@shared/percentile';
import { pushTo } from '@shared/push-to';
import { flows } from '../../recording/flows/flows';
import type { Recording } from '../../recording/store/recording';

/**
 * From each of the client's requests to its result or error, by nearest rank. A call counts once, with its rounds and
 * its task. A listener's wait is no latency.
 */
export function latencyOf(recording: Recording): MethodLatency[] {
  const byMethod = new Map<string, number[]>();
  for (const flow of flows(recording, { nested: true })) {
    // The time for which a request was held is not the server's.
    if (flow.interceptions.some(({ action }) => action === 'hold')) continue;
    const { method, outcome, durationMs, parent } = flow;
    const counts = !isInterrupted(outcome) && parent?.method !== method && method !== 'subscriptions/listen';
    if (counts && durationMs !== undefined) pushTo(byMethod, method, durationMs);
  }
  return [...byMethod]
    .map(([method, durations]) => {
      const times = Float64Array.from(durations).toSorted();
      return {
        method,
        count: times.length,
        medianMs: percentile(times, 0.5),
        p95Ms: percentile(times, 0.95),
      };
    })
    .toSorted((a, b) => b.count - a.count);
}
