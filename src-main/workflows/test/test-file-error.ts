import { problemText, type TestFileProblem } from '@shared/test-results';

const MOST_LISTED = 20;

/** Tests that cannot be run or edited as they are written. */
export class TestFileError extends Error {
  constructor(readonly problems: TestFileProblem[]) {
    const lines = [...new Set(problems.map(problemText))];
    const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
    super([...lines.slice(0, MOST_LISTED), ...more].join('\n'));
  }
}
