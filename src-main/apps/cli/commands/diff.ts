import { formatCount } from '@shared/format';
import { stringifyExact } from '@shared/json/exact';
import { InvalidArgumentError } from 'commander';
import { type Compared, Comparison } from '../../../analysis/diff/comparison';
import { runsOf } from '../../../analysis/diff/runs';
import type { Recording } from '../../../recording/store/recording';
import type { CliCommand } from '../command';
import {
  addIgnoreOption,
  differencesJson,
  printDifferences,
  readRecording,
  suggestIgnoring,
} from '../difference-report';
import { EXIT, UsageError } from '../errors';
import { print, printJson } from '../terminal';

interface DiffOptions {
  ignore?: string[];
  runs?: number[];
  json?: boolean;
}

const STYLES = { added: 'green', removed: 'red', changed: 'yellow', same: 'dim' } as const;

function twoRuns(text: string): number[] {
  if (!/^\d+,\d+$/.test(text)) throw new InvalidArgumentError('It takes two numbers, such as 1,3.');
  return text.split(',').map(Number);
}

export const command: CliCommand<DiffOptions> = {
  define: (diff) =>
    addIgnoreOption(
      diff
        .argument('<before>', 'a recording')
        .argument('[after]', 'another; without it, the server before and after its last restart'),
    )
      .option('--runs <a,b>', 'compare these runs: 1 is up to the first restart', twoRuns)
      .option('--json', 'print JSON, with the values exact'),

  async run({ args: [first = '', second], options, serverCommand }) {
    if (serverCommand.length > 0)
      throw new UsageError('diff compares recordings. To compare one with a live server, use replay.');
    const before = await readRecording(first);
    let after = before;
    try {
      if (second !== undefined) after = await readRecording(second);
      const [from, to] = options.runs ?? (second === undefined ? aroundLastRestart(before) : []);
      const ignored = [before, after].flatMap(({ annotations }) => annotations.ignoredPaths);
      const comparison = new Comparison({ recording: before, run: from }, { recording: after, run: to }, [
        ...ignored,
        ...(options.ignore ?? []),
      ]);
      const changed = comparison.rows.filter(({ change }) => change !== 'same');
      if (comparison.rows.length === 0)
        throw new UsageError(['They have nothing to compare.', ...comparison.notes].join(' '));
      (options.json ? reportJson : reportText)(comparison, changed);
      suggestIgnoring(changed);
      return changed.length > 0 ? EXIT.no : EXIT.done;
    } finally {
      for (const recording of new Set([before, after])) await recording.close();
    }
  },
};

function aroundLastRestart(recording: Recording): number[] {
  const { length } = runsOf(recording);
  if (length < 2)
    throw new UsageError(
      `The server was not restarted in ${recording.path}. Name a second recording to compare it with.`,
    );
  return [length - 1, length];
}

function reportJson({ rows, notes }: Comparison, changed: Compared[]): void {
  printJson(
    stringifyExact({
      same: rows.length - changed.length,
      different: changed.length,
      differences: changed.flatMap((row) => differencesJson(row, row.differences)),
      breaking: changed.flatMap(({ method, name, breaking }) =>
        breaking.map((message) => ({ method, name, message })),
      ),
      notes,
    }),
  );
}

function reportText({ rows, notes }: Comparison, changed: Compared[]): void {
  for (const { change, noun, method, name, preview, breaking, differences } of changed) {
    const title = [noun === 'response' ? `response to ${method}` : noun, name].filter(Boolean).join(' ');
    print([change.padEnd(8), STYLES[change]], [title, 'bold'], [preview ? ` ${preview}` : '', 'dim']);
    for (const message of breaking) print([`    breaking: ${message}`, 'red']);
    if (change === 'changed') printDifferences(differences);
  }
  for (const note of notes) print([note, 'dim']);
  const breaking = changed.filter((row) => row.breaking.length > 0).length;
  print(
    `${formatCount(rows.length - changed.length)} same, ${formatCount(changed.length)} different`,
    breaking > 0 ? `, ${formatCount(breaking)} breaking` : '',
  );
}
