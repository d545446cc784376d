import { pushTo } from '@shared/push-to';
import { CUTS, idLabel, isShortId, isTime, looksLikeId } from './ids';

interface IdInText {
  word: string;
  /** `number` is a short one with nothing in front of it to mark it as an id. */
  kind: 'time' | 'long' | 'short' | 'number';
  /** Its kind and the word in front of it. */
  role: string;
  /** No word stands between it and the id before it. */
  follows: boolean;
  nouns: string[];
}

/** Each id in a recorded line, with the one in the new line that plays its part. `isAlike`: they differ only in ids. */
export function pairIds(
  old: string,
  fresh: string,
  isAlike: boolean,
  nouns: string[],
): [IdInText, string | undefined][] {
  const [olds, news] = [idsIn(old, nouns), idsIn(fresh, nouns)];
  const [before, after] = [positions(olds), positions(news)];
  return olds.map((id, at) => {
    // Two ids with the same word in front of them, or with none between them, are a list.
    const isListed = id.kind !== 'time' && (isInRow(olds, at) || before.get(id.role)?.length !== 1);
    if (fresh === old || (isAlike && !isListed && olds.length === news.length)) return [id, news[at]?.word];
    const [only = -1, second] = after.get(id.kind) ?? [];
    const isAlone = before.get(id.kind)?.length === 1 && second === undefined && !isInRow(news, only);
    return [id, isAlone && !isListed ? news[only]?.word : undefined];
  });
}

const isInRow = (found: IdInText[], at: number): boolean => [at, at + 1].some((each) => found[each]?.follows);

/** By kind and by role. */
function positions(found: IdInText[]): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  found.forEach(({ kind, role }, at) => [kind, role].forEach((label) => pushTo(groups, label, at)));
  return groups;
}

function idsIn(line: string, nouns: string[]): IdInText[] {
  let [front, previous] = ['', '^'];
  return line.split(CUTS[0]).flatMap((piece): IdInText | never[] => {
    const [, lead = '', word = ''] = /^([#*]*)(.*?)[.:!?*]{0,3}$/s.exec(piece) ?? [];
    const before = front + lead;
    front = (front + piece).slice(-60);
    if (!looksLikeId(word)) {
      if (/\p{L}/u.test(piece) && !/^(and|or)$/.test(piece)) previous = piece;
      return [];
    }
    const isShort = isShortId(word);
    const label = isShort && (word === line ? [] : idLabel(before, nouns));
    const kind = isTime(word) ? 'time' : isShort ? (label ? 'short' : 'number') : 'long';
    const [role, follows] = [`${kind} ${previous}`, previous === '' && kind !== 'time'];
    if (kind !== 'time') previous = '';
    return { word, kind, role, follows, nouns: [...nouns, ...(label || [])] };
  });
}
