// Values that a server makes up anew on each run, such as handles and created ids, each with its new value.
import { clip } from '@shared/format';
import type { JsonDifference } from '@shared/json/compare';
import { eachToken, type JsonPath } from '@shared/json/text';

export interface Swap {
  before: string;
  after: string;
  /** The field that held it. Undefined for a word out of a text. */
  key?: string;
}

/** Ever finer ways to cut a text. Each keeps its separators, at the odd positions. */
const CUTS = [/([\s"'`,;()<>[\]{}]+)/, /([^\p{L}\p{N}_-]+)/u, /([_-]+)/];
const LONGEST_TEXT = 100_000;
const ID_WORDS = 'id|uuid|guid|handle|token|cursor|key|ref|uri|url|slug|number|session|ticket';
const ID_KEY = new RegExp(`(^|[^a-z])(${ID_WORDS})s?$`);

/** These hold one of a few fixed words. */
const KIND_KEY = /(^|_)(status|state|type|kind|level|mode|role|format|unit|priority|category)$/;

const snakeCase = (key: string): string => key.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase();
const namesAnId = (key: string | undefined): boolean => key !== undefined && ID_KEY.test(snakeCase(key));
const keyAt = (path: JsonPath): string => String(path.findLast((key) => typeof key === 'string') ?? '');

/** Too odd to turn up twice by chance, unlike `3` or `pending`. */
export function isDistinctive(value: string): boolean {
  if (value.length < 6 || /\s/.test(value)) return false;
  if (/^[\d.-]+$/.test(value)) return value.length >= 9;
  return /\d/.test(value) || value.split(/[a-z][A-Z]/, 3).length > 2;
}

/** A string's content or a number's digits. */
function plain(value: string | undefined): string | undefined {
  if (value === undefined || value.length > LONGEST_TEXT) return undefined;
  if (value.startsWith('"')) return JSON.parse(value) as string;
  return /^-?\d/.test(value) ? value : undefined;
}

/** The whole value, and the words that took each other's place in it. */
export function swapsIn(difference: JsonDifference): Swap[] {
  const [before, after] = [plain(difference.before), plain(difference.after)];
  if (!before || !after) return [];
  const key = keyAt(difference.path);
  const swaps: Swap[] = [{ before, after, key: key === 'text' ? undefined : key }];
  if (!difference.before?.startsWith('"')) return swaps;
  for (const cut of CUTS.slice(0, 2)) {
    let [olds, news] = [before.split(cut), after.split(cut)];
    if (olds.length !== news.length) [olds, news] = [olds.filter(isDistinctive), news.filter(isDistinctive)];
    if (olds.length !== news.length) continue;
    olds.forEach((word, at) => {
      const other = news[at];
      // The digits of a date or a version are no ids.
      const standsAlone = key === 'text' || namesAnId(key) || isDistinctive(word);
      if (word && other && word !== other && word !== before && standsAlone)
        swaps.push({ before: word, after: other });
    });
  }
  return swaps;
}

/** The first few, short enough to show. */
export function replacements(swaps: Swap[]): [before: string, after: string][] {
  return [...new Map(swaps.map(({ before, after }) => [clip(before, 60), clip(after, 60)]))].slice(0, 5);
}

export function looksMinted({ before, key }: Swap): boolean {
  return isDistinctive(before) || namesAnId(key) || (key === undefined && /^\S*\d\S*$/.test(before));
}

/** Such as `calm-otter` under `room`. Only its later use under that name, or as an id, shows it to be a handle. */
function mayBeHandle({ before, key }: Swap): boolean {
  return key !== undefined && /^(?=.*\p{L})\S{4,200}$/u.test(before) && !KIND_KEY.test(snakeCase(key));
}

export class Minted {
  /** What the client has sent of its own accord, and so was not minted. */
  private readonly chosen = new Set<string>();
  private readonly swaps = new Map<string, Swap[]>();

  add(swap: Swap): void {
    const others = (this.swaps.get(swap.before) ?? []).filter(({ key }) => key !== swap.key);
    this.swaps.set(swap.before, [...others, swap]);
  }

  /** Takes what looks minted from the differences of one reply. A value that only moved is not new. */
  learn(differences: JsonDifference[]): void {
    const swaps = differences.flatMap(swapsIn).filter((swap) => looksMinted(swap) || mayBeHandle(swap));
    const stillThere = new Set(swaps.map(({ after }) => after));
    for (const swap of swaps)
      if (!stillThere.has(swap.before) && !this.chosen.has(swap.before)) this.add(swap);
  }

  /** JSON text with the new values in place of the old, and every other byte as it was. */
  rewrite(json: string): { text: string; replaced: Swap[] } {
    const replaced: Swap[] = [];
    const keys: string[] = [''];
    const colon = /\s*:/y;
    let text = '';
    let copied = 0;
    eachToken(json, (start, end) => {
      const token = json.slice(start, end);
      colon.lastIndex = end;
      if (token === '{') keys.push('');
      else if (token === '}') keys.pop();
      else if (colon.test(json)) keys[keys.length - 1] = JSON.parse(token) as string;
      else {
        const value = plain(token);
        const fresh = value && this.renew(value, keys.at(-1) ?? '', replaced);
        // A short number may be an id of another kind later on.
        if (value && fresh === value && /^(?!\d{1,8}$)\S{4,200}$/.test(value)) this.chosen.add(value);
        if (fresh === value) return;
        const staysNumber = !token.startsWith('"') && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(fresh ?? '');
        text += json.slice(copied, start) + (staysNumber ? fresh : JSON.stringify(fresh));
        copied = end;
      }
    });
    return { text: text + json.slice(copied), replaced };
  }

  /** Whether these swaps are all that turns the one value into the other. */
  explains(difference: JsonDifference): boolean {
    const [before, after] = [plain(difference.before), plain(difference.after)];
    if (before === undefined || after === undefined || before === after) return false;
    const key = keyAt(difference.path);
    const isText = difference.before?.startsWith('"');
    const follows = (old: string, fresh: string | undefined, level: number): boolean => {
      if (old === fresh) return true;
      const fits = (swap: Swap): boolean =>
        swap.after === fresh && (isText || isDistinctive(old) || namesAnId(key) || swap.key === key);
      if (this.swaps.get(old)?.some(fits)) return true;
      const cut = isText ? CUTS[level] : undefined;
      if (!cut || fresh === undefined) return false;
      const [olds, news] = [old.split(cut), fresh.split(cut)];
      return olds.length === news.length && olds.every((word, at) => follows(word, news[at], level + 1));
    };
    return follows(before, after, 0);
  }

  private renew(value: string, key: string, replaced: Swap[], level = 0): string {
    const swap = this.swapFor(value, key, level === 0);
    if (swap) replaced.push(swap);
    const cut = CUTS[level];
    if (swap || !cut || this.swaps.size === 0) return swap?.after ?? value;
    const words = value.split(cut);
    return words.map((word, at) => (at % 2 ? word : this.renew(word, key, replaced, level + 1))).join('');
  }

  /** A plain value such as `3` is replaced only where it stands as an id. */
  private swapFor(value: string, key: string, isWhole: boolean): Swap | undefined {
    const known = this.swaps.get(value);
    if (!known) return undefined;
    const likeliest = known.findLast((swap) => swap.key === key) ?? known.at(-1);
    if (isDistinctive(value)) return likeliest;
    if (!isWhole) return /ur[il]$/i.test(key) && namesAnId(likeliest?.key) ? likeliest : undefined;
    const fits = namesAnId(key) || likeliest?.key === key || (value.length >= 4 && namesAnId(likeliest?.key));
    return fits ? likeliest : undefined;
  }
}
