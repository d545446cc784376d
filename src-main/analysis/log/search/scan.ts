// Finds the records that hold a text, in a stretch of a recording. Few lines are ever parsed.
import { closeSync, openSync, readSync } from 'node:fs';
import { eachToken } from '@shared/json/text';
import { asObject, tryParse } from '@shared/json/values';
import { textOf } from '../../../recording/store/payload';
import { type Patterns, patternsFor } from './patterns';

/** `start` and `end` are byte offsets, both between lines. */
export interface ScanJob {
  path: string;
  start: number;
  end: number;
  text: string;
}

/** A record up to the quote that opens its payload, as Wirelens writes it. Any other shape is parsed. */
const ENVELOPE = /\{"seq":\d+,"t":[\d.]+,"type":"(?:frame|stderr)",(?:"\w+":(?:\d+|"\w+"),)*"text":(?=")/y;
const BOOKKEEPING = new Set(['seq', 't', 'type', 'from', 'http', 'frame', 'request', 'event', 'by']);
/** A job covers at most this much, unless it is one long line. */
export const STRETCH_BYTES = 4 * 1024 * 1024;
/** A string this short stays in the young heap and in the cache, which makes a scan three times as fast. */
const PIECE_BYTES = 64 * 1024;
const NEWLINE = 10;

let reused: Buffer | undefined;
let latest: { text: string; patterns: Patterns } | undefined;

/** Gives where each matching line begins, counted from the job's `start`, in order. */
export function scanFile({ path, start, end, text }: ScanJob): Uint32Array {
  if (latest?.text !== text) latest = { text, patterns: patternsFor(text) };
  const size = end - start;
  const buffer =
    size > STRETCH_BYTES ? Buffer.allocUnsafe(size) : (reused ??= Buffer.allocUnsafe(STRETCH_BYTES));
  const file = openSync(path, 'r');
  try {
    return scanLines(buffer.subarray(0, readSync(file, buffer, 0, size, start)), latest.patterns);
  } finally {
    closeSync(file);
  }
}

export function scanLines(bytes: Buffer, patterns: Patterns): Uint32Array {
  const found: number[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = bytes.indexOf(NEWLINE, start + PIECE_BYTES) + 1 || bytes.length;
    for (const line of scanPiece(bytes.subarray(start, end), patterns)) found.push(start + line);
  }
  return new Uint32Array(found).toSorted();
}

function scanPiece(bytes: Buffer, { file, payload }: Patterns): number[] {
  const lines = bytes.toString('latin1');
  const found: number[] = [];
  const endOfLine = (at: number): number => (lines.indexOf('\n', at) + 1 || lines.length + 1) - 1;
  const parsedLineHolds = (start: number, end: number): boolean =>
    searchable(tryParse(bytes.toString('utf8', start, end))).some((value) => payload.test(value));

  file.lastIndex = 0;
  for (let start = 0, hit = file.exec(lines); hit; hit = file.exec(lines)) {
    // Looking forward is far quicker than looking back, and a common word is in the very next line.
    let end = endOfLine(start);
    if (end < hit.index) [start, end] = [lines.lastIndexOf('\n', hit.index) + 1, endOfLine(hit.index)];
    ENVELOPE.lastIndex = start;
    const quote = ENVELOPE.test(lines) ? ENVELOPE.lastIndex : undefined;
    if (quote !== undefined && hit.index <= quote) {
      file.lastIndex = quote + 1;
      continue;
    }
    const plain =
      quote !== undefined && file.lastIndex < textEnd(lines, quote, end) && !mayBeInEscape(lines, hit.index);
    if (plain || parsedLineHolds(start, end)) found.push(start);
    file.lastIndex = start = end + 1;
  }

  // No pattern can see into base64. Looking for the key's last characters is the quicker way to find it.
  for (let at = lines.indexOf('64"'); at !== -1; at = lines.indexOf('64"', at + 1)) {
    if (!lines.startsWith('"base', at - 5)) continue;
    const start = lines.lastIndexOf('\n', at) + 1;
    if (parsedLineHolds(start, endOfLine(at))) found.push(start);
  }
  return found;
}

function mayBeInEscape(lines: string, at: number): boolean {
  for (let back = 1; back <= 5; back++)
    if (lines[at - back] === '\\') return back === 1 || lines[at - back + 1] === 'u';
  return false;
}

/** Where the payload's string ends. The writer puts no other string directly after it. */
function textEnd(lines: string, quote: number, lineEnd: number): number {
  if (lines[lineEnd - 2] === '"') return lineEnd - 1;
  let last = quote;
  eachToken(lines, (_start, end) => (last = end) > 0, quote);
  return last;
}

/** A record's payload. For one that has none, such as an HTTP response, the values that it holds. */
function searchable(line: unknown): string[] {
  const record = asObject(line);
  if (typeof record.text === 'string') return [record.text];
  if (typeof record.base64 === 'string') return [textOf({ base64: record.base64 })];
  const values = Object.entries(record).flatMap(([key, value]) => (BOOKKEEPING.has(key) ? [] : [value]));
  const leaves: string[] = [];
  for (const value of values) {
    if (typeof value !== 'object') leaves.push(String(value));
    else for (const inner of Object.values(value ?? {})) values.push(inner);
  }
  return leaves;
}
