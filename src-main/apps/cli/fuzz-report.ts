// What `wirelens fuzz` prints.
import { quoteCommandLine } from '@shared/command-line';
import { clip, formatCount, plural } from '@shared/format';
import {
  FUZZ_INPUTS,
  type FuzzFailure,
  type FuzzProgress,
  type FuzzReport,
  gapsOf,
  NOT_REPEATED,
  verdictOf,
} from '@shared/fuzz';
import { RawJson, stringifyExact } from '@shared/json/exact';
import { indent } from '@shared/json/text';
import { pushTo } from '@shared/push-to';
import { visible } from '@shared/visible';
import { clearStatus, showStatus } from './status-line';
import { printTable } from './table';
import { print, type Style, warn } from './terminal';

/** The file that each failure was saved to. */
export type SavedFailures = Map<FuzzFailure, string>;

const STYLES: Record<ReturnType<typeof verdictOf>, Style> = {
  ok: 'green',
  incomplete: 'yellow',
  failed: 'red',
};
const LONGEST_ARGUMENTS = 400;
const REDRAW_MS = 100;

/** A terminal gets one line that changes. A log gets a line for each tool. */
export function progressLine(): { show(progress: FuzzProgress): void; clear(): void } {
  const { stderr } = process;
  let last = { position: 0, shrinking: false, at: 0 };
  const show = ({ tool, position, total, shrinking }: FuzzProgress): void => {
    const isDue = stderr.isTTY && (shrinking !== last.shrinking || Date.now() > last.at + REDRAW_MS);
    if (position === last.position && !isDue) return;
    last = { position, shrinking, at: Date.now() };
    const start = `[${position}/${total}] ${clip(visible(tool.name), 40)}`;
    if (!stderr.isTTY) return warn(`${start}: ${plural(tool.planned, 'call')}`);
    showStatus(`${start}: ${tool.calls}/${tool.planned}${shrinking ? ', shrinking a failure' : ''}`);
  };
  return { show, clear: clearStatus };
}

export function fuzzJson(report: FuzzReport, saved: SavedFailures): string {
  const { failures, notes, tools } = report;
  return indent(
    stringifyExact({
      ...report,
      tools: tools.map((tool) => ({ ...tool, verdict: verdictOf(tool, failures) })),
      failures: failures.map((failure) => ({
        ...failure,
        arguments: new RawJson(failure.arguments),
        file: saved.get(failure),
      })),
      notes: notes.map((note) => ({ ...note, arguments: new RawJson(note.arguments) })),
    }),
  );
}

export function printFuzz(report: FuzzReport, saved: SavedFailures): void {
  const { tools, failures, notes, skipped, seed, recording } = report;
  printTable(
    tools.map((tool) => {
      const verdict = verdictOf(tool, failures);
      const counts = [plural(tool.calls, 'call'), `${formatCount(tool.succeeded)} succeeded`];
      return [[verdict, STYLES[verdict]], tool.name, ...counts, [gapsOf(tool).join(' '), 'dim']];
    }),
    { right: [2, 3] },
  );
  for (const failure of failures) printFailure(failure, saved.get(failure));
  if (notes.length > 0) print('\n', ['Notes', 'bold']);
  for (const note of notes) {
    print(`  ${visible(note.tool)}: ${note.message}`);
    print([`    ${clip(note.arguments, 120)}`, 'dim']);
  }
  const byReason = new Map<string, string[]>();
  for (const { tool, reason } of skipped) pushTo(byReason, reason, visible(tool));
  if (byReason.size > 0) print('\n', ['Not called', 'bold']);
  for (const [reason, names] of byReason) print(`  ${names.join(', ')}: `, [reason, 'dim']);

  const calls = tools.reduce((sum, tool) => sum + tool.calls, 0);
  if (calls === 0) return;
  const called = tools.filter((tool) => tool.calls > 0).length;
  print(
    '\n',
    [plural(failures.length, 'failure'), failures.length > 0 ? 'red' : undefined],
    ` in ${plural(calls, 'call')} to ${called} of ${plural(tools.length + skipped.length, 'tool')}.`,
    ` To repeat the run, add --seed ${seed}.`,
  );
  print([`To see the frames: ${quoteCommandLine(['wirelens', 'open', recording])}`, 'dim']);
}

function printFailure(failure: FuzzFailure, file?: string): void {
  const { tool, kind, rule, input, count, message, stderr, repeats, seq } = failure;
  const what = rule ? `${kind} ${rule}` : kind;
  print('\n', [`${visible(tool)}: ${what}`, 'red'], ` on ${FUZZ_INPUTS[input]}`, [
    ` (#${seq}, ${plural(count, 'call')})`,
    'dim',
  ]);
  const { length } = failure.arguments;
  const size = length > LONGEST_ARGUMENTS ? ` (${plural(length, 'character')})` : '';
  print(`  ${clip(failure.arguments, LONGEST_ARGUMENTS)}`, [size, 'dim']);
  print(message.replace(/^/gm, '  '));
  for (const line of stderr) print([`    ${line}`, 'dim']);
  if (repeats === false) print([`  ${NOT_REPEATED}`, 'yellow']);
  if (file) print(`  Saved as ${file}`);
}
