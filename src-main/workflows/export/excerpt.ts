import { formatCount } from '@shared/format';
import { visible } from '@shared/visible';

/** A text as a report shows it: with nothing in it unseen, and with a word on what was clipped. */
export interface Excerpt {
  text: string;
  clipped?: string;
}

export function excerpt(text: string, most: number): Excerpt {
  if (text.length <= most) return { text: visible(text, '\n\t') };
  return {
    text: visible(text.slice(0, most).replace(/[\ud800-\udbff]$/, ''), '\n\t'),
    clipped: `Clipped to the first ${formatCount(most)} characters.`,
  };
}
