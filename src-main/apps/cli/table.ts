// Columns of text, for every command that prints some.
import { visible } from '@shared/visible';
import { type Piece, print } from './terminal';

const GAP = '  ';
/** A longer cell pushes the rest of its own row aside, and not that of every row. */
const WIDEST_COLUMN = 48;

export interface TableOptions {
  /** The positions of the columns that are aligned to the right, as numbers are. */
  right?: number[];
  indent?: number;
}

/** Each row as the pieces of one line. A column is as wide as its widest cell, and no line ends in padding. */
export function tableLines(rows: Piece[][], { right = [], indent = 0 }: TableOptions = {}): Piece[][] {
  // A cell is measured as it will be shown, and stays on its line.
  const cells = rows.map((row) =>
    row.map((cell) =>
      typeof cell === 'string' ? { text: visible(cell) } : { text: visible(cell[0]), style: cell[1] },
    ),
  );
  const widths: number[] = [];
  for (const row of cells)
    row.forEach(
      ({ text }, column) =>
        (widths[column] = Math.max(widths[column] ?? 0, Math.min(text.length, WIDEST_COLUMN))),
    );
  return cells.map((row) => {
    const last = row.findLastIndex(({ text }) => text !== '');
    return row.slice(0, last + 1).flatMap(({ text, style }, column): Piece[] => {
      const width = widths[column] ?? 0;
      const padded = right.includes(column) ? text.padStart(width) : text.padEnd(column === last ? 0 : width);
      return [column === 0 ? ' '.repeat(indent) : GAP, [padded, style]];
    });
  });
}

/** On stdout. */
export function printTable(rows: Piece[][], options?: TableOptions): void {
  for (const line of tableLines(rows, options)) print(...line);
}

/** Without styles, for stderr or a help text. */
export function tableText(rows: Piece[][], options?: TableOptions): string[] {
  return tableLines(rows, options).map((line) =>
    line.map((piece) => (typeof piece === 'string' ? piece : piece[0])).join(''),
  );
}
