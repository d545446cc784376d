import { z } from 'zod';
import type { InterceptRule } from '../intercept/rule';
import type { HeldFrame } from '../intercept/state';
import type { Side } from '../records';
import type { Difference } from './compare';
import { seq, session, takes } from './procedure';

export interface RuleView {
  rule: InterceptRule;
  applied: number;
  /** Who set it: whoever asks, the file of `--rules`, or another window. */
  from: 'caller' | 'file' | 'other';
}

/** Of a tap or a mock that is running. */
export interface ProxyState {
  recording?: string;
  /** In the order in which they are tried. */
  rules: RuleView[];
  /** Oldest first. */
  held: HeldFrame[];
}

/** One thing that a rule, a lock or the user did to a call, as the recording has it. */
export interface InterceptStep {
  /** Of the step's own record, and of the frame that it is about. */
  seq: number;
  frame: number;
  message: string;
  rule?: string;
  /** Who got something else than that frame. */
  to?: Side;
  /** Set where that was a changed copy of the frame. It has the first few. */
  changes?: { differences: Difference[]; count: number };
}

const held = { session, id: z.string() };

export const interceptProcedures = {
  /** Null where no running process records this session. Topic `intercept`. */
  interception: takes({ session }).gives<ProxyState | null>(),
  heldText: takes(held).gives<string | undefined>(),
  /** In place of the window's earlier ones. Gives what is wrong with them, if they were not taken. */
  setInterceptRules: takes({ session, rules: z.array(z.unknown()) }).gives<
    { field: string; message: string } | undefined
  >(),
  resumeHeld: takes({ ...held, text: z.string().optional() }).gives(),
  respondToHeld: takes({ ...held, text: z.string() }).gives(),
  dropHeld: takes(held).gives(),
  /** The first `count` of the call that this request is part of. They never change. */
  interceptSteps: takes({ session, seq, count: z.number().int().positive() }).gives<InterceptStep[]>(),
  /** The exact result or error that a request got, for a rule to start from. */
  responseToOverride: takes({ session, seq }).gives<{ field: 'result' | 'error'; text: string } | null>(),
};
