import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const LONGEST_PAUSE_MS = 60;

/** Locks a path against other processes, and gives the function that lets go. */
export async function lock(
  path: string,
  waitMs: number,
  onCompromised: (error: Error) => void,
): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile');
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const deadline = performance.now() + waitMs;
  for (;;) {
    try {
      return await lockfile.lock(path, { realpath: false, onCompromised });
    } catch (error) {
      // The library's own retries would wait on a full or read-only disk too. Windows gives EPERM for a lock on its way out.
      const { code } = error as NodeJS.ErrnoException;
      if ((code !== 'ELOCKED' && code !== 'EPERM') || performance.now() > deadline) throw error;
      await setTimeout(Math.random() * LONGEST_PAUSE_MS);
    }
  }
}
