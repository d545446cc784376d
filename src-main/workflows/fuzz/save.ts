import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { FuzzFailure } from '@shared/fuzz';
import { TEST_FILE_EXTENSION } from '@shared/test-results';
import { fileNameOf } from '../../recording/store/library';
import { fuzzTest } from '../test/making/fuzz-test';
import { saveTest } from '../test/making/write';
import type { Fuzzer } from './fuzzer';

/** Gives the test file's path. The same failure has the same file, which is left as it is if it exists. */
export async function saveFailure(
  { connection, report }: Fuzzer,
  failure: FuzzFailure,
  folder: string,
): Promise<string> {
  const { tool, kind, rule = '' } = failure;
  const hash = createHash('sha256').update([tool, rule, failure.arguments].join('\0')).digest('hex');
  const file = join(folder, `${fileNameOf(tool)}-${kind}-${hash.slice(0, 6)}${TEST_FILE_EXTENSION}`);
  if (!existsSync(file)) await saveTest(file, fuzzTest(connection.server, { ...failure, seed: report.seed }));
  return file;
}
