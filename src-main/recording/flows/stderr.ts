import { summaries } from '../store/summaries';
import type { Flow } from './flow';

/** stderr is another pipe than stdout, so a call's last lines may come just after its response. */
const LATE_STDERR_MS = 100;

/** The `seq` of each line that the server wrote during a call, for it or for any other. Nothing is read. */
export function stderrSeqsOf({ recording, seq, endSeq, t, durationMs = 0 }: Flow): number[] {
  const seqs: number[] = [];
  for (const line of summaries(recording, { kinds: ['stderr'], after: seq, before: endSeq }))
    seqs.push(line.seq);
  if (endSeq === undefined) return seqs;
  for (const next of summaries(recording, { after: endSeq })) {
    if (next.kind === 'request' || next.t > t + durationMs + LATE_STDERR_MS) break;
    if (next.kind === 'stderr') seqs.push(next.seq);
  }
  return seqs;
}
