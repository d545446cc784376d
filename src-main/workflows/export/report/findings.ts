import { bySeverity, type Finding, type RuleInfo } from '@shared/findings';
import { pushTo } from '@shared/push-to';
import type { Findings } from '../../../analysis/rules/findings';
import { explained } from '../../../analysis/rules/views';

export type ReportedFinding = Pick<Finding, 'severity' | 'message' | 'fix' | 'seq' | 'count'> & {
  info: RuleInfo;
};

interface Scope {
  records: Set<number>;
  tools: Set<string>;
}

const placeOf = ({ rule, seq, path }: Finding): string => JSON.stringify([rule, seq, path]);
const wordsOf = ({ rule, message }: Finding): string => `${rule} ${message}`;

function within(findings: Findings, scope?: Scope): Finding[] {
  if (!scope) return findings.list();
  const all = [
    ...findings.list().filter(({ tool }) => tool !== undefined && scope.tools.has(tool)),
    ...[...scope.records].flatMap((seq) => findings.at(seq)),
  ];
  const distinct = new Map(all.toReversed().map((finding) => [wordsOf(finding), finding]));
  return [...distinct.values()].toSorted((a, b) => bySeverity(a, b) || a.seq - b.seq);
}

/**
 * The recording decides what is wrong, since a mask can make a fault or hide one. The words come from its copy,
 * or else from the rule.
 */
export function reportedFindings(
  exact: Findings,
  ofCopy: Findings,
  scope?: Scope,
): { findings: ReportedFinding[]; elsewhere: number } {
  const worded = new Map<string, Finding[]>();
  for (const finding of within(ofCopy, scope)) pushTo(worded, placeOf(finding), finding);
  const found = within(exact, scope);
  const findings = explained(found).map((finding): ReportedFinding => {
    const { severity, seq, count, info } = finding;
    const { message = info.title, fix = info.fix } = worded.get(placeOf(finding))?.shift() ?? {};
    return { severity, seq, count, info, message, fix };
  });
  const reported = new Set(found.map(wordsOf));
  const elsewhere = scope ? exact.list().filter((one) => !reported.has(wordsOf(one))).length : 0;
  return { findings, elsewhere };
}
