import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EVERY_TRANSPORT } from '../integration/transports/every-transport';
import { expect, test } from '../support/app';
import { recordingIn } from '../support/catalog';
import { everythingStdio, rawStdio, sdkStdio, serverArgs } from '../support/servers';
import { tempDir } from '../support/temp';
import {
  button,
  callTool,
  expectStatus,
  homeWith,
  NO_KEYCHAIN,
  result,
  savedIn,
  sidebarRow,
  startBox,
  tab,
} from './shell';

test('several servers stay connected at once, each on its own tab', async ({ launch }) => {
  const { page } = await launch({ home: homeWith(rawStdio(), sdkStdio('modern')) });
  await sidebarRow(page, 'raw').click();
  await expectStatus(page, 'Connected');
  await tab(page, 'Handshake').click();
  await expect(tab(page, 'Tasks')).toHaveCount(0);
  await sidebarRow(page, 'sdk').click();
  await expect(tab(page, 'Tasks')).toBeVisible();
  await expect(tab(page, 'Tools')).toHaveAttribute('aria-selected', 'true');

  await callTool(page, 'elicit');
  await sidebarRow(page, 'raw').click();
  await expect(sidebarRow(page, 'sdk')).toContainText('needs input');
  await sidebarRow(page, 'sdk').click();
  await button(page, 'Decline').click();
  await expect(sidebarRow(page, 'sdk')).not.toContainText('needs input');

  await button(page, 'Disconnect').click();
  await expect(sidebarRow(page, 'sdk')).toHaveAccessibleName(/Not connected/);
  await expect(button(page, 'Connect')).toBeFocused();
  await sidebarRow(page, 'raw').click();
  await expectStatus(page, 'Connected');
  await expect(tab(page, 'Handshake')).toHaveAttribute('aria-selected', 'true');
});

test('edited settings are saved, reach the server, and can be deleted', async ({ launch }) => {
  const { page, home } = await launch({
    home: homeWith(everythingStdio()),
    env: { ...NO_KEYCHAIN, ONLY_IN_A_TERMINAL: '1' },
  });
  await sidebarRow(page, 'everything').click();
  await expectStatus(page, 'Connected');
  await button(page, 'Server settings').click();
  const editor = page.getByRole('dialog');
  await editor.getByLabel('Name', { exact: true }).fill('renamed');
  await button(page, 'Add variable').click();
  await page.keyboard.type('ORDERS_TOKEN');
  await editor.getByLabel('Variable value 1').fill('hush-hush');
  await expect(editor).toContainText(join(home, 'secrets.json'));
  await editor.getByLabel('Minimal environment').check();
  await tab(page, 'Protocol').click();
  await editor.getByLabel('Protocol version', { exact: true }).selectOption('2025-03-26');
  await editor.getByLabel('Request timeout').fill('soon');
  await button(page, 'Save and connect').click();
  await expect(editor.getByRole('alert')).toContainText('Request timeout must be a number');
  await editor.getByLabel('Request timeout').fill('45');
  await button(page, 'Save and connect').click();

  await expect(page.getByTitle('Protocol version', { exact: true })).toHaveText('2025-03-26');
  await expect(sidebarRow(page, 'everything')).toHaveCount(0);
  expect(savedIn(home)).toMatchObject({
    renamed: { protocol: '2025-03-26', timeoutSeconds: 45, env: { ORDERS_TOKEN: '***' } },
  });
  await callTool(page, 'get-env');
  await expect(result(page)).toContainText('hush-hush');
  await expect(result(page)).not.toContainText('ONLY_IN_A_TERMINAL');

  await button(page, 'Server settings').click();
  await button(page, 'Delete').click();
  await button(page, 'Delete for good?').click();
  await expect(startBox(page)).toBeVisible();
  expect(savedIn(home)).toEqual({});
  expect(readFileSync(join(home, 'secrets.json'), 'utf8')).not.toContain('hush');
});

test('a damaged servers.json is named with its line, left alone, and does not stop a connection', async ({
  launch,
}) => {
  const home = tempDir();
  const damaged = '{\n  "mcpServers": {\n    "a" {}';
  writeFileSync(join(home, 'servers.json'), damaged);
  const { page } = await launch({ home });
  await expect(page.getByRole('navigation').getByRole('alert')).toContainText('servers.json, line 3');
  await startBox(page).fill(JSON.stringify(rawStdio()));
  await button(page, 'Connect').click();
  await expectStatus(page, 'Connected');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('was not saved');
  expect(readFileSync(join(home, 'servers.json'), 'utf8')).toBe(damaged);
});

test("the client's name, capabilities, extensions and _meta go out as they were set, in both eras", async ({
  launch,
}) => {
  const { page, home } = await launch({ args: serverArgs(sdkStdio('both')) });
  const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
  const lastSent = (method: string) =>
    readFileSync(recordingIn(home), 'utf8')
      .split('\n')
      .slice(1, -1)
      .map((line) => JSON.parse(line))
      .filter(({ type, from }) => type === 'frame' && from === 'client')
      .map(({ text }) => JSON.parse(text))
      .findLast((message) => message.method === method)?.params;
  const capabilities = { sampling: {}, extensions: { 'com.example/x': {} } };

  await button(page, 'Server settings').click();
  await tab(page, 'Client').click();
  await page.getByLabel('Client name').fill('pretend-host');
  await page.getByLabel('Capabilities').fill('{"sampling":{}}');
  await page.getByLabel('Extensions').fill('{"com.example/x":{}}');
  await page.getByLabel('_meta').fill(JSON.stringify({ traceparent }));
  await button(page, 'Save and connect').click();
  await expect
    .poll(() => lastSent('tools/list')?._meta)
    .toMatchObject({
      traceparent,
      'io.modelcontextprotocol/clientInfo': { name: 'pretend-host' },
      'io.modelcontextprotocol/clientCapabilities': capabilities,
    });
  await expect(button(page, 'Roots')).toHaveCount(0);

  await button(page, 'Server settings').click();
  await tab(page, 'Protocol').click();
  await page.getByLabel('Protocol version', { exact: true }).selectOption('2025-11-25');
  await button(page, 'Save and connect').click();
  await expect.poll(() => lastSent('tools/list')._meta).toEqual({ traceparent });
  expect(lastSent('initialize').capabilities).toEqual(capabilities);
  expect(lastSent('initialize').clientInfo.name).toBe('pretend-host');
});

for (const protocol of ['2025-11-25', '2026-07-28'] as const) {
  test(`sockets, WebSocket and transport modules work from the window in ${protocol}`, async ({ launch }) => {
    const others = EVERY_TRANSPORT.filter(([name]) => !/stdio|HTTP/.test(name));
    const servers = await Promise.all(
      others.map(async ([name, start]) => ({ ...(await start()).config, name, protocol })),
    );
    const { page } = await launch({ home: homeWith(...servers) });
    for (const { name } of servers) {
      await sidebarRow(page, name).click();
      await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
      await expect(page.getByTitle('Protocol version', { exact: true })).toHaveText(protocol);
      await page.getByRole('textbox', { name: /^message/ }).fill(name);
      await page.keyboard.press('ControlOrMeta+Enter');
      await expect(result(page)).toContainText(`Echo: ${name}`);
    }
  });
}
