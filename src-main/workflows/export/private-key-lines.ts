import { stripVTControlCharacters } from 'node:util';
import type { WireRecord } from '@shared/records';
import { PRIVATE_KEY_START } from '@shared/secrets/shapes';

/** A 16,384-bit key has fewer. */
const MOST_LINES = 250;

/** A key that is printed becomes one record for each line, perhaps behind a logger's prefix. This finds its lines. */
export class PrivateKeyLines {
  /** By type of record, since stdout and stderr interleave. */
  private readonly open = new Map<string, { lines: number; lastWord?: string }>();

  constructor(private readonly onLine: (base64: string) => void) {}

  read(record: WireRecord): void {
    if (!('text' in record) || !record.text) return;
    const { type, text } = record;
    const key = this.open.get(type);
    if (key) {
      const [line = '', end] = stripVTControlCharacters(text).split('-----END');
      for (const [base64] of line.matchAll(/[A-Za-z\d+/]{40,}={0,2}/g)) this.onLine(base64);
      // Only the line before the end may be short.
      if (end === undefined) key.lastWord = line.match(/[A-Za-z\d+/]+={0,2}/g)?.at(-1);
      else if (key.lastWord) this.onLine(key.lastWord);
      if (end !== undefined || ++key.lines > MOST_LINES) this.open.delete(type);
    }
    if (PRIVATE_KEY_START.test(text) && text.lastIndexOf('-----END') < text.lastIndexOf('-----BEGIN'))
      this.open.set(type, { lines: 0 });
  }
}
