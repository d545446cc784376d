// The window's parts, as the tests of the shell find them.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import type { ServerConfig } from '../../src-shared/server-config';
import { expect } from '../support/app';
import { tempDir } from '../support/temp';

export const NO_KEYCHAIN = { WIRELENS_KEYCHAIN: 'off' };

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const tab = (page: Page, name: string) => page.getByRole('tab', { name: new RegExp(`^${name}`) });
export const startBox = (page: Page) => page.getByLabel('Command line, URL or configuration JSON');
export const failure = (page: Page) => page.getByRole('region', { name: 'Failure' });
export const result = (page: Page) => page.getByRole('region', { name: 'Result' });
export const frames = (page: Page) => page.getByRole('grid', { name: 'Frames' });
export const steps = (page: Page) => page.getByRole('list', { name: 'Initialization' }).getByRole('button');

/** A row of that list, or of its open ones at the top. */
export function sidebarRow(page: Page, name: string, list = 'Servers') {
  return page.getByRole('list', { name: list }).getByRole('button', { name: new RegExp(`^${name} `) });
}

export async function expectStatus(page: Page, name: 'Connected' | 'Not connected' | 'Failed') {
  await expect(page.getByRole('main').getByRole('img', { name, exact: true })).toBeVisible();
}

export async function callTool(page: Page, name: string) {
  await tab(page, 'Tools').click();
  await page.getByRole('option', { name: new RegExp(`^${name}\\b`) }).click();
  await page.getByRole('button', { name: /^Call/ }).click();
}

/** A home folder in which these servers are saved. */
export function homeWith(...servers: ServerConfig[]): string {
  const home = tempDir();
  const mcpServers = Object.fromEntries(servers.map(({ name, ...entry }) => [name, entry]));
  writeFileSync(join(home, 'servers.json'), JSON.stringify({ version: 1, mcpServers }));
  return home;
}

export const savedIn = (home: string) =>
  JSON.parse(readFileSync(join(home, 'servers.json'), 'utf8')).mcpServers;
