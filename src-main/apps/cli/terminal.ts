// Everything that the CLI writes goes through here, so that a server's text cannot steer the terminal.
import { fstatSync, writeFileSync } from 'node:fs';
import { styleText } from 'node:util';
import { piecesOf } from '@shared/pieces';
import { visible } from '@shared/visible';
import { EXIT } from './errors';

export type Style = 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'dim' | 'bold';
/** Plain text, or text with a style. */
export type Piece = string | [text: string, style?: Style];

/** `wirelens log FILE | head` closes the pipe early, which is no fault. */
const CLOSED_PIPE = new Set(['EPIPE', 'ECONNRESET', 'EOF']);

/** On Windows, a handle that can be written to cannot always be asked what it is. */
function isFile(descriptor: number): boolean {
  try {
    return fstatSync(descriptor).isFile();
  } catch {
    return false;
  }
}

/** Output that cannot be written is exit 2. Not done on import: the window's thread has no stdout of its own. */
export function watchOutput(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', () => {});
  process.stdout.once('error', ({ code = '', message }: NodeJS.ErrnoException) => {
    if (CLOSED_PIPE.has(code)) return;
    warn(`error: Cannot write to stdout: ${message}`, 'red');
    process.once('exit', () => (process.exitCode = EXIT.usage));
  });
  // Node's stream for a file takes a short write for a whole one, so the write that fills a disk would pass.
  if (isFile(process.stdout.fd))
    // oxlint-disable-next-line no-underscore-dangle
    process.stdout._write = (chunk: Buffer, _encoding, done) => {
      try {
        writeFileSync(process.stdout.fd, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    };
}

function lineFor(stream: NodeJS.WriteStream, pieces: Piece[]): string {
  const coloured = stream.isTTY && !process.env.NO_COLOR;
  let line = '';
  for (const piece of pieces) {
    const [text, style] = typeof piece === 'string' ? [piece] : piece;
    const safe = visible(text.replaceAll('\r\n', '\n'), '\n\t');
    line += coloured && style ? styleText(style, safe, { validateStream: false }) : safe;
  }
  return line;
}

/** Lines for stderr that go out together, before anything else is written. */
let gathered = '';

function flush(): void {
  if (gathered !== '') process.stderr.write(gathered);
  gathered = '';
}

function writeLine(stream: NodeJS.WriteStream, text: string): void {
  flush();
  // Adding the newline to a very long text, or writing it whole, would first copy all of it.
  const pieces = [...piecesOf(text)];
  const last = pieces.pop() ?? '';
  for (const piece of pieces) stream.write(piece);
  stream.write(`${last}\n`);
}

/** A line of results, on stdout. */
export function print(...pieces: Piece[]): void {
  writeLine(process.stdout, lineFor(process.stdout, pieces));
}

let redirected: typeof warn | undefined;

/** A line about the run, on stderr. */
export function warn(text: string, style?: Style): void {
  if (redirected) redirected(text, style);
  else writeLine(process.stderr, lineFor(process.stderr, [[text, style]]));
}

/** As `warn`, for lines that may come in a flood. Those from one chunk of input take one system call. */
export function warnSoon(text: string, style?: Style): void {
  if (redirected) return redirected(text, style);
  if (gathered === '') queueMicrotask(flush);
  gathered += `${lineFor(process.stderr, [[text, style]])}\n`;
}

/** For a process with no stderr of its own. */
export function redirectWarnings(to: typeof warn): void {
  redirected = to;
}

/** A program gets the text exactly. A terminal gets the same JSON value, with what could steer it escaped. */
export function printJson(text: string): void {
  writeLine(process.stdout, process.stdout.isTTY ? visible(text, '\n\r\t') : text);
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}
