// A folder of test files, as they are on disk now.
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { TestFileView, TestFolderView } from '@shared/api/tests';
import { messageOf } from '@shared/format';
import type { TestFileProblem } from '@shared/test-results';
import { replaceFile } from '../../platform/replace-file';
import { findTestFiles, readTestText } from './files';
import { parseTestFile, type TestFile } from './test-file';
import { problemsIn } from './test-file-error';

export interface FolderEntry {
  path: string;
  text?: string;
  /** Unset where it has problems. */
  file?: TestFile;
  problems: TestFileProblem[];
}

const BOM = /^\uFEFF/;

export function entryOf(path: string, text: string): FolderEntry {
  try {
    return { path, text, file: parseTestFile(text, path), problems: [] };
  } catch (error) {
    return { path, text, problems: problemsIn(error) };
  }
}

export class TestFolder {
  /** As they were last read. A file is parsed again only when its text changes. */
  entries = new Map<string, FolderEntry>();

  constructor(readonly path: string) {}

  /** One that is not there yet is empty. Throws a `TestFileError`. */
  async read(): Promise<FolderEntry[]> {
    const entries: FolderEntry[] = [];
    for (const path of existsSync(this.path) ? await findTestFiles([this.path]) : []) {
      const known = this.entries.get(path);
      entries.push(
        await readTestText(path).then(
          (text) => (known?.text === text ? known : entryOf(path, text)),
          (error: unknown) => ({ path, problems: problemsIn(error) }),
        ),
      );
    }
    this.entries = new Map(entries.map((entry) => [entry.path, entry]));
    return entries;
  }

  async view(): Promise<TestFolderView> {
    const viewOf = ({ path, file, problems }: FolderEntry): TestFileView => ({
      path,
      name: relative(this.path, path),
      tests: file?.tests.map(({ name, line }) => ({ name, line })) ?? [],
      environments: file?.environments ?? [],
      problems,
    });
    return this.read().then(
      (entries) => ({ folder: this.path, files: entries.map(viewOf) }),
      (error: unknown) => ({ folder: this.path, files: [], problem: messageOf(error) }),
    );
  }
}

/** Without a byte order mark, which an editor would drop. */
export const editableText = async (path: string): Promise<string> =>
  (await readTestText(path)).replace(BOM, '');

/** Both texts are as `editableText` gives them. Throws an Error if the file no longer holds `before`. */
export async function replaceText(path: string, before: string, after: string): Promise<void> {
  const current = await readTestText(path);
  if (current.replace(BOM, '') !== before)
    throw new Error(`${path} was not written, because it has changed since it was read.`);
  await replaceFile(path, (BOM.exec(current)?.[0] ?? '') + after);
}
