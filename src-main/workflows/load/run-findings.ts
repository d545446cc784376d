// What the rules find during a load test, apart from what they had found before it.
import type { LoadFinding } from '@shared/load';
import type { Findings } from '../../analysis/rules/findings';
import type { Tally } from '../../analysis/rules/tally';

const totalOf = ({ findings, overflow }: Tally): number =>
  [...findings.values()].reduce((total, { count }) => total + count, overflow);

/** Call it as the run begins, with each connection's findings, and its result once the run is over. */
export function watchFindings(connections: Findings[]): () => Promise<LoadFinding[]> {
  const before = new Map(connections.flatMap(({ tallies }) => tallies.map((each) => [each, totalOf(each)])));
  const lastSeqs = connections.map(({ recording }) => recording.seqAt(recording.count - 1));
  return async () => {
    await Promise.all(connections.map((findings) => findings.settled()));
    const byRule = new Map<string, LoadFinding>();
    for (const [at, { tallies, muted }] of connections.entries()) {
      const isInRun = (seq: number): boolean => seq > (lastSeqs[at] ?? 0);
      for (const tally of tallies) {
        const { id: rule, title } = tally.rule;
        const found = [...tally.findings.values()].find(
          ({ severity, lastSeq }) => severity !== 'info' && isInRun(lastSeq),
        );
        if (!found || muted.has(rule)) continue;
        const place = { connection: at + 1, seq: isInRun(found.seq) ? found.seq : found.lastSeq };
        const group = byRule.get(rule) ?? { rule, title, severity: found.severity, count: 0, ...place };
        group.count += totalOf(tally) - (before.get(tally) ?? 0);
        byRule.set(rule, group);
      }
    }
    return [...byRule.values()];
  };
}
