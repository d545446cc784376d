import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { realpath, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '@shared/format';
import { despiteReaders } from '../../platform/replace-file';
import { isSameFile } from '../../platform/same-file';
import { filesInUse } from '../../recording/store/holds';
import { RecordingError } from '../../recording/store/record-line';

type Chunks = AsyncIterable<string | Buffer>;

/** Writes a private file whole or not at all, and never over `input`, by any of its names. */
export async function writeOutput(path: string, chunks: Chunks, input: string): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const partial = `${target}.${process.pid}.part`;
  try {
    const to = statSync(path, { throwIfNoEntry: false });
    if (to && isSameFile(input, path))
      throw new RecordingError(`${path} is the recording itself. Choose another file.`);
    if (filesInUse().has(target)) throw new RecordingError(`${path} is in use. Choose another file.`);
    // A device or a pipe cannot be replaced.
    if (to && !to.isFile()) return await pipeline(chunks, createWriteStream(path));
    await pipeline(chunks, createWriteStream(partial, { mode: 0o600 }));
    await despiteReaders(() => rename(partial, target));
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    throw new RecordingError(`Cannot write ${path}: ${messageOf(error).replace(/, \w+ '.*/, '')}.`);
  }
}

export function copyRecording(input: string, path: string): Promise<void> {
  const bytes = async function* (): Chunks {
    yield* createReadStream(input);
  };
  return writeOutput(path, bytes(), input);
}
