// Findings as the window and the reports show them.
import type { ExplainedFinding, FindingGroup, FindingsView } from '@shared/api/findings';
import { bySeverity, type Finding, type RuleInfo } from '@shared/findings';
import type { Findings } from './findings';
import { RULES } from './rule-list';

const SHOWN_PER_RULE = 100;

export const RULE_INFO = new Map<string, RuleInfo>(
  RULES.map(({ id, severity, title, why, fix, spec }) => [id, { id, severity, title, why, fix, spec }]),
);

export function explained(findings: Finding[]): ExplainedFinding[] {
  return findings.flatMap((finding) => {
    const info = RULE_INFO.get(finding.rule);
    return info ? { ...finding, info } : [];
  });
}

/** By rule: those of the present run first, then the most severe. Muted rules come last. */
export function findingsView(
  { tallies, muted, tracker, recording, fault }: Findings,
  most = SHOWN_PER_RULE,
): FindingsView {
  const runStart = recording.seqAt(tracker.runStart);
  const groups = tallies.flatMap(({ rule: { id }, findings, overflow }): FindingGroup | never[] => {
    const all = [...findings.values()]
      .filter(({ seq }) => seq <= (recording.horizon ?? Infinity))
      .map((finding) => ({
        ...finding,
        earlier: finding.lastSeq < runStart && recording.horizon === undefined,
      }))
      .toSorted((a, b) => Number(a.earlier) - Number(b.earlier) || bySeverity(a, b));
    const rule = RULE_INFO.get(id);
    const [first] = all;
    if (!rule || (!first && !muted.has(id))) return [];
    const { severity, earlier } = first ?? { severity: rule.severity, earlier: false };
    return {
      rule,
      severity,
      findings: all.slice(0, most),
      more: Math.max(0, all.length - most) + overflow,
      earlier,
      muted: muted.has(id),
    };
  });
  groups.sort(
    (a, b) => Number(a.muted) - Number(b.muted) || Number(a.earlier) - Number(b.earlier) || bySeverity(a, b),
  );
  return { groups, problem: fault };
}

/** Those about a tool as it was last listed, most severe first. */
export function toolFindings(findings: Findings): Finding[] {
  const since = findings.recording.seqAt(findings.tracker.toolListStart);
  return findings.list().filter(({ tool, lastSeq }) => tool !== undefined && lastSeq >= since);
}

/** The errors of the present run, which may be why it failed. */
export function likelyCauses(findings: Findings): Finding[] {
  const since = findings.recording.seqAt(findings.tracker.runStart);
  // What the failure itself says is left out.
  return findings
    .list()
    .filter(
      ({ severity, lastSeq, rule }) =>
        severity === 'error' && lastSeq >= since && rule !== 'unanswered-request',
    );
}
