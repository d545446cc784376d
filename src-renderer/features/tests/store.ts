import type { TestChoice } from '@shared/api/tests';
import type { JsonPath } from '@shared/json/text';
import { goTo } from '../../core/navigation';
import { perSession } from '../../core/per-session';

/** A value that was clicked in a result. */
export interface Assertion {
  seq: number;
  path: JsonPath;
  /** Its line of YAML. */
  text: string;
  /** Where it was written. Without a file it waits for "Save as test". */
  file?: string;
  line?: number;
}

interface TestsState {
  page: 'files' | 'fuzz';
  /** The path of the file on show. */
  file?: string;
  /** The line to scroll to. A new object scrolls again. */
  place?: { line: number };
  target: Pick<TestChoice, 'here' | 'environment'>;
  assertions: Assertion[];
  /** The tools to fuzz, where the user has changed the choice. */
  fuzzed?: string[];
  runs: string;
  seed: string;
}

const FIRST: TestsState = { page: 'files', target: {}, assertions: [], runs: '', seed: '' };
export const { useOf: useTests, of: testsOf, change: changeTests } = perSession(FIRST, 'tests');

export function showFile(session: string, file: string, line = 1): void {
  changeTests(session, { page: 'files', file, place: { line } });
  goTo(session, { tab: 'tests' });
}
