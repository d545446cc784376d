// `replay --fail-on`: the rules of `check`, applied to the replay's own traffic.
import type { Severity } from '@shared/findings';
import type { Findings } from '../../analysis/rules/findings';
import { findingsView, RULE_INFO } from '../../analysis/rules/views';
import { UsageError } from './errors';
import { reportFindings } from './finding-report';
import type { JunitCase } from './junit';
import type { ServerOptions } from './server-options';
import { savedMutes } from './with-server';

export type FailOn = 'error' | 'warning';

export interface RuleFailure {
  rule: string;
  severity: Severity;
  /** Of its first finding. */
  message: string;
  count: number;
}

/** The rules of `--mute`, and those muted for a saved server. */
export async function mutesOf(options: ServerOptions & { mute?: string[] }): Promise<string[]> {
  const { mute = [] } = options;
  const unknown = mute.find((rule) => !RULE_INFO.has(rule));
  if (unknown !== undefined)
    throw new UsageError(`There is no rule named ${unknown}. The rules: ${[...RULE_INFO.keys()].join(', ')}`);
  return [...mute, ...(await savedMutes(options))];
}

/** Prints findings as they come. The function that it returns gives the rules that fail the run. */
export function watchFindings(
  findings: Findings,
  failOn: FailOn,
  muted: string[],
): () => Promise<RuleFailure[]> {
  findings.mute(muted);
  reportFindings(findings);
  return async () => {
    await findings.finish();
    const { groups, problem } = findingsView(findings, Infinity);
    if (problem) throw new UsageError(`--fail-on could not check the whole run. ${problem}`);
    return groups.flatMap(({ rule, findings: all, more, muted: isMuted }) => {
      const failing = all.filter(({ severity }) => severity === 'error' || severity === failOn);
      const [first] = failing;
      if (!first || isMuted) return [];
      return {
        rule: rule.id,
        severity: first.severity,
        message: first.message,
        count: failing.length + more,
      };
    });
  };
}

export function findingCases(failures: RuleFailure[] = []): JunitCase[] {
  return failures.map(({ rule, message }) => ({ name: rule, problem: { kind: 'failure', message } }));
}
