import type { MethodLatency } from '@shared/api/findings';
import { NONE } from '../../recording/store/record-index';
import type { Recording } from '../../recording/store/recording';

/** From each request of the client to its response, by nearest rank. A listener's wait is no latency. */
export function latencyOf(recording: Recording): MethodLatency[] {
  const { t, requests } = recording.index;
  return [...requests.keys()]
    .filter((method) => method !== 'subscriptions/listen')
    .flatMap((method) => {
      const answered = recording.requests(method).filter((slot) => recording.responseSlot(slot) !== NONE);
      const times = Float64Array.from(
        answered,
        (slot) => (t[recording.responseSlot(slot)] ?? 0) - (t[slot] ?? 0),
      ).toSorted();
      const rank = (share: number): number => times[Math.ceil(share * times.length) - 1] ?? 0;
      return times.length > 0 ? { method, count: times.length, medianMs: rank(0.5), p95Ms: rank(0.95) } : [];
    })
    .toSorted((a, b) => b.count - a.count);
}
