// Turns free text into regular expressions, one for payloads and one for the file that holds them.
import { unicodeEscape } from '@shared/visible';

export interface Patterns {
  /** Runs on a payload's text. */
  payload: RegExp;
  /** Runs on the file's bytes, read as Latin-1. It finds all that `payload` does, and a little more. */
  file: RegExp;
}

const inJsonString = (text: string): string => JSON.stringify(text).slice(1, -1);
const asciiOnly = (text: string): string => text.replace(/[\u0080-\uffff]/g, unicodeEscape);
const asFileBytes = (text: string): string => Buffer.from(inJsonString(text)).toString('latin1');
const literal = (text: string): string => text.replace(/[^]/g, unicodeEscape);

/** The text as typed, and as a server would write it inside a JSON string. */
function spellingsOf(text: string): string[] {
  const escaped = inJsonString(text);
  const inAscii = [escaped, escaped.toLowerCase(), escaped.toUpperCase()].map(asciiOnly);
  const distinct = new Map([...inAscii, escaped, text].map((form) => [form.toLowerCase(), form]));
  return [...distinct.values()];
}

/** Case is spelled out because the `i` flag would fold the bytes of UTF-8 as if they were Latin-1 letters. */
function sourceOf(spelling: string, encode: (char: string) => string): string {
  // The detail pane puts a space after a key's colon, which the wire may not have.
  const pieces = spelling.split(/(?<=":) ?(?=[^])/);
  const anyCase = (char: string): string => {
    const cases = [...new Set([char, char.toLowerCase(), char.toUpperCase()])].map(encode);
    if (cases.every((each) => each.length === 1)) return `[${cases.map(literal).join('')}]`;
    return `(?:${cases.map(literal).join('|')})`;
  };
  return pieces.map((piece) => [...piece].map(anyCase).join('')).join(' ?');
}

export function patternsFor(text: string): Patterns {
  const spellings = spellingsOf(text);
  const source = (encode: (char: string) => string): string =>
    spellings.map((spelling) => sourceOf(spelling, encode)).join('|');
  const inAsciiFile = source((char) => asciiOnly(inJsonString(char)));
  return {
    payload: new RegExp(source((char) => char)),
    file: new RegExp([...new Set([source(asFileBytes), inAsciiFile])].join('|'), 'g'),
  };
}
