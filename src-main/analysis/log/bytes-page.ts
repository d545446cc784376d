import { isUtf8 } from 'node:buffer';
import type { BytesPage } from '@shared/api/log';
import { visible } from '@shared/visible';

export const PAGE_SIZE = 16 * 1024;
/** Eight to a line fit the detail pane at its usual width. */
const HEX_COLUMNS = 8;

export function bytesPage(bytes: Buffer, page: number, as: 'text' | 'hex'): BytesPage {
  const offset = Math.min(page * PAGE_SIZE, bytes.length);
  const end = offset + PAGE_SIZE;
  const text =
    as === 'hex'
      ? hexDump(bytes.subarray(offset, end), offset)
      : visible(bytes.toString('utf8', characterStart(bytes, offset), characterStart(bytes, end)));
  return { offset, size: bytes.length, pageSize: PAGE_SIZE, text, invalidAt: firstInvalidByte(bytes) };
}

/** Steps over the rest of a character, so that no page cuts one in two. */
function characterStart(bytes: Buffer, offset: number): number {
  if (offset === 0) return 0;
  let at = offset;
  while (at < offset + 3 && ((bytes[at] ?? 0) & 0xc0) === 0x80) at++;
  return at;
}

export function firstInvalidByte(bytes: Buffer): number | undefined {
  if (isUtf8(bytes)) return undefined;
  const text = bytes.toString('utf8');
  let offset = 0;
  for (let from = 0; ; offset += 3) {
    const replaced = text.indexOf('\ufffd', from);
    offset += Buffer.byteLength(text.slice(from, replaced));
    // The sender may have written a replacement character of its own.
    if (bytes.toString('hex', offset, offset + 3) !== 'efbfbd') return offset;
    from = replaced + 1;
  }
}

function hexDump(bytes: Buffer, firstOffset: number): string {
  const lines: string[] = [];
  for (let at = 0; at < bytes.length; at += HEX_COLUMNS) {
    const line = bytes.subarray(at, at + HEX_COLUMNS);
    const hex = line.toString('hex').replace(/../g, '$& ');
    const letters = line.toString('latin1').replace(/[^ -~]/g, '.');
    lines.push(
      `${(firstOffset + at).toString(16).padStart(7, '0')}  ${hex.padEnd(HEX_COLUMNS * 3)} ${letters}`,
    );
  }
  return lines.join('\n');
}
