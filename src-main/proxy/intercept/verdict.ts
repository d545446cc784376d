// What a forwarding path and the interceptor say to each other.
import { FRAME_LIMIT_TEXT } from '@shared/limits';
import type { Failure, HeaderList } from '@shared/records';

/** Where a frame travels. */
export interface Route {
  /** Names the frames among which a JSON-RPC id is unique: a stdio process, or an HTTP session. */
  connection: string;
  /** Set where hosts share the connection, so that only the HTTP exchange tells their ids apart. */
  exchange?: object;
  /** The host is on HTTP. */
  overHttp?: boolean;
}

export const STDIO_ROUTE: Route = { connection: 'stdio' };

/** How a tap or a mock on stdio ends when a rule disconnects its host. */
export const DISCONNECTED: Failure = { stage: 'lost', message: 'A rule disconnected the host.' };

export const PAST_LIMIT = `While there are rules or a lock, a frame past the limit of ${FRAME_LIMIT_TEXT} is not passed on.`;

/** What becomes of a frame of the host. */
export type Verdict =
  | { kind: 'forward'; bytes: Buffer }
  /** The host gets this in the server's place. */
  | { kind: 'respond'; bytes: Buffer }
  /** Only for a host on HTTP. */
  | { kind: 'status'; status: number; headers: HeaderList }
  | { kind: 'disconnect' }
  /** It goes nowhere, and the host has stopped waiting. */
  | { kind: 'nothing' };

/**
 * The interceptor wants a frame. Call this with the frame's `seq` once it is recorded. `decide` is called at most
 * once: at once where it can be, so that the frame keeps its place among the others.
 */
export type Claim<Outcome> = (seq: number, decide: (outcome: Outcome) => void) => void;
