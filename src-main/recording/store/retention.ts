// Keeps the automatic recordings within their limit.
import { existsSync, rmSync } from 'node:fs';
import { LIMITS } from '@shared/limits';
import { homePath } from '../../platform/home';
import { filesInUse } from './holds';
import { hasAutomaticName, libraryFiles } from './library';
import type { LibraryFacts } from './library-facts';

/** Every command ends with this, so it loads nothing that it can do without. */
async function retentionBytes(): Promise<number> {
  if (!existsSync(homePath('settings.json'))) return LIMITS.libraryBytes;
  const { readSettings } = await import('../../platform/settings/settings');
  return (await readSettings()).retentionBytes;
}

/** Deletes the oldest that the user has not marked and nobody has open. `spared` ones stay too. Gives their paths. */
export async function applyRetention(facts?: LibraryFacts, spared: string[] = []): Promise<string[]> {
  const limit = await retentionBytes();
  if (sizeOf(libraryFiles()) <= limit) return [];

  const items = await (facts ?? new (await import('./library-facts')).LibraryFacts()).list();
  const automatic = items.filter(
    ({ path, named, pinned, notes, problem }) =>
      hasAutomaticName(path) && !named && !pinned && notes === 0 && !problem,
  );
  const inUse = filesInUse();
  const sizes = new Map(libraryFiles().map(({ path, size }) => [path, size]));
  const deleted: string[] = [];
  let excess = sizeOf(automatic) - limit;
  for (const { path, size } of automatic.toReversed()) {
    if (excess <= 0) break;
    // One that has grown since it was listed may have just been given a name.
    if (inUse.has(path) || spared.includes(path) || (sizes.get(path) ?? size) !== size) continue;
    rmSync(path, { force: true });
    deleted.push(path);
    excess -= size;
  }
  return deleted;
}

function sizeOf(files: { size: number }[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}
