// Values that are known to be new on each run, so that they are no difference where they turn up again.
import { clip } from '@shared/format';
import type { JsonDifference } from '@shared/json/compare';
import type { JsonPath } from '@shared/json/text';
import { CUTS, isDistinctive, namesAnId, plain } from './ids';

export interface Replacement {
  before: string;
  after: string;
  /** The field that held it. Undefined for a word out of a text. */
  key?: string;
}

const keyAt = (path: JsonPath): string => String(path.findLast((key) => typeof key === 'string') ?? '');

/** The whole value, and the words that took each other's place in it. */
export function replacementsIn(difference: JsonDifference): Replacement[] {
  const [before, after] = [plain(difference.before), plain(difference.after)];
  if (!before || !after) return [];
  const key = keyAt(difference.path);
  const replacements: Replacement[] = [{ before, after, key: key === 'text' ? undefined : key }];
  if (!difference.before?.startsWith('"')) return replacements;
  for (const cut of CUTS.slice(0, 2)) {
    let [olds, news] = [before.split(cut), after.split(cut)];
    if (olds.length !== news.length) [olds, news] = [olds.filter(isDistinctive), news.filter(isDistinctive)];
    if (olds.length !== news.length) continue;
    olds.forEach((word, at) => {
      const other = news[at];
      // The digits of a date or a version are no ids.
      const standsAlone = key === 'text' || namesAnId(key) || isDistinctive(word);
      if (word && other && word !== other && word !== before && standsAlone)
        replacements.push({ before: word, after: other });
    });
  }
  return replacements;
}

/** The first few, short enough to show. */
export function shownReplacements(replacements: Replacement[]): [before: string, after: string][] {
  return [...new Map(replacements.map(({ before, after }) => [clip(before, 60), clip(after, 60)]))].slice(
    0,
    5,
  );
}

export function looksGenerated({ before, key }: Replacement): boolean {
  return isDistinctive(before) || namesAnId(key) || (key === undefined && /^\S*\d\S*$/.test(before));
}

export class KnownChanges {
  private readonly replacements = new Map<string, Replacement[]>();

  add(replacement: Replacement): void {
    const others = (this.replacements.get(replacement.before) ?? []).filter(
      ({ key }) => key !== replacement.key,
    );
    this.replacements.set(replacement.before, [...others, replacement]);
  }

  /** Whether these replacements are all that turns the one value into the other. */
  explains(difference: JsonDifference): boolean {
    const [before, after] = [plain(difference.before), plain(difference.after)];
    if (before === undefined || after === undefined || before === after) return false;
    const key = keyAt(difference.path);
    const isText = difference.before?.startsWith('"');
    const follows = (old: string, fresh: string | undefined, level: number): boolean => {
      if (old === fresh) return true;
      const fits = (replacement: Replacement): boolean =>
        replacement.after === fresh &&
        (isText || isDistinctive(old) || namesAnId(key) || replacement.key === key);
      if (this.replacements.get(old)?.some(fits)) return true;
      const cut = isText ? CUTS[level] : undefined;
      if (!cut || fresh === undefined) return false;
      const [olds, news] = [old.split(cut), fresh.split(cut)];
      return olds.length === news.length && olds.every((word, at) => follows(word, news[at], level + 1));
    };
    return follows(before, after, 0);
  }
}
