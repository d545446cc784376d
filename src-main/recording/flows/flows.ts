// Finds the flows of a recording. `until` is the last `seq` that counts: by default the recording's horizon, and
// `Infinity` for all of it wherever its playback stands.
import type { Side } from '@shared/records';
import { Flag, Kind, NONE } from '../store/record-index';
import type { Recording } from '../store/recording';
import { Flow } from './flow';

export interface FlowQuery {
  /** By default the client. */
  from?: Side;
  /** Also gives the retries, polls and server requests that are part of another flow. */
  nested?: boolean;
  until?: number;
}

/** In the order of their requests. */
export function* flows(
  recording: Recording,
  { from = 'client', nested, until }: FlowQuery = {},
): Generator<Flow> {
  const { index } = recording;
  const count = until === undefined ? recording.visible : index.countUpTo(until);
  for (let slot = 0; slot < count; slot++) {
    if (!index.outcomeAt(slot) || index.has(slot, Flag.fromServer) !== (from === 'server')) continue;
    if (nested || index.has(slot, Flag.batch) || index.parentOf(slot) === NONE)
      yield* inFrame(recording, slot, until);
  }
}

/** The client's calls of one method, newest first, without a look at any other record. */
export function* latestFlows(recording: Recording, method: string): Generator<Flow> {
  const { index } = recording;
  const slots = recording.requests(method);
  for (let position = slots.length - 1; position >= 0; position--) {
    const slot = slots[position] ?? NONE;
    if (index.parentOf(slot) !== NONE || slot === slots[position + 1]) continue;
    yield* inFrame(recording, slot)
      .filter((flow) => flow.method === method)
      .toReversed();
  }
}

/** The calls that became tasks, newest first. */
export function* taskFlows(recording: Recording): Generator<Flow> {
  for (const slot of recording.inView(recording.index.tasks).toReversed()) {
    const flow = new Flow(recording, slot);
    if (flow.task) yield flow;
  }
}

/** The flows that start at a record: one for a request, more for a batch, and none for anything else. */
export function flowsAt(recording: Recording, seq: number, until?: number): Flow[] {
  const slot = recording.index.slotOf(seq);
  return recording.index.outcomeAt(slot) ? inFrame(recording, slot, until) : [];
}

export function flowAt(recording: Recording, seq: number, until?: number): Flow | undefined {
  return flowsAt(recording, seq, until)[0];
}

/** The call that a frame is part of, be it a request, a response or a notification such as progress. */
export function flowOf(recording: Recording, seq: number, until?: number): Flow | undefined {
  const { index } = recording;
  const slot = index.slotOf(seq);
  const request = index.kind[slot] === Kind.response ? index.partnerOf(slot) : slot;
  const parent = index.parentOf(request);
  return flowAt(recording, index.seqAt(index.outcomeAt(parent) ? parent : request), until);
}

/** The request that a response is for. Unlike `flowOf`, it may be a retry or a poll. */
export function requestFor(recording: Recording, seq: number): Flow | undefined {
  const { index } = recording;
  const request = index.partnerOf(index.slotOf(seq));
  return index.outcomeAt(request) && new Flow(recording, request, Infinity);
}

/** For the log, which has one row for a frame: a batch counts as one flow. */
export function flowInSlot(recording: Recording, slot: number): Flow | undefined {
  return recording.index.outcomeAt(slot) && new Flow(recording, slot);
}

function inFrame(recording: Recording, slot: number, until?: number): Flow[] {
  if (!recording.index.has(slot, Flag.batch)) return [new Flow(recording, slot, until)];
  const requests = recording.arrivalAt(slot)?.parsed?.messages.filter(({ kind }) => kind === 'request') ?? [];
  return requests.map((member) => new Flow(recording, slot, until, member));
}
