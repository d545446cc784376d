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

export function isAppMessage(index: RecordIndex, slot: number): boolean {
  const kind = index.kind[slot] ?? 0;
  return kind >= Kind.appRequest && kind <= Kind.appNotification;
}

/** A JSON-RPC or HTTP request. */
export function isRequest(index: RecordIndex, slot: number): boolean {
  const kind = index.kind[slot];
  return kind === Kind.request || kind === Kind.httpRequest || kind === Kind.appRequest;
}

/** The frame that a record belongs to: itself, the one that its HTTP exchange sent, or the one that it reports as abandoned. */
function frameAbout(index: RecordIndex, slot: number): number {
  if (isHttp(index, slot)) return frameSentIn(index, slot);
  return isFrame(index, slot) ? slot : index.parentOf(slot);
}

/** `server/discover`, or a record of its exchange. Legacy servers reject it, which is no fault. */
export function isDiscovery(index: RecordIndex, slot: number): boolean {
  return index.methodAt(frameAbout(index, slot)) === 'server/discover';
}

/** Likewise for an `initialize` that went out while a slow server had not yet responded to `server/discover`. */
export function isOvertaken(index: RecordIndex, slot: number): boolean {
  const frame = frameAbout(index, slot);
  if (index.methodAt(frame) !== 'initialize') return false;
  const request = isRequest(index, frame) ? frame : index.partnerOf(frame);
  const discovery = index.requests.get('server/discover')?.findLast((sent) => sent < request) ?? NONE;
  return discovery !== NONE && index.partnerOf(discovery) > request && !index.has(discovery, Flag.error);
}

/** A request shares its response's error, which counts once. A rejected `server/discover` does not count. */
export function countsAsError(index: RecordIndex, slot: number): boolean {
  return (
    index.has(slot, Flag.error | Flag.invalid) &&
    !isRequest(index, slot) &&
    !isDiscovery(index, slot) &&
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

/** For a request, until its flow ends. For a response or an HTTP record, between the two halves. */
export function durationOf(recording: Recording, slot: number): number | undefined {
  const { index } = recording;
  const other = index.outcomeAt(slot) ? index.endOf(slot) : index.partnerOf(slot);
  if (other === NONE || other >= recording.visible) return undefined;
  return Math.abs((index.t[other] ?? 0) - (index.t[slot] ?? 0));
}
