// Whether a call that has ended shows a fault in its server.
import type { Finding } from '@shared/findings';
import type { FailureKind } from '@shared/fuzz';
import { outputSchemaRule } from '../../analysis/rules/checks/output-schema';
import type { Findings } from '../../analysis/rules/findings';
import type { Flow } from '../../recording/flows/flow';
import { faultIn } from '../test/server-fault';

export interface Symptom {
  kind: FailureKind;
  message: string;
  rule?: string;
}

/** For a call after which the server is still there. */
export function symptomsOf(flow: Flow, findings: Findings): Symptom[] {
  const own = ownSymptom(flow);
  const found = findings
    .list()
    .filter(({ severity, side, lastSeq }) => severity === 'error' && side === 'server' && lastSeq >= flow.seq)
    .map((finding) => findingSymptom(finding, findings));
  // A call without a response breaks several rules, for one cause.
  if (own && !flow.responsePlace) return [own];
  return [...(own ? [own] : []), ...new Map(found.map((symptom) => [symptom.rule, symptom])).values()];
}

function findingSymptom({ rule, lastSeq, message }: Finding, findings: Findings): Symptom {
  // Repeats are folded into the first, whose message is about another call.
  const latest = findings.at(lastSeq).find((finding) => finding.rule === rule)?.message ?? message;
  return rule === outputSchemaRule.id
    ? { kind: 'output-mismatch', message: latest }
    : { kind: 'finding', rule, message: latest };
}

function ownSymptom(flow: Flow): Symptom | undefined {
  const { outcome, interruption, httpStatus = 0 } = flow;
  if (outcome === 'timeout') return { kind: 'timeout', message: interruption?.message ?? '' };
  if (outcome === 'lost') {
    // A status such as 413 refuses the arguments.
    if (httpStatus >= 400 && httpStatus < 500) return undefined;
    return { kind: httpStatus >= 500 ? 'internal-error' : 'crash', message: interruption?.message ?? '' };
  }
  return faultIn(flow);
}
