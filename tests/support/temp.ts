import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const made: string[] = [];

/** A new empty folder. vitest removes it after the test file, Playwright after the worker. */
export function tempDir(): string {
  const dir = realpathSync.native(mkdtempSync(join(tmpdir(), 'wirelens-test-')));
  made.push(dir);
  return dir;
}

/** A path in a new folder. The file exists only if `content` is given. */
export function tempFile(name: string, content?: string | Uint8Array): string {
  const path = join(tempDir(), name);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

export function removeTempDirs(): void {
  for (const dir of made.splice(0)) rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
}
