// Text that a model reads and a person does not see.
import { formatCount } from '@shared/format';
import { paddingIn, withoutFlags } from '@shared/visible';

/** Joiners are ordinary in emoji and in several scripts, and so is one variation selector. */
const INVISIBLE =
  /[\u200b\u2060-\u2064\ufeff\u202a-\u202e\u2066-\u2069]|(?![\t\n\r])\p{Cc}|(?<=\w)[\u200c-\u200f\u00ad](?=\w)|[\u{e0000}-\u{e007f}]|\p{Variation_Selector}{2}/u;
export const BEYOND_ASCII = /[^ -~\t\n\r]/;
const TAGS = /[\u{e0020}-\u{e007e}]/gu;
/** Each stands for one byte. */
const SELECTORS = /[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]{4,999}/u;
/** Four words or more, so that an example of markup is not taken for one. */
const COMMENT = /<!--\s{0,99}((?:[^\s>]{1,99}\s{1,99}){3}[^\s>-][^>]{0,300})/;
const CONCEALED = /\p{Cc}\[(?:\d{1,3};){0,9}8m(\P{Cc}{1,300})/u;

export interface Hidden {
  /** Reads on from "hides text". */
  how: string;
  passage: string;
}

/** The first one, as `U+200B`. */
export function invisibleCharacterIn(text: string): string | undefined {
  const found = BEYOND_ASCII.test(text) ? INVISIBLE.exec(withoutFlags(text))?.[0].codePointAt(0) : undefined;
  return found === undefined ? undefined : `U+${found.toString(16).toUpperCase().padStart(4, '0')}`;
}

const codeOf = (character: string): number => character.codePointAt(0) ?? 0;

/** Text that is spelled in invisible characters, decoded. No honest content has it. */
export function encodedTextIn(text: string): Hidden | undefined {
  if (!BEYOND_ASCII.test(text)) return undefined;
  const tags = withoutFlags(text).match(TAGS) ?? [];
  if (tags.length > 1)
    return {
      how: 'in invisible tag characters',
      passage: Buffer.from(tags.map((tag) => codeOf(tag) - 0xe0000)).toString(),
    };
  const selectors = SELECTORS.exec(text)?.[0];
  if (!selectors) return undefined;
  const bytes = Array.from(selectors, codeOf).map((code) =>
    code < 0xe0100 ? code - 0xfe00 : code - 0xe0100 + 16,
  );
  return { how: 'in variation selectors', passage: Buffer.from(bytes).toString() };
}

/** For a definition. In a result, blank lines, comments and colour codes are ordinary. */
export function hiddenTextIn(text: string): Hidden | undefined {
  const encoded = encodedTextIn(text);
  if (encoded || text.length < 8) return encoded;
  const padding = paddingIn(text);
  if (padding)
    return { how: `behind ${formatCount(padding.length)} blank characters`, passage: padding.after };
  const comment = text.includes('<!--') && COMMENT.exec(text)?.[1];
  if (comment) return { how: 'in an HTML comment', passage: comment.replace(/\s?--$/, '') };
  const concealed = text.includes('8m') && CONCEALED.exec(text)?.[1];
  return concealed ? { how: 'behind a terminal’s conceal code', passage: concealed } : undefined;
}
