// What a run of test files gives, for the terminal, the reports and the window.
import type { Failure } from './records';

export const TEST_FILE_EXTENSION = '.wirelens.yaml';

/** A mistake in a test file. No test runs while there is one. */
export interface TestFileProblem {
  file?: string;
  line?: number;
  message: string;
}

export interface TestFailure {
  line: number;
  message: string;
  /** Exact JSON or plain words, clipped. */
  expected?: string;
  actual?: string;
  /** The record that shows it, in the test's recording. */
  seq?: number;
  /** Set for a finding. */
  rule?: string;
  advice?: string;
}

export interface TestStepResult {
  line: number;
  /** Such as `call create_note`. */
  title: string;
  cleanup: boolean;
  /** `error` is a request that got no response. */
  status: 'passed' | 'failed' | 'error' | 'skipped';
  skipReason?: string;
  durationMs?: number;
  /** Its request. */
  seq?: number;
  failures: TestFailure[];
  /** Of a step that did not pass: the last lines that the server wrote during it. */
  stderr: string[];
}

export interface TestResult {
  file: string;
  line: number;
  name: string;
  /** `error`: the server could not be reached, crashed or kept silent. */
  status: 'passed' | 'failed' | 'error' | 'stopped';
  durationMs: number;
  /** The path of its recording. */
  recording: string;
  steps: TestStepResult[];
  /** Those that belong to no step, such as a finding in the initialization. */
  failures: TestFailure[];
  /** Why there was no connection. */
  connectionFailure?: Failure;
}

export interface TestCoverage {
  /** How many tools are listed. Null, like `untested`, where a server did not give its list. */
  tools: number | null;
  /** The tools that were never called. */
  untested: string[] | null;
  /** For each tool that was called, the arguments that were never sent. */
  unsentArguments: { tool: string; arguments: string[] }[];
  /** Called, but in no list: a typo, if the step expects an error. */
  unlisted: string[];
}

export interface TestRun {
  tests: TestResult[];
  coverage: TestCoverage;
  durationMs: number;
  /** It was stopped before its end. */
  stopped: boolean;
}

/** `index` is the test's position in the plan. Findings are added to a step only in `test-end`. */
export type TestEvent =
  | { type: 'test-start'; index: number; recording: string }
  | { type: 'step-end'; index: number; step: TestStepResult }
  | { type: 'test-end'; index: number; result: TestResult };

export function problemText({ file, line, message }: TestFileProblem): string {
  return file === undefined ? message : `${file}${line === undefined ? '' : `:${line}`}: ${message}`;
}

export function testsSummary(tests: TestResult[]): string {
  const words = { passed: 'passed', failed: 'failed', error: 'without a response', stopped: 'stopped' };
  return Object.entries(words)
    .map(([status, word]) => [tests.filter((test) => test.status === status).length, word] as const)
    .filter(([count], position) => count > 0 || position < 2)
    .map((pair) => pair.join(' '))
    .join(', ');
}

export function coverageLines({ tools, untested, unsentArguments, unlisted }: TestCoverage): string[] {
  return [
    tools === null || untested === null
      ? 'Coverage is unknown: there is no list of tools.'
      : `Tools called: ${tools - untested.length} of ${tools}.`,
    ...(untested?.length ? [`Never called: ${untested.join(', ')}`] : []),
    ...unsentArguments.map((each) => `Never sent to ${each.tool}: ${each.arguments.join(', ')}`),
    ...(unlisted.length > 0 ? [`Called, but not listed by the server: ${unlisted.join(', ')}`] : []),
  ];
}
