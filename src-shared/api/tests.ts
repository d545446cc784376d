import { z } from 'zod';
import { type FuzzProgress, type FuzzReport, MAX_FUZZ_RUNS, MAX_FUZZ_SEED } from '../fuzz';
import type { JsonPath } from '../json/text';
import type { TestCoverage, TestFileProblem, TestResult } from '../test-results';
import { seq, session, takes } from './procedure';
import type { PlannedStep } from './replay';

export interface TestFileView {
  path: string;
  /** Its path from the folder. */
  name: string;
  tests: { name: string; line: number }[];
  environments: string[];
  problems: TestFileProblem[];
}

export interface TestFolderView {
  folder: string;
  files: TestFileView[];
  /** Why it cannot be listed or watched. */
  problem?: string;
}

/** A test that has run, is running or is about to. */
export interface TestProgress extends Omit<TestResult, 'status' | 'durationMs' | 'recording'> {
  /** In its file, from 0. */
  position: number;
  status: TestResult['status'] | 'waiting' | 'running';
  durationMs?: number;
  recording?: string;
  /** Its file has changed since, so its lines may be others. */
  stale: boolean;
}

export interface TestRunView {
  state: 'idle' | 'running' | 'stopping';
  watch: boolean;
  /** The latest of each test, from whichever run. */
  tests: TestProgress[];
  /** The rest is about the last run. */
  summary?: string;
  /** Why it did not start. */
  problems: TestFileProblem[];
  coverage?: TestCoverage;
}

/** One value of a response. */
export interface ValueRow {
  /** From the top of the response. It may go on into the JSON that a string holds. */
  path: JsonPath;
  kind: 'object' | 'list' | 'leaf';
  /** The start of a leaf's JSON, or how many members there are. */
  text: string;
}

export interface ResponseValues {
  rows: ValueRow[];
  /** How many more there are. */
  omitted: number;
  /** The step that made this call, or was made from it. */
  step?: { file: string; test: string };
}

export interface FuzzView {
  state: 'running' | 'ended';
  report: FuzzReport;
  progress?: FuzzProgress;
  /** Why it did not start, or ended early. */
  problem?: string;
  /** By the failure's position. */
  saved: Record<number, string>;
}

const path = z.array(z.union([z.string(), z.number()]));
const file = { session, file: z.string() };
const made = { ...file, seqs: z.array(seq), picks: z.array(z.object({ seq, path })), name: z.string() };

const choice = z.object({
  /** By default every file, and in it every test. */
  file: z.string().optional(),
  position: z.number().int().nonnegative().optional(),
  environment: z.string().optional(),
  /** On the session's server, in place of each file's own. */
  here: z.boolean().optional(),
});
export type TestChoice = z.infer<typeof choice>;

/** Topic `tests` for the folder and its files, and `test-run` for a run or fuzzing. */
export const testProcedures = {
  testFolder: takes({ session }).gives<TestFolderView>(),
  /** It is remembered for the server. */
  chooseTestFolder: takes({ session, folder: z.string().min(1) }).gives(),
  testFileText: takes(file).gives<string>(),
  testFileProblems: takes({ text: z.string() }).gives<TestFileProblem[]>(),
  /** Refuses if the file no longer holds `before`. */
  writeTestFile: takes({ ...file, text: z.string(), before: z.string() }).gives(),

  runTests: takes({ session, choice }).gives(),
  /** The first lets the cleanup run, and the second does not. */
  stopTests: takes({ session }).gives(),
  /** Whether the last run is repeated when a test file or the server's code changes. */
  watchTests: takes({ session, on: z.boolean() }).gives(),
  testRun: takes({ session }).gives<TestRunView | undefined>(),

  /** The calls that a test can be made of. One that a client makes by itself is listed only as `seq`. */
  testCalls: takes({ session, seq: seq.optional() }).gives<PlannedStep[]>(),
  /** What `saveAsTest` would write. `seqs` has the calls that come along too. `file` starts at the folder. */
  previewTest: takes(made).gives<{ text: string; name: string; seqs: number[]; appends: boolean }>(),
  saveAsTest: takes(made).gives<{ file: string; line: number }>(),
  responseValues: takes({ session, seq }).gives<ResponseValues>(),
  /** Gives the assertion as its line. Where the call has a step it goes into that `file`, and else nowhere. */
  assertValue: takes({ session, seq, path }).gives<{ text: string; file?: string; line?: number }>(),
  /** Takes back the last assertion that went into a file, unless the file has changed since. */
  undoAssertion: takes({ session, seq }).gives(),

  /** `unsafe` says why a tool is fuzzed only on request. Topic `lists`. */
  fuzzTools: takes({ session }).gives<{ name: string; unsafe?: string }[]>(),
  /** `mayWrite` has those of `tools` that the user has allowed though they are unsafe. */
  startFuzz: takes({
    session,
    tools: z.array(z.string()).min(1),
    mayWrite: z.array(z.string()),
    runs: z.number().int().min(1).max(MAX_FUZZ_RUNS).optional(),
    seed: z.number().int().min(0).max(MAX_FUZZ_SEED).optional(),
  }).gives(),
  stopFuzz: takes({ session }).gives(),
  fuzzRun: takes({ session }).gives<FuzzView | undefined>(),
  /** Writes it as a test file into the folder. */
  saveFuzzFailure: takes({ session, position: z.number().int().nonnegative() }).gives(),
};
