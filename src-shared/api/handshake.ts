import type { ProcessStartEntry, Side } from '../records';
import { session, takes } from './procedure';

export interface HandshakeStep {
  seq: number;
  /** Milliseconds since initialization began. */
  t: number;
  /** Whose arrow it is. Without it, the step is something that Wirelens decided or noticed. */
  from?: Side;
  /** A protocol frame, as opposed to an event of the process or of HTTP. */
  frame?: boolean;
  label: string;
  detail?: string;
  /** The HTTP request or response that carried the frame. */
  via?: string;
  /** For a response: milliseconds since its request. */
  took?: number;
  tone?: 'ok' | 'warning' | 'error';
}

/** The newest initialization in a recording. */
export interface HandshakeView {
  steps: HandshakeStep[];
  /** Whether there were more steps than these. */
  cut: boolean;
  /** The last process that was started for it, with secrets masked. */
  process?: ProcessStartEntry;
  url?: string;
  sessionId?: string;
}

export const handshakeProcedures = {
  handshake: takes({ session }).gives<HandshakeView>(),
};
