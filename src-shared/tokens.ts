import { plural } from './format';

/** OpenAI's encoding. Other vendors' models count differently, so a figure is always shown with this name. */
export const TOKENIZER = 'o200k_base';

/** In characters. A longer text would take many seconds, and fits no model's context. */
export const LONGEST_COUNTED = 5_000_000;

/** Null if any of them was not counted. */
export const totalTokens = (counts: (number | null)[]): number | null =>
  counts.reduce((sum, count) => (sum === null || count === null ? null : sum + count), 0);

export const formatTokens = (count: number | null): string =>
  count === null ? 'too long to count' : plural(count, 'token');
