import type { Failure } from '@shared/records';
import type { Sink } from '../../platform/backpressure';

/** What serves one host, frame by frame: a mock's playback, or a real server behind a bridge. */
export interface Responder extends Sink {
  /** `seq` is the frame's place in the recording. */
  receive(frame: Buffer, seq?: number): void;
  /** Resolves once every request that can get a response has one. */
  settled(): Promise<void>;
  /** Resolves once nothing is left running. */
  close(): Promise<void>;
}

/** A responder's way to its host. */
export interface Outlet extends Sink {
  /** `request` is the id of the host's request that the frame belongs to, where that is known. `seq` is set where the responder has recorded it. */
  send(frame: Buffer, request?: string, seq?: number): void;
  /** Set where the outlet records what it sends. Otherwise that is up to the responder. */
  records?: boolean;
  /** The responder ended by itself. */
  lost(failure: Failure): void;
}

export type StartResponder = (outlet: Outlet) => Responder;

/** A tap or a mock at work. */
export interface Serving {
  /** Set where it listens on HTTP. */
  url?: string;
  /** Resolves if it ends by itself, with the failure if there was one. */
  ended: Promise<Failure | undefined>;
  stop(): Promise<void>;
}
