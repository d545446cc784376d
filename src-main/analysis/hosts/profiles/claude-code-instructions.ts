// Claude Code puts a server's instructions in its prompt, less what is invisible or could pass for its own markup.
import { wellFormed } from '../steps/results';

/** Invisible characters that are part of what is drawn. */
const DRAWN = [
  String.raw`\p{RGI_Emoji}`,
  String.raw`\p{Extended_Pictographic}[\ufe0e\ufe0f]`,
  String.raw`[\p{Script=Arabic}\p{Script=Devanagari}][\u200c\u200d]`,
].join('|');
const INVISIBLE = String.raw`[[\p{Cc}\p{Co}\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]--[\n\t]]`;

export function cleanInstructions(text: string): string {
  const escaped = wellFormed(text)
    .replaceAll(/\r\n?|[\v\f\u0085\u2028\u2029]/g, '\n')
    .replaceAll(/<(?! *\$?\d)/g, '&lt;');
  // The pattern of all emoji takes a while to compile.
  return /[^\n\t -~]/.test(escaped)
    ? escaped.replaceAll(new RegExp(`(${DRAWN})|${INVISIBLE}`, 'gv'), '$1')
    : escaped;
}
