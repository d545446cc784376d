// One writer for a file, among processes that need not share a data folder: FILE.lock holds its process id.
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { isRunning, quietly } from './holds';

/** A lock is empty between its creation and its first write, and for good if its process died there. */
const EMPTY_FOR_MS = 5000;

/** Gives the function that unlocks, or undefined if a running process has the lock. */
export function lockFile(path: string): (() => void) | undefined {
  const lock = `${path}.lock`;
  const unlock = (): void => quietly(() => rmSync(lock));
  try {
    return take(lock) ? unlock : undefined;
  } catch {
    // A folder that takes no new file may still hold one that can be written.
    return () => {};
  }
}

function take(lock: string): boolean {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  const owner = deadOwner(lock);
  // Of several processes that find the same stale lock, only the one that makes this claim replaces it.
  const claim = `${lock}.${owner}`;
  if (owner === undefined || !take(claim)) return false;
  const isStillStale = deadOwner(lock) === owner;
  if (isStillStale) renameSync(claim, lock);
  else rmSync(claim);
  return isStillStale;
}

function deadOwner(lock: string): string | undefined {
  return quietly(() => {
    const owner = readFileSync(lock, 'utf8');
    if (owner === '') return Date.now() - statSync(lock).mtimeMs > EMPTY_FOR_MS ? '0' : undefined;
    return /^[1-9]\d*$/.test(owner) && !isRunning(Number(owner)) ? owner : undefined;
  });
}
