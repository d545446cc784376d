// Evaluates a filter's terms from the index, without reading a record.
import type { NumberField, SlotTest, Subject, Trait } from '@shared/filter/subject';
import { isError, isInterrupted } from '@shared/outcome';
import { flowInSlot } from '../../recording/flows/flows';
import { durationOf, isHttp } from '../../recording/store/facts';
import { Flag, Kind } from '../../recording/store/record-index';
import type { Recording } from '../../recording/store/recording';

export function indexSubject(recording: Recording, contains: Subject['contains']): Subject {
  const { index } = recording;
  const ofKind =
    (kind: number, twin = kind): SlotTest =>
    (slot) =>
      index.kind[slot] === kind || index.kind[slot] === twin;
  const flagged =
    (flags: number): SlotTest =>
    (slot) =>
      index.has(slot, flags);
  const failed: SlotTest = (slot) => {
    const flow = flowInSlot(recording, slot);
    if (!flow) return index.has(slot, Flag.error) && index.partnerOf(slot) < recording.visible;
    // A subscription lasts until it is cancelled, so that is no fault.
    return isError(flow.outcome) || (isInterrupted(flow.outcome) && flow.method !== 'subscriptions/listen');
  };
  const traits: Record<Trait, SlotTest> = {
    request: ofKind(Kind.request, Kind.appRequest),
    response: ofKind(Kind.response, Kind.appResponse),
    notification: ofKind(Kind.notification, Kind.appNotification),
    error: (slot) => index.has(slot, Flag.invalid) || failed(slot),
    pending: (slot) =>
      index.kind[slot] === Kind.appRequest
        ? index.has(slot, Flag.pending)
        : flowInSlot(recording, slot)?.outcome === 'pending',
    invalid: flagged(Flag.invalid),
    stderr: ofKind(Kind.stderr),
    http: (slot) => isHttp(index, slot),
    app: (slot) =>
      index.has(slot, Flag.app) ||
      (index.kind[slot] === Kind.response && index.has(index.partnerOf(slot), Flag.app)),
    intercepted: flagged(Flag.intercepted),
    noted: (slot) => recording.annotations.notes.has(index.seqAt(slot)),
    finding: flagged(Flag.findingError | Flag.findingWarning | Flag.findingInfo),
  };
  const numbers: Record<NumberField, (slot: number) => number> = {
    status: (slot) => index.status[slot] || (index.kind[slot] === Kind.processExit ? 0 : NaN),
    duration: (slot) => durationOf(recording, slot) ?? NaN,
    size: (slot) => index.size[slot] ?? NaN,
    time: (slot) => index.t[slot] ?? NaN,
  };

  return {
    contains,
    trait: (trait) => traits[trait],
    number: (field) => numbers[field],
    from: (side) =>
      side === 'server'
        ? (slot) => index.has(slot, Flag.fromServer)
        : (slot) => !index.has(slot, Flag.fromServer) && (index.kind[slot] ?? 0) < Kind.connection,
    text(field, accepts) {
      if (field === 'id') return (slot) => index.id[slot] !== 0 && accepts(index.idAt(slot));
      // Labels repeat, so each is tested once.
      const verdicts = [false];
      return (slot) => {
        const label = (field === 'method' ? index.method : index.name)[slot] ?? 0;
        return (verdicts[label] ??= accepts(index.labels[label] ?? ''));
      };
    },
  };
}
