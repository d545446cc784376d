// Windows refuses to replace a file that any process has open, as readers, virus scanners and indexers briefly do.
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 5000;
const LONGEST_PAUSE_MS = 50;

/** Repeats `attempt` while its rename is refused in that way. */
export async function despiteReaders(attempt: () => Promise<void>): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const refusal = error as NodeJS.ErrnoException;
      const mayPass = refusal.syscall === 'rename' && /^(EPERM|EACCES|EBUSY)$/.test(refusal.code ?? '');
      if (process.platform !== 'win32' || !mayPass) throw error;
      if (performance.now() > deadline)
        throw Object.assign(refusal, { message: 'another program keeps the file open, or it is read-only' });
      await sleep(Math.random() * LONGEST_PAUSE_MS);
    }
  }
}

/** Writes a file whole or not at all. */
export async function replaceFile(
  path: string,
  text: string,
  options: { mode?: number } = {},
): Promise<void> {
  const { default: writeAtomically } = await import('write-file-atomic');
  await despiteReaders(() => writeAtomically(path, text, { ...options }));
}
