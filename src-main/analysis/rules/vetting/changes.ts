import { compareJson, type JsonDifference } from '@shared/json/compare';
import type { JsonPath } from '@shared/json/text';
import { LISTS, type ListSpec } from '@shared/lists';
import { unpaddedJson } from '@shared/visible';
import { excerpts } from '../../diff/side-by-side';
import { eachPage, itemsOf } from '../checks/lists';
import { quote, type Rule } from '../rule';
import { fieldName, instructionsIn } from './model-text';

const DIFFERENCES_PER_ITEM = 3;

function describe({ before, after }: Pick<JsonDifference, 'before' | 'after'>): string {
  const [old, fresh] = excerpts(
    { before: before && unpaddedJson(before), after: after && unpaddedJson(after) },
    200,
  );
  return old && fresh
    ? `changed from ${old} to ${fresh}`
    : fresh
      ? `was added: ${fresh}`
      : `was removed: ${old}`;
}

/** Compares each definition with the last one of its name, within one run of the server. */
export const watchDefinitions: Rule['watch'] = (report, tracker) => {
  const lists = new Map<ListSpec, { pass: number; items: Map<unknown, { item: object; pass: number }> }>();
  let instructions: string | undefined;
  const forget = (): void => {
    lists.clear();
    instructions = undefined;
  };

  const pages = eachPage((page) => {
    const { seen, list, first } = page;
    // Resources are data, which changes by right.
    if (list === LISTS.resources) return;
    const known = lists.get(list) ?? { pass: 0, items: new Map() };
    lists.set(list, known);
    if (first) known.pass++;
    for (const { item, path, tool } of itemsOf(page)) {
      const name = item[list.key];
      const earlier = known.items.get(name);
      // Twice in one pass is a duplicate, not a change.
      if (earlier?.pass === known.pass) continue;
      known.items.set(name, { item, pass: known.pass });
      if (!earlier) continue;
      const isMeta = ([field]: JsonPath): boolean => field === '_meta';
      const differences = compareJson(JSON.stringify(earlier.item), JSON.stringify(item), isMeta);
      for (const difference of differences.slice(0, DIFFERENCES_PER_ITEM)) {
        const subject = `The ${fieldName(difference.path)} of ${quote(name)}`;
        report(seen, `${subject} ${describe(difference)}.`, {
          path: [...path, ...difference.path],
          tool,
          key: subject,
        });
      }
    }
  });

  return {
    response(seen) {
      // Hosts that share a tap, and a new session, may be given other definitions.
      if (tracker.crowded) return;
      if (seen.method === 'initialize') forget();
      pages.response?.(seen);
      const text = instructionsIn(seen);
      if (text === undefined) return;
      const [before, after] = [instructions ?? text, text].map((each) => JSON.stringify(each));
      if (before !== after)
        report(seen, `The instructions ${describe({ before, after })}.`, {
          path: ['result', 'instructions'],
        });
      instructions = text;
    },
    runEnd: forget,
  };
};
