import { openableLink } from '@shared/links';
import { clipboard, nativeTheme, shell } from 'electron';
import type { Host } from '../rpc/host';
import { chooseToOpen, chooseToSave } from './dialogs';
import { enableInMenu } from './menu';

const views = (): Promise<typeof import('./view-sandbox')> => import('./view-sandbox');

export const desktopHost: Host = {
  chooseToOpen,
  chooseToSave,
  async openLink(url) {
    const link = openableLink(url);
    if (!link) throw new Error('Only https: links, and http: links to this computer, are opened.');
    await shell.openExternal(link);
  },
  copyText: async (text) => clipboard.writeText(text),
  offerCommands: async (commands) => enableInMenu(commands),
  setTheme: async (theme) => void (nativeTheme.themeSource = theme),
  openSandbox: async (contents) => (await views()).sandbox.openSandbox(contents),
  sandboxEvents: async (url) => (await views()).sandbox.sandboxEvents(url),
  grantPermission: async (...grant) => (await views()).sandbox.grantPermission(...grant),
  closeSandbox: async (url) => (await views()).sandbox.closeSandbox(url),
  inspectAt: async (x, y) => (await views()).inspectAt(x, y),
  reveal: async (path) => shell.showItemInFolder(path),
};
