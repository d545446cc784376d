import { messageOf } from '@shared/format';
import { problemText, type TestFileProblem } from '@shared/test-results';
import { YamlError } from '../../platform/exact-yaml';

const MOST_LISTED = 20;

/** Tests that cannot be run or edited as they are written. */
export class TestFileError extends Error {
  constructor(readonly problems: TestFileProblem[]) {
    const lines = [...new Set(problems.map(problemText))];
    const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
    super([...lines.slice(0, MOST_LISTED), ...more].join('\n'));
  }
}

export const problemsIn = (error: unknown): TestFileProblem[] =>
  error instanceof TestFileError ? error.problems : [{ message: messageOf(error) }];

/** Reads YAML, and throws its mistake as a `TestFileError`. */
export function inFile<Value>(file: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof YamlError
      ? new TestFileError([{ file, line: error.line, message: error.message }])
      : error;
  }
}
