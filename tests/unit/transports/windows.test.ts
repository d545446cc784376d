// What Wine cannot show: App Execution Aliases, and process ids that Windows has reused.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { descendantsOf, parseProcesses } from '../../../src-main/connect/transports/process/windows-tree';
import { tempDir } from '../../support/temp';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  const isAlias = (path) => path.endsWith('python.exe');
  return {
    ...fs,
    lstatSync: (path, options) =>
      isAlias(path) || path.endsWith('dangling.exe') ? {} : fs.lstatSync(path, options),
    statSync(path, options) {
      if (isAlias(path)) throw Object.assign(new Error(path), { code: 'EACCES' });
      return fs.statSync(path, options);
    },
  };
});

const { platform } = process;
afterEach(() => void Object.defineProperty(process, 'platform', { value: platform }));

test('an App Execution Alias is found after any other program of its name, and a broken link is not', async () => {
  const folder = tempDir();
  Object.defineProperty(process, 'platform', { value: 'win32' });
  const { findCommand } = await import('../../../src-main/connect/transports/process/find-command');
  const find = (command) => findCommand(command, folder, {});
  const alias = join(folder, 'python.exe');
  expect(['python', 'python.exe', alias, 'dangling', 'none'].map(find)).toEqual([
    alias,
    alias,
    alias,
    null,
    null,
  ]);

  const installed = tempDir();
  writeFileSync(join(installed, 'python.cmd'), '');
  expect(findCommand('python', folder, { PATH: installed, PATHEXT: '.cmd' })).toBe(
    join(installed, 'python.cmd'),
  );
});

test('only processes that started in their parent’s time are its descendants', () => {
  const listed = parseProcesses(
    [
      '0 0 0',
      '8 12 1100', // its child
      '12 16 2500', // and grandchild
      '8 20 900', // of an earlier process 8
      '12 24 1050', // of an earlier process 12
      '4 8 2100', // a later process 8
      '8 28 2200', // and its child
    ].join('\r\n'),
  );
  expect(listed).toHaveLength(7);
  expect(descendantsOf({ pid: 8, from: 1000, until: 2000 }, listed)).toEqual([12, 16]);
});
