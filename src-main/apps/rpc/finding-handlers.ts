import type { findingProcedures } from '@shared/api/findings';
import type { Handlers } from '@shared/api/procedure';
import type { Severity } from '@shared/findings';
import { diagnosisSteps } from '../../connect/diagnosis/steps';
import { coverageOf } from '../../workflows/probe/coverage';
import { readinessOf } from '../../workflows/probe/readiness';
import type { Findings } from '../../analysis/rules/findings';
import { latencyOf } from '../../analysis/rules/latency';
import { setMuted } from '../../analysis/rules/muting';
import { explained, findingsView, likelyCauses, RULE_INFO, toolFindings } from '../../analysis/rules/views';
import type { Workspace } from './workspace';

const MOST_SHOWN = 50;
const MOST_METHODS = 200;
const CAUSES_SHOWN = 2;

export function findingHandlers(workspace: Workspace): Handlers<typeof findingProcedures> {
  const findingsOf = (session: string): Findings => workspace.session(session).findings;
  return {
    findings: ({ session }) => findingsView(findingsOf(session)),
    findingCounts({ session }) {
      const counts = { error: 0, warning: 0, info: 0 };
      for (const { severity, muted, earlier } of findingsView(findingsOf(session), 0).groups)
        if (!muted && !earlier) counts[severity]++;
      return counts;
    },
    findingsAt({ session, seqs }) {
      const findings = findingsOf(session);
      return explained(seqs.flatMap((seq) => findings.at(seq).slice(0, MOST_SHOWN)));
    },
    toolSeverities({ session }) {
      const mostSevereLast = toolFindings(findingsOf(session)).toReversed();
      return [
        ...new Map(mostSevereLast.map(({ tool = '', severity }): [string, Severity] => [tool, severity])),
      ];
    },
    toolFindings: ({ session, tool }) =>
      explained(
        toolFindings(findingsOf(session))
          .filter((finding) => finding.tool === tool)
          .slice(0, MOST_SHOWN),
      ),
    async muteRule({ session, rule, muted }) {
      if (!RULE_INFO.has(rule)) throw new Error(`There is no rule named ${rule}.`);
      const name = workspace.session(session).serverName;
      const rules = await setMuted(name, rule, muted);
      for (const { serverName, findings } of workspace.sessions.values())
        if (serverName === name) findings.mute(rules);
    },
    diagnosis({ session }) {
      const found = workspace.session(session);
      const { failure } = found.summary();
      if (!failure) return { steps: [], causes: [] };
      const causes = likelyCauses(found.findings).filter(({ message }) => message !== failure.message);
      return { steps: diagnosisSteps(found.recording, failure), causes: causes.slice(0, CAUSES_SHOWN) };
    },
    runChecks: ({ session }) => workspace.live(session).checks.start(),
    stopChecks: ({ session }) => workspace.live(session).checks.stop(),
    checks: ({ session }) => workspace.live(session).checks.view(),
    readiness: ({ session }) => readinessOf(workspace.session(session).recording),
    coverage: ({ session }) => coverageOf(findingsOf(session)),
    latency: ({ session }) => latencyOf(workspace.session(session).recording).slice(0, MOST_METHODS),
  };
}
