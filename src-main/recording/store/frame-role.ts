// A frame's part in its call, for code that follows records as they arrive and has no use for a whole flow.
import { frameSentIn, isHttp } from './facts';
import { Flag, Kind, NONE } from './record-index';
import type { Recording } from './recording';

export interface FrameRole {
  /** For a response, that of its request. */
  method: string;
  request: boolean;
  /** A response that does not end its call. */
  interim: boolean;
}

export function frameRole({ index }: Recording, slot: number): FrameRole {
  return {
    method: index.methodAt(slot),
    request: index.kind[slot] === Kind.request,
    interim: index.has(slot, Flag.interim),
  };
}

/** The slots of the request that a record belongs to, and of the call that this is part of. */
export function requestsAround({ index }: Recording, slot: number): number[] {
  const frame = isHttp(index, slot) ? frameSentIn(index, slot) : slot;
  const request = index.kind[frame] === Kind.response ? index.partnerOf(frame) : frame;
  return [request, index.parentOf(request)].filter((each) => each !== NONE);
}
