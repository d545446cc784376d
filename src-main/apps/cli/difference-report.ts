// Differences as the command line gives them.
import type { Difference, Subject } from '@shared/api/compare';
import { quoteCommandLine } from '@shared/command-line';
import { formatCount, messageOf } from '@shared/format';
import { RawJson } from '@shared/json/exact';
import { compact } from '@shared/json/text';
import type { JsonObject } from '@shared/json/values';
import { type Command, InvalidArgumentError } from 'commander';
import { print, warn } from './terminal';
import { OpenedRecording } from '../../recording/store/opened-recording';
import { parseRule } from '../../analysis/diff/ignore-rules';
import { counts, suggestedRules } from '../../analysis/diff/classify';
import { excerpts } from '../../analysis/diff/side-by-side';

const DIFFERENCES_PRINTED = 20;
const RULES_SUGGESTED = 10;

export function addIgnoreOption(command: Command): Command {
  return command.option(
    '--ignore <path>',
    'leave out a path such as $.result.id, $..created or TOOL:$.result.items[*].id; repeatable',
    (text: string, earlier: string[] = []) => {
      try {
        return [...earlier, parseRule(text).text];
      } catch (error) {
        throw new InvalidArgumentError(messageOf(error));
      }
    },
  );
}

/** Says on stderr what could not be read. */
export async function readRecording(file: string): Promise<OpenedRecording> {
  const recording = await OpenedRecording.read(file);
  for (const notice of recording.notices) warn(`note: ${file}: ${notice}`, 'yellow');
  return recording;
}

export function differencesJson({ method, name }: Subject, differences: Difference[]): JsonObject[] {
  const exact = (text?: string): RawJson | null => (text === undefined ? null : new RawJson(compact(text)));
  return differences.filter(counts).map(({ path, before, after }) => ({
    method,
    name: name || null,
    path,
    before: exact(before),
    after: exact(after),
    change: before === undefined ? 'added' : after === undefined ? 'removed' : 'changed',
  }));
}

/** For each difference its path, then `-` before and `+` after. */
export function differenceLines(differences: Difference[]): string[] {
  const counted = differences.filter(counts);
  const lines = counted.slice(0, DIFFERENCES_PRINTED).flatMap((difference) => {
    const [before, after] = excerpts(difference, 200);
    return [difference.path, ...(before ? [`- ${before}`] : []), ...(after ? [`+ ${after}`] : [])];
  });
  const more = counted.length - DIFFERENCES_PRINTED;
  return more > 0 ? [...lines, `and ${formatCount(more)} more, which --json gives`] : lines;
}

export function printDifferences(differences: Difference[]): void {
  for (const line of differenceLines(differences))
    print([`    ${line}`, line.startsWith('-') ? 'red' : line.startsWith('+') ? 'green' : undefined]);
}

export function suggestIgnoring(responses: { differences: Difference[] }[]): void {
  const rules = suggestedRules(responses).slice(0, RULES_SUGGESTED);
  if (rules.length === 0) return;
  warn('These look like times or random ids. To leave them out, add:', 'yellow');
  for (const rule of rules) warn(`  ${quoteCommandLine(['--ignore', rule])}`);
}
