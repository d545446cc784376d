import { execFileSync } from 'node:child_process';
import { quoteCommandLine } from '@shared/command-line';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SYNC_RUN } from '../support/programs';

const awkward = fc.string({ unit: fc.constantFrom(...' \t\n\r"\'\\$`&|;<>=^:.aC1é{') });

test.runIf(process.platform !== 'win32')('a real shell reads quoted words back unchanged', () => {
  const list = fc.sample(awkward, { seed: 2, numRuns: 300 });
  const output = execFileSync('sh', ['-c', quoteCommandLine(['printf', '%s\\0', ...list])], SYNC_RUN);
  expect(output.split('\0').slice(0, -1)).toEqual(list);
});
