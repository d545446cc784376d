import { z } from 'zod';
import type { Failure } from '../records';
import type { SideBySide, Subject } from './compare';
import { session, takes } from './procedure';

/** `not sent`: it needs a value from an earlier response, and the new one is not certain. */
export type StepStatus = 'same' | 'different' | 'failed' | 'not sent' | 'skipped';

/** One call of the recorded client, or one pass through the pages of a list. */
export interface PlannedStep extends Subject {
  /** From 1. */
  number: number;
  /** Its first request. */
  seq: number;
  /** The start of its arguments. */
  preview: string;
  /** It is not known to be read-only. */
  mayWrite: boolean;
  /** Why it is not sent. */
  skip?: string;
}

export interface StepView {
  status: StepStatus;
  /** Why it failed, was skipped or was not sent. */
  message?: string;
  beforeMs?: number;
  afterMs?: number;
}

export interface ReplayView {
  /** While it is paused its connection stays open. */
  state: 'running' | 'paused' | 'ended';
  /** The server's name. */
  target: string;
  /** The step that is under way, or that is next. */
  current?: number;
  /** By the step's number. */
  results: Record<number, StepView>;
  /** Why the server could not be reached. */
  failure?: Failure;
  /** Rules for what looks volatile. */
  suggested: string[];
  /** The run's own recording. */
  path: string;
}

export interface StepDetail extends SideBySide {
  /** The values that went out in place of the recorded ones. */
  replaced: [before: string, after: string][];
}

/** What the user has to see and give before a recording's own server is used. */
export interface Consent {
  facts: [label: string, value: string][];
  runsCode: boolean;
  savedAs?: string;
  secrets: { place: string; masked: string }[];
}

const target = z.discriminatedUnion('kind', [
  /** The session's own server. With `secrets` the user has given the `Consent`, which then lasts. */
  z.object({ kind: z.literal('own'), secrets: z.record(z.string(), z.string()).optional() }),
  z.object({ kind: z.literal('saved'), name: z.string() }),
  /** A command line, a URL or pasted configuration. */
  z.object({ kind: z.literal('typed'), text: z.string().max(1_000_000) }),
]);
export type ReplayTarget = z.infer<typeof target>;

export const replayProcedures = {
  /** Topic `calls`. */
  replayPlan: takes({ session }).gives<PlannedStep[]>(),
  /** Undefined where none is needed. With `again`, also where it has been given. */
  replayConsent: takes({ session, again: z.boolean() }).gives<Consent | undefined>(),
  /** Ends the session's earlier replay. With `pause` it stops after the first step. */
  startReplay: takes({ session, target, steps: z.array(z.number()), pause: z.boolean() }).gives(),
  continueReplay: takes({ session, pause: z.boolean() }).gives(),
  stopReplay: takes({ session }).gives(),
  /** Topic `replay`, as for the next. */
  replay: takes({ session }).gives<ReplayView | undefined>(),
  /** Before the step has run it has the recorded side alone. */
  replayStep: takes({ session, number: z.number() }).gives<StepDetail>(),
  /** Names and pins the run's recording, gives it the ignored paths, and opens it. Gives its session. */
  acceptReplay: takes({ session }).gives<string>(),
};
