// What the index says about a record, as of the recording's horizon.
import { Flag, Kind, NONE, type RecordIndex } from './record-index';
import type { Recording } from './recording';

export function isFrame(index: RecordIndex, slot: number): boolean {
  return slot !== NONE && (index.kind[slot] ?? 0) <= Kind.invalid;
}

export function isHttp(index: RecordIndex, slot: number): boolean {
  const kind = index.kind[slot] ?? 0;
  return kind >= Kind.httpRequest && kind <= Kind.httpEnd;
}

/** A JSON-RPC or HTTP request. */
export function asks(index: RecordIndex, slot: number): boolean {
  return index.kind[slot] === Kind.request || index.kind[slot] === Kind.httpRequest;
}

/** The frame that a record belongs to: itself, the one that its HTTP exchange sent, or the one that it gives up. */
function frameAbout(index: RecordIndex, slot: number): number {
  if (isHttp(index, slot)) return frameSentIn(index, slot);
  return isFrame(index, slot) ? slot : index.parentOf(slot);
}

/** The era probe, or a record of its exchange. Every older server refuses it, which is no fault. */
export function isProbe(index: RecordIndex, slot: number): boolean {
  return index.methodAt(frameAbout(index, slot)) === 'server/discover';
}

/** Likewise for an `initialize` that went out while a slow server still owed the probe its result. */
export function isOvertaken(index: RecordIndex, slot: number): boolean {
  const frame = frameAbout(index, slot);
  if (index.methodAt(frame) !== 'initialize') return false;
  const request = asks(index, frame) ? frame : index.partnerOf(frame);
  const probe = index.requests.get('server/discover')?.findLast((sent) => sent < request) ?? NONE;
  return probe !== NONE && index.partnerOf(probe) > request && !index.has(probe, Flag.error);
}

/** A request shares its response's error, which counts once. Telling the era costs a refusal, which does not count. */
export function countsAsError(index: RecordIndex, slot: number): boolean {
  return (
    index.has(slot, Flag.error | Flag.invalid) &&
    !asks(index, slot) &&
    !isProbe(index, slot) &&
    !isOvertaken(index, slot)
  );
}

/** The frame that an HTTP record's exchange sent, or `NONE`. */
export function frameSentIn(index: RecordIndex, slot: number): number {
  return index.parentOf(index.kind[slot] === Kind.httpRequest ? slot : index.parentOf(slot));
}

/** The other half of an exchange, if it is in view. */
export function partnerInView(recording: Recording, slot: number): number {
  const partner = recording.index.partnerOf(slot);
  return partner < slot ? partner : recording.responseSlot(slot);
}

/** A request whose end lies past the horizon is still pending, and has not failed yet. */
export function flagsOf(recording: Recording, slot: number): number {
  const { index } = recording;
  let flags = index.flags[slot] ?? 0;
  if (flags & Flag.abandoned) {
    if ((index.givenUpBy.get(slot) ?? NONE) >= recording.visible)
      return (flags & ~(Flag.error | Flag.abandoned)) | Flag.pending;
    // A subscription lasts until it is given up, so that is no fault.
    if (index.methodAt(slot) === 'subscriptions/listen') flags &= ~Flag.abandoned;
  }
  if (recording.horizon === undefined || index.partnerOf(slot) < recording.visible) return flags;
  return (flags & ~(Flag.error | Flag.abandoned)) | (isFrame(index, slot) ? Flag.pending : 0);
}

export function durationOf(recording: Recording, slot: number): number | undefined {
  const partner = partnerInView(recording, slot);
  const { t } = recording.index;
  return partner === NONE ? undefined : Math.abs((t[partner] ?? 0) - (t[slot] ?? 0));
}
