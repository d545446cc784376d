import { eachToken } from '@shared/json/text';
import { type ReactNode, useMemo } from 'react';

/** Each colour is an element, and too many would stall the window. What follows them stays plain. */
const MOST_PIECES = 3000;
const DEEPEST_HANG = 24;

function coloured(text: string, mostPieces: number): ReactNode[] {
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
    return pieces.length >= mostPieces;
  });
  return [...pieces, text.slice(done)];
}

/** A line that wraps goes on under its own start, as in the editor. */
function lines(text: string): ReactNode[] {
  const drawn: ReactNode[] = [];
  let start = 0;
  for (let left = MOST_PIECES; start < text.length && left > 0;) {
    const line = text.slice(start, text.indexOf('\n', start) + 1 || text.length);
    const pieces = coloured(line, left);
    const hang = Math.min(line.length - line.trimStart().length + 2, DEEPEST_HANG);
    drawn.push(
      <div key={start} style={{ paddingLeft: `${hang}ch`, textIndent: `-${hang}ch` }}>
        {pieces}
      </div>,
    );
    start += line.length;
    left -= pieces.length;
  }
  return [...drawn, text.slice(start)];
}

/** JSON text as it is given, coloured. It may be cut off. */
export function JsonText({ text }: { text: string }): ReactNode {
  return <pre>{useMemo(() => lines(text), [text])}</pre>;
}
