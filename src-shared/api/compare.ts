import { z } from 'zod';
import { seq, session, takes } from './procedure';

/** What a response or a definition belongs to. */
export interface Subject {
  method: string;
  /** The tool, prompt, resource or capability; empty if the method has none. */
  name: string;
}

export interface Difference {
  path: string;
  /** Exact JSON; undefined on the side that has nothing there. */
  before?: string;
  after?: string;
  /** Why it does not count: its path is ignored, or it only repeats a value that was ignored or replaced. */
  excused?: 'ignored' | 'follows';
  /** The rule that ignores it, for this subject alone, or the one that does so already. */
  rule: string;
  /** What it looks like, if it is likely to change on every run. */
  volatile?: 'time' | 'id';
}

/** Two values, laid out for a side-by-side diff. */
export interface SideBySide {
  before: string;
  after: string;
  clipped: boolean;
  /** Up to a limit, with their values cut short. */
  differences: Difference[];
  differenceCount: number;
}

export interface ComparedRow extends Subject {
  id: string;
  /** `tool`, `resource`, `template`, `prompt`, `capability`, `instructions` or `response`. */
  noun: string;
  change: 'added' | 'removed' | 'changed' | 'same';
  /** Each way in which a client of the earlier server may now fail. */
  breaking: string[];
  /** For a response, the start of its call's arguments and the two durations. */
  preview?: string;
  beforeMs?: number;
  afterMs?: number;
}

export interface ComparisonView {
  /** Goes up with each comparison that is made. */
  version: number;
  rows: ComparedRow[];
  /** What could not be compared. */
  notes: string[];
  /** Rules for what looks volatile. */
  suggested: string[];
}

/** One stretch of a recording, from a start of the server to the next. */
export interface RunView {
  /** From 1. */
  number: number;
  started: string;
}

/** A recording's file, or one run in it. */
const side = z.object({ path: z.string(), run: z.number().int().positive().optional() });
export type ComparedSide = z.infer<typeof side>;

const frame = z.object({ session, seq });

export const compareProcedures = {
  /** Topic `lists`. */
  runs: takes({ session }).gives<RunView[]>(),
  /** Undefined if the user chose none. */
  chooseRecording: takes({}).gives<string | undefined>(),
  /** It leaves out the paths that the session's recording ignores. Topic `calls`. */
  comparison: takes({ session, before: side, after: side }).gives<ComparisonView>(),
  /** A row of the session's last comparison. */
  comparedRow: takes({ session, row: z.string(), version: z.number() }).gives<SideBySide | undefined>(),
  compareFrames: takes({ before: frame, after: frame }).gives<SideBySide>(),
  /** Topic `replay`. */
  ignoredPaths: takes({ session }).gives<string[]>(),
  /** Saves the change in the session's recording. */
  changeIgnored: takes({
    session,
    add: z.array(z.string()).optional(),
    remove: z.string().optional(),
  }).gives(),
};
