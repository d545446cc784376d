// Where the window was when it was last used.
import { type BrowserWindow, type Rectangle, screen } from 'electron';
import { JsonFile } from '../../platform/storage/json-file';

const file = new JsonFile('window.json', 1);
const SAVE_AFTER_MS = 500;

export interface WindowPlace {
  bounds?: Rectangle;
  maximized?: boolean;
}

/** A place that cannot be read is not worth a message: the window opens where it would on a first run. */
export async function readPlace(): Promise<WindowPlace> {
  const { x, y, width, height, maximized } = await file.read().catch(() => ({}) as Record<string, unknown>);
  const isValid = [x, y, width, height].every((it) => Number.isInteger(it) && Math.abs(Number(it)) < 1e6);
  return isValid ? { bounds: { x, y, width, height } as Rectangle, maximized: maximized === true } : {};
}

/** The screen that it was on may be gone, or smaller now. */
export function onScreen(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea;
  const [width, height] = [Math.min(bounds.width, area.width), Math.min(bounds.height, area.height)];
  return {
    x: Math.max(area.x, Math.min(bounds.x, area.x + area.width - width)),
    y: Math.max(area.y, Math.min(bounds.y, area.y + area.height - height)),
    width,
    height,
  };
}

let saving: Promise<unknown> = Promise.resolve();
export const placeSaved = (): Promise<unknown> => saving;

export function rememberPlace(window: BrowserWindow): void {
  let timer: NodeJS.Timeout | undefined;
  const save = (): void => {
    if (timer === undefined || window.isDestroyed()) return;
    clearTimeout(timer);
    timer = undefined;
    const place = Object.entries({ ...window.getNormalBounds(), maximized: window.isMaximized() });
    saving = saving
      .then(() => file.update(() => place.map(([name, value]) => [[name], value])))
      .catch((error: unknown) => console.error(String(error)));
  };
  const saveSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_AFTER_MS);
  };
  window.on('resize', saveSoon).on('move', saveSoon).on('maximize', saveSoon).on('unmaximize', saveSoon);
  window.on('close', save);
}
