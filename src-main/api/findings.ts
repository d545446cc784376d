import type { Findings } from '../analysis/rules/findings';
import type * as Public from './public';

/** Throws where a rule failed, since a short list would pass for a clean one. */
export function publicFindings(findings: Findings): Public.Finding[] {
  if (findings.fault) throw new Error(`The findings are incomplete. ${findings.fault}`);
  return findings.list().map(({ rule, severity, message, fix, side, seq, count }) => ({
    rule,
    severity,
    message,
    fix,
    side,
    seq,
    count,
  }));
}
