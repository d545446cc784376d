import type { RuleInfo, Severity } from '@shared/findings';
import { clip } from '@shared/format';
import type { JsonPath } from '@shared/json/text';
import type { WireRecord } from '@shared/records';
import type { ConnectionTracker } from './connection-tracker';
import type { Exchange, ObservedMessage, ObservedFrame, Spot } from './observed';
import type { Stray } from './stray-lines';

export interface Particulars {
  path?: JsonPath;
  /** Findings with the same key fold into one. By default it is the message. */
  key?: string;
  tool?: string;
  /** The slots of further records that are part of the same fault. */
  also?: number[];
  /** Where the case is milder than the rule. */
  severity?: Severity;
  /** Where the case has a more exact fix than the rule. */
  fix?: string;
}

export type Report = (spot: Spot, message: string, particulars?: Particulars) => void;

/** What a rule looks at. Each is called before the tracker takes the record in. */
export interface Hooks {
  frame?(frame: ObservedFrame): void;
  /** Lines of a byte stream that hold no message. */
  stray?(stray: Stray): void;
  request?(seen: ObservedMessage): void;
  notification?(seen: ObservedMessage): void;
  /** The methods that `notification` is called for, if not all. In a flood, each call that does nothing counts. */
  notified?: string[];
  response?(seen: ObservedMessage): void;
  /** Any record but a frame or a line of stderr. `exchange` is set for the HTTP records of MCP traffic. */
  event?(record: WireRecord, slot: number, exchange?: Exchange): void;
  /** A run of the connection is over: nothing more will get a response. */
  runEnd?(cause: 'exit' | 'closed' | 'end-of-file'): void;
  /** Resolves once work that was put off is done. */
  settled?(): Promise<void>;
}

export interface Rule extends RuleInfo {
  /** It also checks what happens during a probe, which other rules leave alone. */
  seesProbes?: true;
  /** Called once for each recording. */
  watch(report: Report, tracker: ConnectionTracker): Hooks;
}

export interface Family {
  name: string;
  rules: Rule[];
}

export function specPage(page: string, protocolVersion = '2026-07-28'): string {
  return `https://modelcontextprotocol.io/specification/${protocolVersion}/${page}`;
}

export const everyMessage = (check: (seen: ObservedMessage) => void): Hooks => ({
  request: check,
  notification: check,
  response: check,
});

/** A peer's text or value, short enough for a sentence. */
export function quote(value: unknown, maxLength = 80): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'an array' : 'an object';
  if (typeof value !== 'string') return String(value);
  return `"${clip(value, maxLength)}"`;
}
