import { app, BrowserWindow, dialog, nativeTheme, screen } from 'electron';
import { distPath } from '../../platform/bundled';
import { addTextMenu } from './menu';
import { PAGE_URL } from './page';
import { onScreen, rememberPlace, type WindowPlace } from './window-place';

const FIRST_SIZE = { width: 1440, height: 900 };
/** A page that dies again this soon would likely go on dying. */
const CRASH_LOOP_MS = 5000;

const background = (): string => (nativeTheme.shouldUseDarkColors ? '#14161b' : '#ffffff');

function firstSize(): { width: number; height: number; useContentSize: boolean } {
  const { width, height } = screen.getPrimaryDisplay().workAreaSize;
  return width >= FIRST_SIZE.width && height > FIRST_SIZE.height + 60
    ? { ...FIRST_SIZE, useContentSize: true }
    : { width: Math.min(width, FIRST_SIZE.width), height, useContentSize: false };
}

async function wantsAnotherTry(window: BrowserWindow): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: 'The window keeps crashing.',
    detail: 'Your servers are still connected, and their recordings are on disk.',
    buttons: ['Try again', 'Quit'],
  });
  return response === 0;
}

/** The engine holds the sessions, so a fresh page picks up where the dead one was. */
function reloadAfterCrash(window: BrowserWindow): void {
  let lastCrash = -Infinity;
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return;
    const isLoop = performance.now() - lastCrash < CRASH_LOOP_MS;
    lastCrash = performance.now();
    setImmediate(async () => {
      if (window.isDestroyed()) return;
      if (isLoop && !(await wantsAnotherTry(window))) app.quit();
      else if (!window.isDestroyed()) window.webContents.reload();
    });
  });
}

export function createWindow({ bounds, maximized }: WindowPlace): void {
  const window = new BrowserWindow({
    title: 'Wirelens',
    ...(bounds ? onScreen(bounds) : firstSize()),
    minWidth: 900,
    minHeight: 560,
    // The other platforms take it from the installed app.
    icon: process.platform === 'linux' ? distPath('renderer/icon.png') : undefined,
    backgroundColor: background(),
    webPreferences: {
      preload: distPath('preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();
  rememberPlace(window);
  reloadAfterCrash(window);
  nativeTheme.on('updated', () => window.isDestroyed() || window.setBackgroundColor(background()));

  const { webContents } = window;
  addTextMenu(webContents);
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-navigate', (event) => {
    if (event.url !== webContents.getURL()) event.preventDefault();
  });
  void window.loadURL(PAGE_URL);
}

export function bringToFront(): void {
  for (const window of BrowserWindow.getAllWindows()) {
    if (window.isMinimized()) window.restore();
    window.show();
    window.focus();
    // macOS leaves the terminal in front otherwise.
    if (process.platform === 'darwin') app.focus({ steal: true });
  }
}
