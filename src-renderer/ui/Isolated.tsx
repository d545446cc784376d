import type { ReactNode } from 'react';
import { RIGHT_TO_LEFT } from './LongName';

/** JSON's quotes and braces, and the arrow between a request and its response, with the spaces around them. */
const DELIMITER = /(\s*["{}→]\s*)/;

/** One line of JSON or prose, in which each right-to-left string reads as such and leaves its neighbours in place. */
export function Isolated({ text }: { text: string }): ReactNode {
  if (!RIGHT_TO_LEFT.test(text)) return text;
  return text
    .split(DELIMITER)
    .map((piece, at) => (RIGHT_TO_LEFT.test(piece) ? <bdi key={at}>{piece}</bdi> : piece));
}
