import { clip, messageOf } from '@shared/format';

/** Why a form's text cannot be sent. No text at all stands for `{}`. */
export function syntaxErrorIn(text: string): string | undefined {
  try {
    if (text.trim()) JSON.parse(text);
    return undefined;
  } catch (error) {
    return `Invalid JSON: ${clip(messageOf(error).replace(/( in JSON)? at position \d+/, ''), 200)}`;
  }
}
