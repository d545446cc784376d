// Which records get a row in each mode, and in what order.
import type { LogMode } from '@shared/api/log';
import type { Term } from '@shared/filter/parse';
import { isHttp, isRequest } from '../../recording/store/facts';
import { Flag, Kind, NONE, type RecordIndex } from '../../recording/store/record-index';
import type { Recording } from '../../recording/store/recording';

export interface Layout {
  hasRow(slot: number): boolean;
  /** The response that shares a record's row, or `NONE`. */
  second(slot: number): number;
  /** The record whose group a row stands in: its call's first request, or itself. */
  group(slot: number): number;
  /** The record into whose row one with no row of its own is folded, or `NONE`. */
  holder(slot: number): number;
}

const WIRE: Layout = { hasRow: () => true, second: () => NONE, group: (slot) => slot, holder: () => NONE };
/** Terms that may be looking for an HTTP record. Free text has no key. */
const UNFOLDING_KEYS = new Set([undefined, 'is', 'status']);

export function layoutFor(recording: Recording, mode: LogMode, terms: Term[]): Layout {
  if (mode === 'wire') return WIRE;
  const { index } = recording;
  const unfolds = terms.some(({ negated, key }) => !negated && UNFOLDING_KEYS.has(key));
  const isResponse = (slot: number): boolean => !isRequest(index, slot) && index.partnerOf(slot) !== NONE;
  const selects = terms.some(({ negated }) => !negated);
  /** The lines that `server/discover` caused are folded into their first. */
  const isFurtherLine = (slot: number): boolean =>
    index.kind[slot] === Kind.stderr && index.parentOf(slot) !== NONE;
  return {
    hasRow(slot) {
      if (isFurtherLine(slot)) return selects;
      // The request's own row says that it came from a view.
      if (index.kind[slot] === Kind.appEvent) return index.parentOf(slot) === NONE;
      // A response with stray text in front of it keeps a row, to show that text.
      if (isResponse(slot)) return index.has(slot, Flag.invalid);
      return unfolds || !isHttp(index, slot) || standsOut(index, slot);
    },
    second: (slot) =>
      index.partner[slot] !== NONE && isRequest(index, slot) ? recording.responseSlot(slot) : NONE,
    group(slot) {
      const parent = index.parentOf(slot);
      return parent === NONE || isHttp(index, slot) || index.kind[slot] === Kind.other ? slot : parent;
    },
    holder(slot) {
      if (isResponse(slot)) return index.partnerOf(slot);
      if (isFurtherLine(slot) || index.kind[slot] === Kind.appEvent) return index.parentOf(slot);
      // In a damaged file, a record may name itself as its request.
      return isHttp(index, slot) && index.parentOf(slot) < slot ? index.parentOf(slot) : NONE;
    },
  };
}

/** An HTTP record that is not just a healthy way for a frame to travel. */
function standsOut(index: RecordIndex, slot: number): boolean {
  const parent = index.parentOf(slot);
  if (parent === NONE || index.has(slot, Flag.error | Flag.invalid | Flag.findingError | Flag.findingWarning))
    return true;
  if (index.kind[slot] === Kind.httpRequest) return (index.status[slot] ?? 0) >= 300;
  if (index.kind[slot] === Kind.httpBody) return index.status[parent] !== 202;
  return index.kind[slot] === Kind.sse && index.nameAt(slot) !== '';
}
