import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { formatBytes, messageOf } from '@shared/format';
import { readConfigText } from '../host-config/document';
import { TestFileError } from './test-file-error';

const TEST_FILE = /\.wirelens\.ya?ml$/i;
const SKIPPED = /^(\..+|node_modules|venv|site-packages|target|vendor)$/;
const MOST_BYTES = 5_000_000;

export const isTestFile = (path: string): boolean => TEST_FILE.test(path);

/** Each named file, and the test files in and below each named folder, sorted. Throws a `TestFileError`. */
export async function findTestFiles(targets: string[]): Promise<string[]> {
  const found = new Map<string, string>();
  for (const target of targets) {
    try {
      const paths = (await stat(target)).isDirectory() ? await filesIn(target) : [target];
      for (const path of paths.toSorted()) found.set(resolve(path), path);
    } catch (error) {
      const isAbsent = (error as NodeJS.ErrnoException).code === 'ENOENT';
      throw new TestFileError([
        { file: target, message: isAbsent ? 'There is no such file or folder.' : messageOf(error) },
      ]);
    }
  }
  return [...found.values()];
}

async function filesIn(folder: string): Promise<string[]> {
  const paths: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (SKIPPED.test(entry.name)) continue;
    if (entry.isDirectory()) paths.push(...(await filesIn(path)));
    else if (isTestFile(path)) paths.push(path);
  }
  return paths;
}

/** Throws a `TestFileError`. */
export async function readTestText(path: string): Promise<string> {
  const text = await readConfigText(path).catch((error: unknown) => {
    throw new TestFileError([{ message: messageOf(error) }]);
  });
  if (text.length > MOST_BYTES)
    throw new TestFileError([
      { file: path, message: `It is larger than ${formatBytes(MOST_BYTES)}. Split it.` },
    ]);
  return text;
}
