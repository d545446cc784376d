import { COMMAND_IDS, type CommandId, COMMANDS, MENUS } from '@shared/commands';
import { Menu, type MenuItemConstructorOptions as Item, type WebContents } from 'electron';

const IS_MAC = process.platform === 'darwin';
const EDITING: Item[] = [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }];

/** What the platform does by itself, in groups, before and after the commands of a menu. */
const BEFORE: Record<string, Item[][]> = { Edit: [[{ role: 'undo' }, { role: 'redo' }], EDITING] };
const AFTER: Record<string, Item[][]> = {
  File: IS_MAC ? [] : [[{ role: 'quit' }]],
  View: [
    [{ role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'resetZoom' }, { role: 'togglefullscreen' }],
    // Ctrl+R restarts the server.
    [{ role: 'reload', label: 'Reload the window', accelerator: 'CmdOrCtrl+Shift+F5' }],
  ],
  Help: IS_MAC ? [] : [[{ role: 'about' }]],
};

const separated = (groups: Item[][]): Item[] =>
  groups.flatMap((group): Item[] => [{ type: 'separator' }, ...group]).slice(1);

export function installMenu(run: (id: CommandId) => void): void {
  const itemOf = (id: CommandId): Item => ({
    id,
    label: COMMANDS[id].label,
    accelerator: COMMANDS[id].keys && `CmdOrCtrl+${COMMANDS[id].keys}`,
    // The page listens for the keys, since it knows when a dialog needs them.
    registerAccelerator: false,
    enabled: false,
    click: () => run(id),
  });
  const menus = MENUS.map((name) => {
    const ids = COMMAND_IDS.filter((id) => COMMANDS[id].menu === name);
    const groups = [...new Set(ids.map((id) => COMMANDS[id].group))].map((group) =>
      ids.filter((id) => COMMANDS[id].group === group).map(itemOf),
    );
    return { label: name, submenu: separated([...(BEFORE[name] ?? []), ...groups, ...(AFTER[name] ?? [])]) };
  }).filter(({ submenu }) => submenu.length > 0);
  const template: Item[] = IS_MAC
    ? [{ role: 'appMenu' }, ...menus.slice(0, -1), { role: 'windowMenu' }, ...menus.slice(-1)]
    : menus;
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

export function enableInMenu(commands: CommandId[]): void {
  for (const id of COMMAND_IDS) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id);
    if (item) item.enabled = commands.includes(id);
  }
}

/** Electron has no menu of its own for a right click on text. */
export function addTextMenu(page: WebContents): void {
  page.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (isEditable || selectionText)
      Menu.buildFromTemplate(isEditable ? EDITING : [{ role: 'copy' }]).popup();
  });
}
