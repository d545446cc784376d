import { quoteCommandLine } from '../../src-shared/command-line';
import { expect, test } from '../support/app';
import { fixturePath, rawStdio, sdkStdio, startSdkHttp } from '../support/servers';
import {
  button,
  expectStatus,
  frames,
  NO_KEYCHAIN,
  savedIn,
  sidebarRow,
  startBox,
  steps,
  tab,
} from './shell';

test('a command line is previewed, connected and saved, and its recording reopens with the handshake', async ({
  launch,
}) => {
  const { app, page, home } = await launch({ env: NO_KEYCHAIN });
  const understood = page.getByRole('region', { name: 'Understood as' });
  await expect(startBox(page)).toBeFocused();
  await startBox(page).fill('node "open');
  await expect(understood).toContainText('never closed');
  await expect(button(page, 'Connect')).toBeDisabled();

  const args = [fixturePath('raw-server.js'), 'C:\\My Data\\', ''];
  await startBox(page).fill(`API_TOKEN=hush ${quoteCommandLine([process.execPath, ...args])}`);
  await expect(understood.getByRole('listitem')).toHaveText([
    process.execPath,
    args[0],
    args[1],
    'empty',
    'API_TOKEN=hush',
  ]);
  await expect(understood).toContainText('No keychain is available');
  await startBox(page).press('Enter');
  await expect(tab(page, 'Tools')).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByRole('option', { name: /^crash/ })).toBeVisible();
  expect(savedIn(home)['raw-server']).toMatchObject({ args, env: { API_TOKEN: '***' } });
  await app.close();

  const { page: later } = await launch({ home, env: NO_KEYCHAIN });
  await expect(sidebarRow(later, 'raw-server')).toHaveAccessibleName(/Not connected/);
  await sidebarRow(later, 'raw-server', 'Recordings').click();
  await tab(later, 'Handshake').click();
  await expect(steps(later)).toContainText([
    'start process',
    'server/discover',
    'error -32601',
    'initialize',
    'initialize result',
    'notifications/initialized',
  ]);
  await expect(button(later, 'Restart')).toHaveCount(0);
  await expect(tab(later, 'Raw')).toHaveCount(0);
  const details = later.getByRole('region', { name: 'Connection details' });
  await expect(details.getByRole('row', { name: /^logging/ })).toHaveAccessibleName(
    'logging not declared declared',
  );
  await details.getByText('Environment').click();
  await expect(details.getByText('API_TOKEN=***')).toBeVisible();
  await steps(later).filter({ hasText: 'server/discover' }).first().click();
  await expect(frames(later).getByRole('row', { selected: true })).toContainText('server/discover');
});

test('a URL connects, and the handshake shows its HTTP steps and session id', async ({ launch }) => {
  const server = await startSdkHttp('legacy');
  const { page } = await launch();
  await startBox(page).fill(server.url);
  await button(page, 'Connect').click();
  await expectStatus(page, 'Connected');
  await tab(page, 'Handshake').click();
  await expect(steps(page)).toContainText([
    'POST · server/discover',
    'POST · initialize',
    '200 OK · initialize result',
    '202 Accepted',
  ]);
  await expect(page.getByRole('region', { name: 'Connection details' })).toContainText(
    /Session id\s*[\w-]{8,}/,
  );
});

test('pasted configuration with several servers saves them and starts none', async ({ launch }) => {
  const { page, home } = await launch();
  await startBox(page).fill(JSON.stringify({ mcpServers: { one: rawStdio(), broken: {}, two: sdkStdio() } }));
  await expect(page.getByText('"broken" has neither a command nor a url.')).toBeVisible();
  await button(page, 'Save 2 servers').click();
  for (const name of ['one', 'two'])
    await expect(sidebarRow(page, name)).toHaveAccessibleName(/Not connected/);
  expect(Object.keys(savedIn(home))).toEqual(['one', 'two']);
});

test('the demo server opens on its tools', async ({ launch }) => {
  const { page } = await launch();
  await page.getByRole('button', { name: /^Try the demo/ }).click();
  await expectStatus(page, 'Connected');
  await expect(page.getByRole('listbox', { name: 'Tools' }).getByRole('option').first()).toBeVisible();
});

test('Enter in the list’s filter keeps the chosen tool, and goes to its form', async ({ launch }) => {
  const { page } = await launch();
  await page.getByRole('button', { name: /^Try the demo/ }).click();
  const filter = page.getByRole('searchbox', { name: 'Filter tools' });
  await filter.fill('sync_');
  await expect(page.getByRole('listbox', { name: 'Tools' }).getByRole('option')).toHaveCount(1);
  await filter.press('Enter');
  await expect(page.getByRole('button', { name: /^Call/ }).first()).toBeFocused();

  await filter.fill('_order');
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await filter.press(key);
  await expect(page.getByRole('heading', { name: 'get_order', exact: true })).toBeVisible();
  await expect(page.getByRole('textbox', { name: /^id/ })).toBeFocused();
});
