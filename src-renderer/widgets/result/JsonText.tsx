import { eachToken } from '@shared/json/text';
import { type ReactNode, useMemo } from 'react';

/** Each colour is an element, and too many would stall the window. What follows them stays plain. */
const MOST_PIECES = 3000;

function coloured(text: string): ReactNode[] {
  const pieces: ReactNode[] = [];
  let done = 0;
  eachToken(text, (start, end) => {
    const first = text.charAt(start);
    if ('{}[],:'.includes(first)) return false;
    const kind = first !== '"' ? 'literal' : text[end] === ':' ? 'key' : 'string';
    pieces.push(
      text.slice(done, start),
      <span key={start} className={`json-${kind}`}>
        {text.slice(start, end)}
      </span>,
    );
    done = end;
    return pieces.length >= MOST_PIECES;
  });
  return [...pieces, text.slice(done)];
}

/** JSON text as it is given, coloured. It may be cut off. */
export function JsonText({ text }: { text: string }): ReactNode {
  return <pre>{useMemo(() => coloured(text), [text])}</pre>;
}
