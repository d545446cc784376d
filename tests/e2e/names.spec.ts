import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quoteCommandLine } from '../../src-shared/command-line';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { callTool, field } from '../support/catalog';
import { fixturePath, serverArgs, startSdkHttp, startServer } from '../support/servers';
import { button, expectStatus, failure, NO_KEYCHAIN, result, savedIn, sidebarRow, startBox } from './shell';

const SERVER = fixturePath('sdk-server.js');

test('a server is saved under its own name once it connects, and its recordings say what they hold', async ({
  launch,
}) => {
  const { page, home } = await launch({ env: NO_KEYCHAIN });
  const heading = page.getByRole('heading', { level: 1 });
  const connect = async (...words: string[]) => {
    await page.keyboard.press('ControlOrMeta+n');
    await startBox(page).fill(quoteCommandLine(words));
    await startBox(page).press('Enter');
  };

  await test.step('a typo is not saved', async () => {
    await expect(startBox(page)).toBeFocused();
    await connect('no-such-launcher');
    await expect(failure(page)).toBeVisible();
    await page.keyboard.press('ControlOrMeta+w');
    await expect(sidebarRow(page, 'no-such-launcher · failed', 'Recordings')).toHaveAccessibleName(/Failed/);
    await expect(sidebarRow(page, 'no-such-launcher')).toHaveCount(0);
    expect(existsSync(join(home, 'servers.json'))).toBe(false);
  });

  await test.step('"Edit the command" starts in the command', async () => {
    await connect('nodee', SERVER);
    await button(page, 'Edit the command').click();
    const command = page.getByRole('textbox', { name: 'Command', exact: true });
    await expect(command).toBeFocused();
    await command.fill(process.execPath);
    await command.press('Enter');
    await expect(heading).toHaveText('sdk-fixture');
    await expect.poll(() => Object.keys(savedIn(home))).toEqual(['sdk-fixture']);
    await expect(page.locator('.session-header code')).toHaveText(/^node(\.exe)? ….servers.sdk-server\.js$/);
  });

  await test.step('a new name keeps the arguments and the result', async () => {
    await callTool(page, 'echo', { message: 'sent' });
    await expect(result(page)).toContainText('Echo: sent');
    await field(page, 'message').fill('typed since');
    await button(page, 'Server settings').click();
    await page.getByLabel('Name', { exact: true }).fill('mine');
    await button(page, 'Save and connect').click();
    await expect(heading).toHaveText('mine');
    await expectStatus(page, 'Connected');
    await expect(field(page, 'message')).toHaveValue('typed since');
    await expect(result(page)).toContainText('Echo: sent');
    await page.keyboard.press('ControlOrMeta+w');
    await expect(sidebarRow(page, 'sdk-fixture · echo', 'Recordings')).not.toHaveAccessibleName(/Failed/);
  });

  await test.step('the same command finds the saved server, and a failed call marks its recording', async () => {
    await connect(process.execPath, SERVER);
    await expect(heading).toHaveText('mine');
    await callTool(page, 'echo', { message: 'again' });
    await callTool(page, 'add');
    await expect(result(page)).toContainText(/error/i);
    await page.keyboard.press('ControlOrMeta+w');
    await expect(sidebarRow(page, 'mine · 2 calls', 'Recordings')).toHaveAccessibleName(/Failed/);
    expect(Object.keys(savedIn(home))).toEqual(['mine']);
    await sidebarRow(page, 'mine · 2 calls', 'Recordings').click();
    await expect(heading).toHaveText('mine · 2 calls');
    await expectAccessible(page, 'the recordings in the sidebar');
  });
});

test('a dead HTTP server shows as unreachable, and then that a new session began', async ({ launch }) => {
  const server = await startSdkHttp('legacy');
  const { page } = await launch({ args: serverArgs(server.config) });
  const strip = page.getByRole('region', { name: 'Connection', exact: true });
  await callTool(page, 'echo', { message: 'one' });
  await expect(result(page)).toContainText('Echo: one');

  await server.stop();
  await callTool(page, 'echo', { message: 'two' });
  await expect(strip).toContainText('unreachable');
  await expect(page.getByRole('main').getByRole('img', { name: 'Unreachable' })).toBeVisible();
  await expect(sidebarRow(page, 'sdk-fixture')).toContainText('unreachable');
  await expectAccessible(page, 'an unreachable server');

  await startServer('again', [SERVER, '--era', 'legacy', '--http', '--port', new URL(server.url).port]);
  await callTool(page, 'echo', { message: 'three' });
  await expect(strip).toContainText('A new session began');
  await expectStatus(page, 'Connected');
  await callTool(page, 'echo', { message: 'four' });
  await expect(result(page)).toContainText('Echo: four');
  await strip.getByRole('button', { name: 'Dismiss' }).click();
  await expect(strip).toBeHidden();
});
