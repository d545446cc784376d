import type { MethodLatency } from '@shared/api/findings';
import { pushTo } from '@shared/push-to';
import { flows } from '../../recording/flows/flows';
import type { Recording } from '../../recording/store/recording';

/** From each request of the client to its response, by nearest rank. A listener's wait is no latency. */
export function latencyOf(recording: Recording): MethodLatency[] {
  const byMethod = new Map<string, number[]>();
  for (const { method, firstResponseMs } of flows(recording, { nested: true }))
    if (firstResponseMs !== undefined && method !== 'subscriptions/listen') pushTo(byMethod, method, firstResponseMs);
  return [...byMethod]
    .map(([method, durations]) => {
      const times = Float64Array.from(durations).toSorted();
      const rank = (share: number): number => times[Math.ceil(share * times.length) - 1] ?? 0;
      return { method, count: times.length, medianMs: rank(0.5), p95Ms: rank(0.95) };
    })
    .toSorted((a, b) => b.count - a.count);
}
