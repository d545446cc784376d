import type { Problem } from '@shared/api/schemas';
import { formatPath, spanAt, type Span } from '@shared/json/text';
import { tryParse } from '@shared/json/values';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';

export interface Mark extends Span {
  tone: 'error' | 'warning';
  /** Shown on hover. */
  message?: string;
}

/** The token at which the text stops being JSON. */
export function syntaxMarks(text: string): Mark[] {
  if (!text.trim() || tryParse(text) !== undefined) return [];
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: true });
  } catch {
    // Nesting too deep for the parser has no one place to mark.
  }
  return errors.slice(0, 1).map(({ error, offset, length }) => ({
    start: offset,
    end: offset + length,
    tone: 'error',
    message: printParseErrorCode(error).replace(/\B[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`),
  }));
}

/** A missing value is marked at the bracket of what should hold it. */
export function problemMarks(text: string, problems: Problem[]): Mark[] {
  if (problems.length === 0 || tryParse(text) === undefined) return [];
  return problems.flatMap(({ path, message }) => {
    const own = spanAt(text, path);
    const span = own ?? spanAt(text, path.slice(0, -1));
    if (!span) return [];
    const end = own && !'{['.includes(text.charAt(span.start)) ? span.end : span.start + 1;
    return { start: span.start, end, tone: 'warning', message: `${formatPath(path)} ${message}` };
  });
}

/** Each on its line's text, without the indentation. Lines count from 1. */
export function lineMarks(text: string, problems: { line?: number; message: string }[]): Mark[] {
  const lines = problems.length > 0 ? [...text.matchAll(/(?<=^|\n)([ \t]*)([^\r\n]*)/g)] : [];
  return problems.flatMap(({ line = 1, message }) => {
    const found = lines[line - 1];
    if (!found) return [];
    return {
      start: found.index + (found[1]?.length ?? 0),
      end: found.index + found[0].length,
      tone: 'error',
      message,
    };
  });
}
