// What a running tap or mock says about its rules and the frames that they hold.
import type { Side } from '../records';
import type { InterceptRule } from './rule';

export interface HeldFrame {
  /** Unique within one tap or mock. It is not the JSON-RPC id. */
  id: string;
  /** Who sent it: `client` for a request, `server` for a response. */
  side: Side;
  /** Since when the host has waited, in ISO 8601. */
  since: string;
  /** The frame's place in the recording. */
  seq: number;
  /** Of the request. */
  method: string;
  name: string;
}

export interface RuleState {
  owner: string;
  rule: InterceptRule;
  /** How many requests it has applied to. */
  applied: number;
}

/** The owner of the rules of `--rules`, which come after all others. */
export const FILE_OWNER = 'file';
