import { formatDuration } from '@shared/format';
import { coverageLines, type TestResult, type TestRun, testsSummary } from '@shared/test-results';
import { visible } from '@shared/visible';
import { failureLines, failuresOf } from '../../workflows/test/failure-text';
import type { JunitCase } from './junit';
import { print, type Style } from './terminal';

const STYLES: Record<TestResult['status'], Style> = {
  passed: 'green',
  failed: 'red',
  error: 'red',
  stopped: 'yellow',
};

/** Each failure as its lines, and then the cleanup that did not run. A server's line break stays inside its line. */
function blocksOf(test: TestResult): string[][] {
  const failures = failuresOf(test);
  const leftOut = test.steps.filter(
    ({ cleanup, status }) => cleanup && status === 'skipped' && !test.connectionFailure,
  );
  return [
    ...failures.map((failure, at) => failureLines(failure, failures[at + 1])),
    ...leftOut.map(({ line, title, skipReason }) => [
      `${test.file}:${line}: cleanup, ${title}: Not sent. ${skipReason}`,
    ]),
  ].map((lines) => lines.map((line) => visible(line, '\t')));
}

export function printTest(test: TestResult): void {
  print([test.status.padEnd(8), STYLES[test.status]], visible(test.name), [
    `  ${formatDuration(test.durationMs)}`,
    'dim',
  ]);
  for (const [first, ...rest] of blocksOf(test)) {
    print([`  ${first}`, 'bold']);
    for (const line of rest) print(`  ${line}`);
  }
}

export function printSummary({ tests, coverage, durationMs }: TestRun): void {
  print();
  for (const line of coverageLines(coverage)) print([visible(line), 'dim']);
  print([testsSummary(tests), 'bold'], [`  ${formatDuration(durationMs)}`, 'dim']);
}

export function runJson({ tests, coverage, durationMs }: TestRun): string {
  const count = (wanted: string): number => tests.filter(({ status }) => status === wanted).length;
  const report = {
    passed: count('passed'),
    failed: count('failed'),
    errors: count('error'),
    durationMs,
    tests,
    coverage,
  };
  return JSON.stringify(report, (key, value: unknown) =>
    key === 'durationMs' && value ? Number((value as number).toFixed(2)) : value,
  );
}

export function testCase(test: TestResult): JunitCase {
  const { name, file, status, durationMs } = test;
  const lines = blocksOf(test).flat();
  const kind = status === 'error' ? 'error' : 'failure';
  return {
    name,
    className: file,
    milliseconds: durationMs,
    problem:
      status === 'passed' ? undefined : { kind, message: lines[0] ?? status, details: lines.join('\n') },
  };
}
