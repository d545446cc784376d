// What a rule is shown.
import type { JsonPath } from '@shared/json/text';
import type { Message, ParsedFrame } from '@shared/messages';
import type { FrameEntry, HeaderList, HttpRequestEntry, Side, WireRecord } from '@shared/records';

/** The record that a finding is about, and whose fault it is. */
export interface Spot {
  slot: number;
  from: Side;
  /** For a message: the paths of its findings start at it. */
  message?: Message;
}

export interface ObservedFrame extends Spot {
  record: WireRecord<FrameEntry>;
  parsed: ParsedFrame;
}

export interface ObservedMessage extends ObservedFrame {
  message: Message;
  /** The message's own, or for a response its request's. Empty if there is none. */
  method: string;
  /** The protocol version in force for it. Undefined while the two sides have not settled on one. */
  protocolVersion?: string;
  modern: boolean;
  /** The request that it is or responds to. */
  call?: ObservedRequest;
  /** The HTTP exchange whose response carried it. */
  exchange?: Exchange;
  /** Kept by `inspect`. */
  shape?: ShapeReport;
}

/** What a walk through a message's params or result found. */
export interface ShapeReport {
  faults: { rule: string; path: JsonPath; problem: string; mild?: boolean }[];
  /** Each string that should be base64. */
  base64: { path: JsonPath; text: string }[];
}

/** What the rules keep in memory about a request, because a flow would read it from the file for each of them. */
export interface ObservedRequest extends Spot {
  seq: number;
  id: string;
  method: string;
  t: number;
  /** Dropped once the call is over, because it may be large. */
  params?: unknown;
  protocolVersion?: string;
  /** The version in its `_meta`, if that is a modern one. */
  claim?: string;
  /** As it stood before the present record. `abandoned` also covers one whose response a rule has reported as unusable. */
  state: 'open' | 'responded' | 'abandoned';
  /** The last value that was reported for it. */
  progress?: number;
  /** Set if it became a task, whose progress goes on under the same token. */
  task?: 'running' | 'ended';
}

/** One HTTP request that carries MCP traffic. */
export interface Exchange {
  slot: number;
  request: WireRecord<HttpRequestEntry>;
  /** The frame that is its body. */
  sent?: Spot & { kind: Message['kind']; method: string; call?: ObservedRequest };
  response?: { slot: number; status: number; headers: HeaderList };
  /** Its stream gave an event id, so it can be resumed. */
  resumable?: boolean;
}
