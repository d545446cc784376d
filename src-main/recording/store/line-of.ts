// A record as the line that stands for it in the file.
import { LIMITS } from '@shared/limits';
import { piecesOf } from '@shared/pieces';
import type { WireRecord } from '@shared/records';
import { LARGE_BYTES, LargeBytes } from '../../platform/large-bytes';

/** A record with a long text comes as bytes, with its newline. */
export function lineOf(record: WireRecord): string | Buffer {
  const text = 'text' in record ? record.text : undefined;
  if (text === undefined || text.length <= LARGE_BYTES) return JSON.stringify(record);
  // Escaping control characters can make a line too long for a string; base64 cannot.
  // oxlint-disable-next-line no-control-regex
  if (text.length > LIMITS.frameBytes / 2 && /[\0-\x08\x0e-\x1f]/.test(text))
    return JSON.stringify({ ...record, text: undefined, base64: Buffer.from(text).toString('base64') });
  return longLine(record, text);
}

/** Escapes the text piece by piece, since all at once would take three copies of it. */
function longLine(record: WireRecord, text: string): Buffer {
  // Only a key can hold these quotes unescaped.
  const [, start = '', end = ''] =
    /^(.*?[{,]"text":")(".*)$/s.exec(JSON.stringify({ ...record, text: '' })) ?? [];
  // No UTF-16 unit takes more than six bytes.
  const line = new LargeBytes(6 * (start.length + text.length + end.length) + 1);
  const add = (part: string): void => void line.grow(Buffer.byteLength(part)).write(part);
  add(start);
  for (const piece of piecesOf(text)) add(JSON.stringify(piece).slice(1, -1));
  add(`${end}\n`);
  return line.bytes;
}
