// What an id looks like, in a field and in a text.

/** Ever finer ways to cut a text. Each keeps its separators, at the odd positions. */
export const CUTS = [/([\s"'`,;()<>[\]{}]+)/, /([^\p{L}\p{N}_-]+)/u, /([_-]+)/] as const;
export const LONGEST_TEXT = 100_000;
const ID_WORD = /^(id|uuid|guid|handle|token|cursor|key|ref|uri|url|slug|number|session|ticket)s?$/;
/** These hold one of a few fixed words. */
const KIND_WORD = /^(status|state|type|kind|level|mode|role|format|unit|priority|category)$/;
/** Words in the names of tools and fields that do not say what kind of record is meant. */
const GENERIC = new Set(
  `create created add added new make open opened start insert save saved submit post put get read fetch show
  view list find search query update edit set patch delete remove close cancel stop use run call by to from
  for with as of the all my many is result structured content text data item value entry record row parent
  target source id uuid guid key ref uri url number`.split(/\s+/),
);

/** `noteIds`, `note_ids` and `note ids` give the same words. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ');
  return spaced.toLowerCase().match(/\p{L}+/gu) ?? [];
}

export const namesAnId = (key = ''): boolean => ID_WORD.test(wordsOf(key).at(-1) ?? '');
export const namesAKind = (key: string): boolean => KIND_WORD.test(wordsOf(key).at(-1) ?? '');

/** The kinds of record that a name speaks of: `order` for `create_order` and `orderId`, and none for `id`. */
export function nounsOf(name: string): string[] {
  const singular = (word: string): string =>
    word.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<=[^s][^s])s$/, '');
  return wordsOf(name)
    .map(singular)
    .filter((word) => !GENERIC.has(word));
}

/** Too odd to turn up twice by chance, unlike `3` or `pending`. */
export function isDistinctive(value: string): boolean {
  if (value.length < 6 || /\s/.test(value)) return false;
  if (/^[\d.-]+$/.test(value)) return value.length >= 9;
  return /\d/.test(value) || value.split(/[a-z][A-Z]/, 3).length > 2;
}

/** Such as `7` or `n12`: the same one can name a user and an order. */
export const isShortId = (value: string): boolean =>
  /\d/.test(value) && !/\s/.test(value) && !isDistinctive(value);

export const looksLikeId = (word: string): boolean => /\d/.test(word) || isDistinctive(word);

export const isTime = (value: string): boolean =>
  /^(\d{4}-\d\d-\d\d|\d?\d:\d\d:\d\d|1[5-9]\d{8}(\d{3})?(\.\d+)?$)/.test(value);

/** A string's content or a number's digits. */
export function plain(json: string | undefined): string | undefined {
  if (json === undefined || json.length > LONGEST_TEXT) return undefined;
  if (json.startsWith('"')) return JSON.parse(json) as string;
  return /^-?\d/.test(json) ? json : undefined;
}

/**
 * Whether the text in front of a number marks it as an id, as `id:`, `#` and `Created note` do and `Found`
 * does not. Gives the nouns that it names. `nouns` are the kinds of record that are known to be meant.
 */
export function idLabel(front: string, nouns: string[]): string[] | undefined {
  const words = wordsOf(front.slice(-60)).slice(-2);
  const last = words.at(-1) ?? '';
  const named = nounsOf(last);
  if (/\d\W*$/.test(front.slice(-60))) return undefined;
  if (front.endsWith('#') || ID_WORD.test(last)) return named;
  const isNew = words.length === 2 && /^(created|added|opened|new)$/.test(words[0] ?? '');
  return isNew || named.some((noun) => nouns.includes(noun)) ? named : undefined;
}
