// Everything that the CLI writes goes through here, so that a server's text cannot steer the terminal.
import { styleText } from 'node:util';
import { visible } from '@shared/visible';

export type Style = 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'dim' | 'bold';
/** Plain text, or text with a style. */
export type Piece = string | [text: string, style?: Style];

// `wirelens log FILE | head` closes the pipe early, which is no fault.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

function write(stream: NodeJS.WriteStream, pieces: Piece[]): void {
  const coloured = stream.isTTY && !process.env.NO_COLOR;
  const line = pieces.map((piece) => {
    const [text, style] = typeof piece === 'string' ? [piece] : piece;
    const safe = visible(text.replaceAll('\r\n', '\n'), '\n\t');
    return coloured && style ? styleText(style, safe, { validateStream: false }) : safe;
  });
  stream.write(`${line.join('')}\n`);
}

/** A line of results, on stdout. */
export function print(...pieces: Piece[]): void {
  write(process.stdout, pieces);
}

/** A line about the run, on stderr. */
export function warn(text: string, style?: Style): void {
  write(process.stderr, [[text, style]]);
}

/** A program gets the text exactly. A terminal gets the same JSON value, with what could steer it escaped. */
export function printJson(text: string): void {
  process.stdout.write(`${process.stdout.isTTY ? visible(text, '\n\r\t') : text}\n`);
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}
