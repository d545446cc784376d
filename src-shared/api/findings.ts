import { z } from 'zod';
import type { Finding, RuleInfo, Severity } from '../findings';
import type { Failure } from '../records';
import type { ProtocolVersion } from '../protocol-versions';
import { seq, session, takes } from './procedure';

/** One rule's findings. */
export interface FindingGroup {
  rule: RuleInfo;
  /** The most severe among them. */
  severity: Severity;
  /** The first of them. `earlier` marks one that has not come again since the last restart. */
  findings: (Finding & { earlier?: boolean })[];
  /** How many are left out. */
  more: number;
  /** All are from before the last restart. */
  earlier: boolean;
  muted: boolean;
}

export interface FindingsView {
  groups: FindingGroup[];
  /** Why some may be missing. */
  problem?: string;
}

export type ExplainedFinding = Finding & { info: RuleInfo };

export interface DiagnosisStep {
  name: string;
  state: 'passed' | 'failed' | 'not-reached';
  detail?: string;
}

export interface VersionVerdict {
  revision: ProtocolVersion;
  /** Null where it could not be told. */
  accepted: boolean | null;
  detail: string;
}

/** Something that 2026-07-28 removed, and whether the server relies on it. */
export interface ReadinessItem {
  feature: string;
  /** `not-seen` is for what shows only in traffic that the recording lacks. */
  state: 'relies' | 'clear' | 'not-seen';
  evidence: string;
  replacement: string;
  seq?: number;
}

export interface ProbeOutcome {
  /** The rule that checks it. */
  rule: string;
  /** What a server that passes does, such as "Refuses a foreign Origin". */
  title: string;
  /** Why it was not made, or showed nothing. */
  skipped?: string;
}

export interface ProbeVerdict extends ProbeOutcome {
  /** Null if it was skipped. */
  passed: boolean | null;
  /** Of one that failed: what came instead. */
  detail?: string;
}

/** What the findings of a recording do and do not cover. */
export interface Coverage {
  checked: string[];
  notChecked: string[];
  /** Both lists, in one line. */
  summary: string;
}

export interface CheckReport {
  /** The recording of the check's own connection. */
  path: string;
  /** Why it could not connect, or get to the end. */
  failure?: Failure;
  protocolVersion?: string;
  probes: ProbeOutcome[];
  revisions: VersionVerdict[];
  /** Empty for a server that speaks 2026-07-28. */
  readiness: ReadinessItem[];
}

export interface ChecksView {
  /** What it is doing, while it runs. */
  step?: string;
  report?: Omit<CheckReport, 'probes'> & FindingsView & { probes: ProbeVerdict[]; coverage: Coverage };
  error?: string;
}

export interface MethodLatency {
  method: string;
  count: number;
  medianMs: number;
  p95Ms: number;
}

/** All change with the topic `findings`, but for `latency` and `coverage` (`calls`) and `readiness` (`lists`). */
export const findingProcedures = {
  findings: takes({ session }).gives<FindingsView>(),
  /** Rules that are not muted and have fired since the last restart. */
  findingCounts: takes({ session }).gives<Record<Severity, number>>(),
  findingsAt: takes({ session, seqs: z.array(seq).max(2) }).gives<ExplainedFinding[]>(),
  /** For the tools as they were last listed. */
  toolSeverities: takes({ session }).gives<[tool: string, severity: Severity][]>(),
  toolFindings: takes({ session, tool: z.string() }).gives<ExplainedFinding[]>(),
  /** For this server's name, in every session of it. */
  muteRule: takes({ session, rule: z.string(), muted: z.boolean() }).gives(),
  /** The steps of a failed initialization, and the errors on the wire that may be its cause. */
  diagnosis: takes({ session }).gives<{ steps: DiagnosisStep[]; causes: Finding[] }>(),
  /** Checks the server on a connection of its own. */
  runChecks: takes({ session }).gives(),
  stopChecks: takes({ session }).gives(),
  checks: takes({ session }).gives<ChecksView>(),
  readiness: takes({ session }).gives<ReadinessItem[]>(),
  coverage: takes({ session }).gives<Coverage>(),
  latency: takes({ session }).gives<MethodLatency[]>(),
};
