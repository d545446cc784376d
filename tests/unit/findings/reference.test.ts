import { format } from 'prettier';
import { expect, test } from 'vitest';
import { referencePage } from '../../../src-main/analysis/rules/reference';

test('docs/findings.md says what the rules say (npm run docs:findings writes it)', async () => {
  await expect(await format(referencePage(), { parser: 'markdown' })).toMatchFileSnapshot(
    '../../../docs/findings.md',
  );
});
