import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../../src-main/analysis/rules/rule-list';
import { ROOT } from '../../support/paths';

const page = readFileSync(join(ROOT, 'docs/requirements.md'), 'utf8');
const named = [...page.matchAll(/`([^` ]+)`( \(probe\))?/g)].map(([, id, probe]) => ({
  id,
  isProbe: probe !== undefined,
}));

test('docs/requirements.md names only rules that exist, and marks those that need a probe', () => {
  const rules = RULES.map(({ id, seesProbes }) => ({ id, isProbe: seesProbes === true }));
  expect(named.length).toBeGreaterThan(60);
  for (const rule of named) expect.soft(rules).toContainEqual(rule);
});
