import { expect, test } from 'vitest';
import { checkImports } from '../../scripts/import-rules.js';

const check = (files) => checkImports(new Map(Object.entries(files))).join('\n');

test.each([
  ['src-main/platform/a.ts', '../recording/store/b', 'platform may not import recording'],
  ['src-main/recording/a.ts', '../analysis/b', 'recording may not import analysis'],
  [
    'src-main/analysis/a.ts',
    '../recording/store/record-index',
    'only recording and the log may use the record index',
  ],
  ['src-main/analysis/a.ts', '../connect/b', 'analysis may not import connect'],
  ['src-main/connect/a.ts', '../analysis/b', 'connect may not import analysis'],
  ['src-main/connect/a.ts', '../proxy/b', 'connect may not import proxy'],
  ['src-main/proxy/a.ts', '../workflows/b', 'proxy may not import workflows'],
  ['src-main/api/a.ts', '../workflows/b', 'api may not import workflows'],
  ['src-main/api/a.ts', '../apps/cli/b', 'api may not import apps'],
  ['src-main/extra/a.ts', '../platform/b', 'src-main/extra is not one of the groups'],
  ['src-renderer/ui/a.ts', '../core/b', 'ui may not import core'],
  ['src-renderer/core/a.ts', '../widgets/form/b', 'core may not import widgets'],
  ['src-renderer/widgets/form/a.ts', '../../features/log/b', 'widgets may not import features'],
  ['src-renderer/features/log/a.ts', '../../app/b', 'features may not import app'],
  ['src-renderer/features/log/a.ts', '../tap/b', 'features meet only through core'],
  ['src-renderer/features/log/deep/a.ts', '../../tap/b', 'features meet only through core'],
])('%s may not import %s', (file, specifier, problem) => {
  expect(check({ [file]: `import { b } from '${specifier}';` })).toContain(problem);
});

test.each([
  `import type { B } from '../core/b';`,
  `import '../core/b.css';`,
  `export { b } from '../core/b';`,
  `export * from '../core/b';`,
  `const load = () => import('../core/b');`,
  `// Größe → 大\nconst load = () => import('../core/b');`,
])('an import is found in %j', (text) => {
  expect(check({ 'src-renderer/ui/a.tsx': text })).toContain('ui may not import core');
});

test('a cycle between files is named with its imports, even if one is of a type', () => {
  expect(
    check({
      'src-shared/a.ts': `import { b } from '@shared/b';`,
      'src-shared/b.ts': `import { c } from './c';`,
      'src-shared/c.ts': `import type { A } from './a';`,
    }),
  ).toMatch(/cycle[^]*a.ts imports src-shared\/b.ts[^]*c.ts imports src-shared\/a.ts/);
});

test('two folders that import each other are a cycle, though no two files do', () => {
  expect(
    check({
      'src-main/connect/auth/a.ts': `import { b } from '../client/b';`,
      'src-main/connect/client/c.ts': `import { d } from '../auth/d';`,
    }),
  ).toContain('A cycle between src-main/connect/auth and src-main/connect/client');
});

test('imports that follow the order pass', () => {
  expect(
    check({
      'src-main/apps/cli/list.ts': `import './commands/call'; import '../../analysis/a';`,
      'src-main/apps/cli/commands/call.ts': `import '../command';`,
      'src-renderer/features/log/a.ts': `import './deep/b'; import '../../core/c'; import 'react';`,
      'src-renderer/main.tsx': `import './app/App';`,
    }),
  ).toBe('');
});
