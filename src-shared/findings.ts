import type { JsonPath } from './json/text';
import type { Side } from './records';

/** Most severe first. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What a rule says of itself. */
export interface RuleInfo {
  id: string;
  /** The most severe that its findings can be. */
  severity: Severity;
  title: string;
  /** Why hosts break on it. */
  why: string;
  fix: string;
  /** The page of the specification. */
  spec: string;
}

/** One fault, with its repeats folded in. */
export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  fix: string;
  /** The record where it was first seen, and the place in that record's JSON. */
  seq: number;
  path?: JsonPath;
  /** Whose fault it is. */
  side: Side;
  tool?: string;
  count: number;
  lastSeq: number;
}

export const bySeverity = (a: { severity: Severity }, b: { severity: Severity }): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
