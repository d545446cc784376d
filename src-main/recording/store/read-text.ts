import { readSync } from 'node:fs';
import { free, LARGE_BYTES, LargeBytes } from '../../platform/large-bytes';

/** The text of some bytes of a file. */
export function readText(descriptor: number, offset: number, length: number): string {
  const bytes = length > LARGE_BYTES ? new LargeBytes(length).grow(length) : Buffer.allocUnsafe(length);
  const text = bytes.toString('utf8', 0, readSync(descriptor, bytes, 0, length, offset));
  free(bytes);
  return text;
}
