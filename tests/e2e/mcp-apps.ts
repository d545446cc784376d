// The App tab of Result, as its tests find it.
import { readFileSync } from 'node:fs';
import type { ElectronApplication, Frame, Page } from '@playwright/test';
import { expect } from '../support/app';
import { recordingIn, result } from '../support/catalog';

/** The frame of the view that runs now, once it is another than `earlier` and has been given its input. */
export async function runningView(page: Page, earlier?: Frame): Promise<Frame> {
  const find = () =>
    page
      .mainFrame()
      .childFrames()
      .find((frame) => frame !== earlier && frame.url().startsWith('mcp-view:'));
  await expect.poll(find, { timeout: 30_000 }).toBeTruthy();
  await expect.poll(() => heard(find(), 'tool-input').catch(() => [])).toHaveLength(1);
  return find();
}

/** The params of each `ui/notifications/NAME` that a view has had. */
export const heard = (view: Frame, name: string): Promise<any[]> =>
  view.evaluate(
    (method) => window.heard.filter((message) => message.method === method).map(({ params }) => params),
    `ui/notifications/${name}`,
  );

/** Sends a request from the view, and gives the whole response. */
export const request = (view: Frame, method: string, params?: object): Promise<any> =>
  view.evaluate(([name, given]) => window.request(name, given), [method, params]);

export const askCard = (page: Page) => result(page).getByRole('region', { name: 'The view’s request' });
export const viewOutput = (page: Page) => result(page).getByRole('region', { name: 'From the view' });

export const recordsIn = (home: string): any[] =>
  readFileSync(recordingIn(home), 'utf8')
    .split('\n')
    .slice(1, -1)
    .map((line) => JSON.parse(line));

/** Keeps links from the browser. Gives a function that lists them. */
export async function catchLinks(app: ElectronApplication): Promise<() => Promise<string[]>> {
  await app.evaluate(({ shell }) => {
    globalThis.links = [];
    shell.openExternal = async (url) => void globalThis.links.push(url);
  });
  return () => app.evaluate(() => globalThis.links);
}
