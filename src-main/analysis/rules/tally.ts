import { type Finding, SEVERITIES, type Severity } from '@shared/findings';
import { clip } from '@shared/format';
import { visible } from '@shared/visible';
import { pushTo } from '@shared/push-to';
import type { Particulars, Rule } from './rule';
import type { Spot } from './observed';

/** For each rule. Past these, a finding is still counted and its record still marked. */
export const MAX_FINDINGS = 1000;
const MAX_OCCURRENCES = 2000;
const MAX_PARTS = 50;
const MAX_MESSAGE_LENGTH = 600;

/** A slice of a frame would keep the whole frame alive. */
const own = (text: string): string => Buffer.from(clip(text, MAX_MESSAGE_LENGTH)).toString();

/** All that one rule has found in one recording, in bounded memory but for three bits a record. */
export class Tally {
  readonly findings = new Map<string, Finding>();
  /** Occurrences of faults for which `findings` had no room. */
  overflow = 0;
  private readonly bySlot = new Map<number, Finding[]>();
  private occurrences = 0;
  private readonly marks: Record<Severity, Uint8Array> = {
    error: new Uint8Array(0),
    warning: new Uint8Array(0),
    info: new Uint8Array(0),
  };

  constructor(readonly rule: Rule) {}

  /** Gives the finding if it is a new one. */
  add(spot: Spot, seq: number, message: string, particulars: Particulars): Finding | undefined {
    const { severity = this.rule.severity, key = message } = particulars;
    for (const slot of [spot.slot, ...(particulars.also ?? [])]) this.mark(slot, severity);
    const fullKey = `${spot.from} ${severity} ${clip(key, 300)}`;
    const known = this.findings.get(fullKey);
    if (known) {
      known.count++;
      known.lastSeq = Math.max(known.lastSeq, seq);
    }
    // Mild findings must not crowd out the first severe one.
    const room = severity === this.rule.severity ? MAX_FINDINGS : MAX_FINDINGS / 2;
    const isNew = !known && this.findings.size < room;
    if (!known && !isNew) this.overflow++;
    if (!isNew && this.occurrences >= MAX_OCCURRENCES) return undefined;

    const { path, tool, fix = this.rule.fix } = particulars;
    const finding: Finding = {
      rule: this.rule.id,
      severity,
      message: visible(own(message)),
      fix: fix === this.rule.fix ? fix : visible(own(fix)),
      seq,
      path: path && [...(spot.message?.path ?? []), ...path],
      side: spot.from,
      tool,
      count: 1,
      lastSeq: seq,
    };
    this.occurrences++;
    const occurrence = { ...finding };
    for (const slot of [spot.slot, ...(particulars.also ?? []).slice(0, MAX_PARTS)])
      pushTo(this.bySlot, slot, occurrence);
    if (isNew) this.findings.set(Buffer.from(fullKey).toString(), finding);
    return isNew ? finding : undefined;
  }

  private mark(slot: number, severity: Severity): void {
    const byte = slot >>> 3;
    if (byte >= this.marks[severity].length) {
      const grown = new Uint8Array(2 * byte + 64);
      grown.set(this.marks[severity]);
      this.marks[severity] = grown;
    }
    const bits = this.marks[severity];
    bits[byte] = (bits[byte] ?? 0) | (1 << (slot & 7));
  }

  eachMark(visit: (slot: number, severity: Severity) => void): void {
    for (const severity of SEVERITIES)
      this.marks[severity].forEach((bits, byte) => {
        for (let bit = 0; bits >>> bit; bit++) if ((bits >>> bit) & 1) visit(byte * 8 + bit, severity);
      });
  }

  /** What it found in one record. Where the particulars were not kept, the rule speaks for them. */
  at(slot: number, seq: number, side: Finding['side']): Finding[] {
    const kept = this.bySlot.get(slot);
    if (kept) return kept;
    const { id: rule, title, fix } = this.rule;
    return SEVERITIES.filter((severity) => ((this.marks[severity][slot >>> 3] ?? 0) >>> (slot & 7)) & 1).map(
      (severity) => ({ rule, severity, message: `${title}.`, fix, seq, side, count: 1, lastSeq: seq }),
    );
  }
}
