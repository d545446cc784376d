import type { ReactNode } from 'react';

const TAIL = 8;
const graphemes = new Intl.Segmenter();
/** Two halves would lose the order of these scripts' words and the joins of their letters. */
export const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;

/** A name on one line. Where it does not fit it is cut in the middle, since names often differ only at the end. */
export function LongName({ name, className = '' }: { name: string; className?: string }): ReactNode {
  if (name.length <= TAIL * 2 || RIGHT_TO_LEFT.test(name))
    return (
      <span className={`truncate ${className}`} dir="auto">
        {name}
      </span>
    );
  const cut = graphemes.segment(name).containing(name.length - TAIL)?.index;
  // The style sheet draws the halves, so that the text stays whole for screen readers and for copying.
  return (
    <span className={`long-name ${className}`} data-head={name.slice(0, cut)} data-tail={name.slice(cut)}>
      <span>{name}</span>
    </span>
  );
}
