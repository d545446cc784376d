import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '@shared/format';
import { FRAME_LIMIT_TEXT, LIMITS } from '@shared/limits';
import { UsageError } from './errors';

/** The bytes of an argument that is text, `@file`, or `@-` for stdin. */
export async function argumentBytes(argument: string): Promise<Buffer> {
  if (!argument.startsWith('@')) return Buffer.from(argument);
  const path = argument.slice(1);
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error)}`);
  });
  if (bytes.length > LIMITS.frameBytes)
    throw new UsageError(`${path} is past the limit of one frame, ${FRAME_LIMIT_TEXT}.`);
  return bytes;
}
