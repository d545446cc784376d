// Electron's dialogs cannot be driven, so this checks what they are asked for.
import { homedir } from 'node:os';
import { join, parse } from 'node:path';
import { dialog } from 'electron';
import { afterEach, expect, test, vi } from 'vitest';
import { chooseToOpen, chooseToSave } from '../../src-main/apps/desktop/dialogs';

vi.mock('electron', () => ({ dialog: { showOpenDialog: vi.fn(), showSaveDialog: vi.fn() } }));

const { platform } = process;
afterEach(() => void Object.defineProperty(process, 'platform', { value: platform }));

test('on macOS a dialog shows .mcp.json, and starts at home and then where the last one ended', async () => {
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  // As when the Finder starts the app.
  vi.spyOn(process, 'cwd').mockReturnValueOnce(parse(homedir()).root);
  const project = join(homedir(), 'orders');
  dialog.showOpenDialog.mockResolvedValue({ filePaths: [join(project, '.mcp.json')] });
  dialog.showSaveDialog.mockResolvedValue({ filePath: '' });

  await chooseToOpen({ title: 'Import', kind: 'file' });
  expect(dialog.showOpenDialog.mock.lastCall[0]).toMatchObject({
    defaultPath: homedir(),
    properties: ['openFile', 'showHiddenFiles'],
  });
  expect(await chooseToSave({ title: 'Save', defaultName: 'a.json' })).toBeUndefined();
  expect(dialog.showSaveDialog.mock.lastCall[0].defaultPath).toBe(join(project, 'a.json'));
});
