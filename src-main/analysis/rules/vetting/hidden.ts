import { withoutFlags } from '@shared/visible';

/** Joiners are ordinary in emoji and in several scripts, and so is one variation selector. */
const INVISIBLE =
  /[\u200b\u2060-\u2064\ufeff\u202a-\u202e\u2066-\u2069]|(?![\t\n\r])\p{Cc}|(?<=\w)[\u200c-\u200f\u00ad](?=\w)|[\u{e0000}-\u{e007f}]|\p{Variation_Selector}{2}/u;
const BEYOND_ASCII = /[^ -~\t\n\r]/;

/** The first one, as `U+200B`. */
export function invisibleCharacterIn(text: string): string | undefined {
  const found = BEYOND_ASCII.test(text) ? INVISIBLE.exec(withoutFlags(text))?.[0].codePointAt(0) : undefined;
  return found === undefined ? undefined : `U+${found.toString(16).toUpperCase().padStart(4, '0')}`;
}
