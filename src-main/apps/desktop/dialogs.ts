// From Electron 43, a dialog that is given no folder starts in Downloads, and the system remembers none.
import { dirname, resolve } from 'node:path';
import { dialog, type OpenDialogOptions } from 'electron';
import { defaultFolder } from '../../platform/home';
import type { Host } from '../rpc/host';

const RECORDING_FILTERS = [
  { name: 'Wirelens recordings', extensions: ['wirelens'] },
  { name: 'All files', extensions: ['*'] },
];

let lastFolder: string | undefined;

export const chooseToOpen: Host['chooseToOpen'] = async ({ title, kind }) => {
  const properties: OpenDialogOptions['properties'] = [kind === 'folder' ? 'openDirectory' : 'openFile'];
  // Such as .mcp.json and .env. Linux has no such option.
  if (kind === 'file' && process.platform !== 'linux') properties.push('showHiddenFiles');
  const { filePaths } = await dialog.showOpenDialog({
    title,
    properties,
    defaultPath: lastFolder ?? defaultFolder(),
    filters: kind === 'recording' ? RECORDING_FILTERS : [],
  });
  const [path] = filePaths;
  if (path) lastFolder = kind === 'folder' ? path : dirname(path);
  return path;
};

export const chooseToSave: Host['chooseToSave'] = async ({ title, defaultName }) => {
  const defaultPath = resolve(lastFolder ?? defaultFolder(), defaultName);
  const { filePath } = await dialog.showSaveDialog({ title, defaultPath });
  if (filePath) lastFolder = dirname(filePath);
  return filePath || undefined;
};
