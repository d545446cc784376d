import { resolve } from 'node:path';
import { guessPath, SourceWatch } from '../watch/source-watch';
import { isTestFile } from './files';
import type { PlannedTest } from './plan';

/** Watches the test files in `targets`, and the code of the servers that the tests start. */
export function watchTests(
  targets: string[],
  tests: PlannedTest[],
  listeners: ConstructorParameters<typeof SourceWatch>[1],
): SourceWatch {
  const servers = new Set(tests.map(({ server }) => server));
  const code = [...servers].flatMap((server) => (server.command && guessPath(server)) || []);
  return new SourceWatch(
    [...new Set([...targets, ...code].map((path) => resolve(path)))],
    listeners,
    isTestFile,
  );
}
