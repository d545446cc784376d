// The comparison with a lock file as text, JSON and JUnit.
import type { Difference } from '@shared/api/compare';
import { plural } from '@shared/format';
import { compact, formatPath } from '@shared/json/text';
import { RawJson } from '@shared/json/exact';
import { unpaddedJson } from '@shared/visible';
import {
  breaksLock,
  type DefinitionChange,
  type LockComparison,
  type Section,
} from '../../analysis/lock/definitions';
import { differenceLines, printDifferences } from './difference-report';
import type { JunitCase } from './junit';
import { print } from './terminal';

export const NOUNS: Record<Section, string> = {
  instructions: 'instructions',
  tools: 'tool',
  resources: 'resource',
  templates: 'template',
  prompts: 'prompt',
  skills: 'skill',
};
const STYLES = { added: 'green', removed: 'red', changed: 'yellow' } as const;

const titleOf = ({ section, name }: DefinitionChange): string =>
  section === 'instructions' ? section : `${NOUNS[section]} ${JSON.stringify(name)}`;

/** Values are shown cut short, so padding could push the change out of sight. */
const shown = ({ differences }: DefinitionChange): Difference[] =>
  differences.map(({ path, before, after }) => ({
    path: formatPath(path),
    before: before && unpaddedJson(before),
    after: after && unpaddedJson(after),
    rule: '',
  }));

function summaryOf({ changes, same, unchecked, unlocked }: LockComparison): string {
  return [
    `${plural(changes.length, 'change')} from the lock, ${plural(same, 'definition')} the same.`,
    unchecked.length > 0 &&
      `Not compared, since the server did not give them in full: ${unchecked.join(', ')}.`,
    unlocked.length > 0 && `Not in the lock: ${unlocked.join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function printLock(comparison: LockComparison): void {
  for (const change of comparison.changes) {
    print('  ', [change.change.padEnd(8), STYLES[change.change]], [titleOf(change), 'bold']);
    if (change.change !== 'removed') printDifferences(shown(change));
  }
  print('  ', [summaryOf(comparison), breaksLock(comparison) ? 'red' : undefined]);
}

/** For `stringifyExact`. */
export function lockJson(comparison: LockComparison): object {
  const exact = (text?: string): RawJson | null => (text === undefined ? null : new RawJson(compact(text)));
  return {
    passed: !breaksLock(comparison),
    ...comparison,
    changes: comparison.changes.map((change) => ({
      ...change,
      differences: change.differences.map(({ path, before, after }) => ({
        path: formatPath(path),
        before: exact(before),
        after: exact(after),
      })),
    })),
  };
}

export function lockCase(comparison: LockComparison): JunitCase {
  const message = summaryOf(comparison);
  if (!breaksLock(comparison)) return { name: 'lock', output: message };
  const lines = comparison.changes.flatMap((change) => [
    `${change.change} ${titleOf(change)}`,
    ...differenceLines(shown(change)),
  ]);
  return { name: 'lock', problem: { kind: 'failure', message, details: lines.join('\n') } };
}
