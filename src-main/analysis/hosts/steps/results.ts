import { asArray, asObject, asString, definedFields, dig, type JsonObject } from '@shared/json/values';

export const textBlocks = (result: JsonObject): string[] =>
  asArray(result.content).flatMap((block) =>
    dig(block, 'type') === 'text' ? (asString(dig(block, 'text')) ?? []) : [],
  );

/** Stands in a predicted text for what changes from run to run, or is the host's own prose. */
export const GAPS = {
  path: '⟨the path of a file⟩',
  time: '⟨time⟩',
  advice: '⟨the host’s advice⟩',
  error: '⟨the host’s error message⟩',
  rest: '⟨a little more⟩',
} as const;

const ANY_GAP = new RegExp(Object.values(GAPS).join('|'));

/** Whether a text is the predicted one, character for character outside its gaps. */
export function isAsPredicted(predicted: string, actual: string): boolean {
  const [first = '', ...rest] = predicted.split(ANY_GAP);
  const last = rest.pop();
  if (last === undefined) return actual === predicted;
  let at = actual.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = at < 0 ? -1 : actual.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && actual.slice(at).endsWith(last);
}

export const blocksOf = (result: JsonObject): JsonObject[] => asArray(result.content).map(asObject);

/** The named fields that are there, as a host's parser writes them out again. */
export const inOrder = (value: unknown, ...keys: string[]): JsonObject =>
  definedFields(Object.fromEntries(keys.map((key) => [key, dig(value, key)])));

/** Half of a character becomes U+FFFD when the text is encoded. */
export const wellFormed = (text: string): string => text.replaceAll(/\p{Surrogate}/gu, '\uFFFD');

/** The longest start that takes no more than `bytes` in UTF-8. */
export const headBytes = (text: string, bytes: number): string =>
  text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
