import type { StepStatus } from '@shared/api/replay';
import { formatCount, formatDuration, plural } from '@shared/format';
import { stringifyExact } from '@shared/json/exact';
import { visible } from '@shared/visible';
import { type Step, wasEdited } from '../../analysis/diff/plan';
import { counts } from '../../analysis/diff/classify';
import { shownReplacements } from '../../analysis/diff/known-changes';
import type { StepResult } from '../../workflows/replay/replay';
import { differenceLines, differencesJson, printDifferences } from './difference-report';
import type { JunitCase } from './junit';
import { print, type Style } from './terminal';

const STYLES: Record<StepStatus, Style> = {
  same: 'green',
  different: 'yellow',
  failed: 'red',
  'not sent': 'red',
  skipped: 'dim',
};
const JUNIT_KINDS = {
  different: 'failure',
  failed: 'error',
  'not sent': 'error',
  skipped: 'skipped',
} as const;

export const titleOf = ({ method, name }: Step): string => visible(name ? `${method} ${name}` : method);

export function planLine(step: Step): string {
  const why = wasEdited(step.flows[0]) ? 'its request was edited' : 'no recorded response';
  const mark = step.skip ? `[not sent: ${why}]` : step.mayWrite && '[may change things]';
  return [String(step.number).padStart(3), titleOf(step), step.preview, mark].filter(Boolean).join('  ');
}

export function printResult({
  step,
  status,
  message,
  beforeMs,
  afterMs,
  differences,
  replaced,
}: StepResult): void {
  const times = [beforeMs, afterMs].map((time) =>
    time === undefined ? 'no response' : formatDuration(time),
  );
  print([status.padEnd(9), STYLES[status]], ` ${String(step.number).padStart(3)}  ${titleOf(step)}`, [
    status === 'skipped' || status === 'not sent' ? '' : `  ${times.join(' → ')}`,
    'dim',
  ]);
  if (message) print(`    ${message}`);
  for (const [before, after] of shownReplacements(replaced))
    print([`    sent ${after} in place of ${before}`, 'dim']);
  printDifferences(differences);
}

function tally(results: StepResult[]): Record<StepStatus, number> {
  const totals = { same: 0, different: 0, failed: 0, 'not sent': 0, skipped: 0 };
  for (const { status } of results) totals[status]++;
  return totals;
}

export function summaryLine(results: StepResult[]): string {
  return Object.entries(tally(results))
    .filter(([, count], position) => count > 0 || position < 2)
    .map(([status, count]) => `${formatCount(count)} ${status}`)
    .join(', ');
}

export function resultsJson(results: StepResult[], findings?: object[]): string {
  const withStatus = (wanted: StepStatus): object[] =>
    results
      .filter(({ status }) => status === wanted)
      .map(({ step: { method, name, number }, message }) => ({
        method,
        name: name || null,
        message,
        step: number,
      }));
  const { same, different, failed, skipped } = tally(results);
  return stringifyExact({
    same,
    different,
    differences: results.flatMap(({ step, differences }) =>
      differencesJson(step, differences).map((difference) => ({ ...difference, step: step.number })),
    ),
    failed,
    skipped,
    failures: withStatus('failed'),
    notSent: withStatus('not sent'),
    findings,
  });
}

export function junitCase({ step, status, message, afterMs, differences }: StepResult): JunitCase {
  const counted = differences.filter(counts);
  return {
    name: `${step.number} ${titleOf(step)}`,
    milliseconds: afterMs,
    problem:
      status === 'same'
        ? undefined
        : {
            kind: JUNIT_KINDS[status],
            message: message ?? `${plural(counted.length, 'difference')}, the first at ${counted[0]?.path}`,
            details: differenceLines(differences).join('\n'),
          },
  };
}
