import type { ElectronApplication, Locator, Page } from '@playwright/test';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from './app';
import { fixturePath, nodeServer } from './servers';
import { tempDir } from './temp';

export const ERAS = ['legacy', 'modern'] as const;

export const oddStdio = (...args: string[]) =>
  nodeServer('odd', [fixturePath('odd-catalog-server.js'), ...args]);

const startingWith = (name: string) => new RegExp(`^${name.replace(/[^\w ]/g, '\\$&')}(?![\\w-])`);

export const result = (page: Page) => page.getByRole('region', { name: 'Result' });
export const inputRequest = (page: Page) => page.getByRole('group', { name: /^(Elicitation|Sampling)$/ });
export const options = (page: Page) =>
  page.getByRole('listbox', { name: /^(Tools|Resources|Prompts|Tasks)$/ }).getByRole('option');
export const option = (page: Page, name: string) =>
  options(page).and(page.getByRole('option', { name: startingWith(name) }));
export const field = (page: Page, name: string) => page.getByLabel(startingWith(name));
export const button = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name: startingWith(name) });
export const suggestions = (page: Page) =>
  page.getByRole('listbox', { name: 'Suggestions' }).getByRole('option');

export async function openTab(page: Page, name: string): Promise<void> {
  await page.getByRole('tab', { name: startingWith(name) }).click();
}

/** Selects an item of the list on show, and types into its form. */
export async function pick(page: Page, name: string, values: Record<string, string> = {}): Promise<void> {
  await option(page, name).first().click();
  await expect(page.getByRole('heading', { name, exact: true })).toBeVisible();
  for (const [label, value] of Object.entries(values)) await field(page, label).fill(value);
}

export async function callTool(page: Page, name: string, values?: Record<string, string>): Promise<void> {
  await pick(page, name, values);
  await button(page, 'Call').click();
}

export async function expectPicture(page: Page): Promise<void> {
  const picture = result(page).getByRole('img', { name: 'Image from the server' });
  await expect
    .poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBeGreaterThan(0);
}

export async function expectSound(page: Page): Promise<void> {
  const sound = result(page).locator('audio');
  await expect.poll(() => sound.evaluate((audio: HTMLAudioElement) => audio.duration)).toBeGreaterThan(0);
}

/** Playwright cannot reach a native dialog, so this stands in for it with a path, which it returns. */
export async function confirmSaveDialog(app: ElectronApplication): Promise<string> {
  const path = join(tempDir(), 'saved');
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, path);
  return path;
}

export function recordingIn(home: string): string {
  const folder = join(home, 'recordings');
  return join(folder, readdirSync(folder).find((name) => name.endsWith('.wirelens')) ?? 'none');
}
