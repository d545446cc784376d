import { formatCount } from './format';
import { eachToken } from './json/text';

/** The one honest use of tag characters: the flags of England, Scotland and Wales. */
const FLAG = /\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}/gu;
/** Control characters, line separators, whatever changes the direction of text, and what text can be encoded in unseen. */
const UNSEEN = new RegExp(
  `(${FLAG.source})|[\\p{Cc}\\p{Bidi_Control}\\p{Zl}\\p{Zp}\\u200b\\u2060-\\u2064\\ufeff\\u{e0000}-\\u{e007f}]|\\p{Variation_Selector}{2,999}`,
  'gu',
);
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
/** White space, and the letters that are drawn as a blank. */
const BLANKS = /[\s\u115f\u1160\u2800\u3164\uffa0]{6,}/g;
const LONGEST_GAP = { characters: 100, lines: 5 };

/** Writes the characters that could hide or disguise text as JSON escapes. Those in `keep` stay as they are. */
export function visible(text: string, keep = ''): string {
  // Most text is plain ASCII, and this test is much quicker.
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(UNSEEN, (found, flag?: string) =>
    flag || keep.includes(found)
      ? found
      : (SHORT_ESCAPES[found] ?? found.split('').map(unicodeEscape).join('')),
  );
}

export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export const withoutFlags = (text: string): string => text.replace(FLAG, '');

const isPadding = (gap: string): boolean =>
  gap.length > LONGEST_GAP.characters ||
  gap.split(/\r\n|[\n\v\f\r\u2028\u2029]/).length - 1 > LONGEST_GAP.lines;

/** The first run of blanks that is long enough to push the text after it out of sight. */
export function paddingIn(text: string): { length: number; after: string } | undefined {
  if (text.search(BLANKS) === -1) return undefined;
  for (const { 0: gap, index } of text.matchAll(BLANKS))
    if (isPadding(gap) && index + gap.length < text.length)
      return { length: gap.length, after: text.slice(index + gap.length) };
  return undefined;
}

const unpadded = (text: string): string =>
  text.replace(BLANKS, (gap) => (isPadding(gap) ? ` [${formatCount(gap.length)} blanks] ` : gap));

/** A server's prose for display, with nothing out of sight: padding becomes a count, and invisible characters escapes. */
export const revealed = (text: string): string => visible(unpadded(text.trimEnd()), '\n\r\t');

/** As `revealed`, for a row of a list. */
export const revealedLine = (text: string): string =>
  revealed(text)
    .replace(/[\s\u2800\u3164]+/g, ' ')
    .trim();

/** For JSON text that is shown cut short: padding in its strings becomes a count, and numbers keep their digits. */
export function unpaddedJson(json: string): string {
  let output = '';
  eachToken(json, (start, end) => {
    const token = json.slice(start, end);
    output += token.startsWith('"') ? JSON.stringify(unpadded(JSON.parse(token) as string)) : token;
  });
  return output;
}
