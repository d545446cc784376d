// A test's failures as text, for the terminal, JUnit and the HTML report alike.
import { quoteCommandLine } from '@shared/command-line';
import type { TestFailure, TestResult } from '@shared/test-results';

export interface PlacedFailure extends TestFailure {
  file: string;
  /** The step's title. */
  step?: string;
  stderr?: string[];
  /** The command that shows its frame. */
  open?: string;
}

/** In the order in which they happened. */
export function failuresOf({
  file,
  line,
  recording,
  steps,
  failures,
  connectionFailure,
}: TestResult): PlacedFailure[] {
  const open = (seq?: number): string =>
    quoteCommandLine(['wirelens', 'open', ...(seq ? ['--frame', String(seq)] : []), recording]);
  const { message, advice, evidence } = connectionFailure ?? {};
  return [
    ...(message
      ? [{ file, line, message, advice, stderr: evidence?.flatMap((text) => text.split('\n')), open: open() }]
      : []),
    ...failures.map((failure) => ({ file, ...failure, open: open(failure.seq) })),
    ...steps.flatMap(({ title, cleanup, stderr, failures: own }) =>
      own.map((failure) => ({
        file,
        step: cleanup ? `cleanup, ${title}` : title,
        ...failure,
        stderr,
        open: open(failure.seq),
      })),
    ),
  ];
}

/** `next` is the failure that is printed after it: what the two share is said once. */
export function failureLines(failure: PlacedFailure, next?: PlacedFailure): string[] {
  const { file, line, step, message, expected, actual, advice, stderr = [], open } = failure;
  const details: [label: string, text?: string][] = [
    ['expected', expected],
    ['actual', actual],
    ['fix', advice],
    ...(next?.stderr === stderr ? [] : stderr).map((text): [string, string] => [
      step ? 'stderr' : 'evidence',
      text,
    ]),
    ['frame', next?.open === open ? undefined : open],
  ];
  return [
    `${file}:${line}: ${step ? `${step}: ` : ''}${message}`,
    ...details.flatMap(([label, text]) => (text === undefined ? [] : `  ${`${label}:`.padEnd(9)} ${text}`)),
  ];
}
