// The main job from end to end, against the official servers and against one that misbehaves.
import type { Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { expect, test } from '../support/app';
import { button, callTool, field, openTab, option, recordingIn, result } from '../support/catalog';
import { editorText } from '../support/forms';
import { detail, detailTab, filterLog, grid, menuItem, row, rowCount, rows, showOrder } from '../support/log';
import {
  everythingStdio,
  rawStdio,
  sdkStdio,
  serverArgs,
  startEverything,
  startSdkHttp,
} from '../support/servers';

const LEGACY = { firstMethod: 'initialize', protocolVersion: '2025-11-25' };
const MODERN = { firstMethod: 'server/discover', protocolVersion: '2026-07-28' };
const SERVERS = [
  { name: 'server-everything', over: 'stdio', ...LEGACY, start: async () => ({ config: everythingStdio() }) },
  { name: 'server-everything', over: 'HTTP', ...LEGACY, start: () => startEverything('http') },
  { name: 'server-everything', over: 'SSE', ...LEGACY, start: () => startEverything('sse') },
  {
    name: 'a 2026-07-28 server',
    over: 'stdio',
    ...MODERN,
    start: async () => ({ config: sdkStdio('modern') }),
  },
  { name: 'a 2026-07-28 server', over: 'HTTP', ...MODERN, start: () => startSdkHttp('modern') },
];

for (const { name, over, firstMethod, protocolVersion, start } of SERVERS) {
  test(`${name} over ${over}: handshake, list, form, result and both frames`, async ({ launch }) => {
    const { page } = await launch({ args: serverArgs((await start()).config) });
    await openTab(page, 'Handshake');
    const steps = page.getByRole('list', { name: 'Initialization' });
    await expect(steps).toContainText(firstMethod);
    await expect(steps).toContainText(protocolVersion);

    await openTab(page, 'Tools');
    await expect(option(page, 'echo')).toBeVisible();
    await callTool(page, 'echo', { message: 'over the wire' });
    await expect(result(page)).toContainText('Echo: over the wire');
    await expect(result(page)).not.toContainText('input round');

    await row(page, /tools\/call echo.*ok/).click();
    await expect(editorText(page, 'Request JSON')).toContainText('"message": "over the wire"');
    await detailTab(page, 'Response').click();
    await expect(editorText(page, 'Response JSON')).toContainText('"text": "Echo: over the wire"');
    await detailTab(page, 'Transport').click();
    await expect(detail(page).getByRole('definition').first()).toHaveText(new RegExp(`${over}$`));
    if (over !== 'stdio')
      await expect(detail(page)).toContainText(over === 'SSE' ? '202 Accepted' : '200 OK');

    await showOrder(page, 'Wire order');
    await filterLog(page, 'method:tools/call');
    await expect(rows(page)).toHaveCount(2);
    await expect(rows(page).first().getByRole('img', { name: 'from the client' })).toBeVisible();
    await expect(rows(page).last().getByRole('img', { name: 'from the server' })).toBeVisible();
  });
}

const EXACT = '{"id":9007199254740993,"ratio":1.0}';

async function expectExactNumbers(page: Page) {
  await expect(result(page)).toContainText(/9007199254740993,\s*"ratio":\s*1\.0/);
  await row(page, `tools/call exact ${EXACT}`).click();
  for (const half of ['Request', 'Response']) {
    await detailTab(page, half).click();
    await expect(editorText(page, `${half} JSON`)).toContainText(/"id":\s9007199254740993,\s*"ratio":\s1\.0/);
  }
  await detailTab(page, 'Bytes').click();
  await expect(detail(page)).toContainText(`"structuredContent":${EXACT}`);
}

test('exact numbers, a stray line and a crash are on screen, and again in the reopened recording', async ({
  launch,
}) => {
  const { app, page, home } = await launch({ args: serverArgs(rawStdio()) });
  await openTab(page, 'Tools');
  await callTool(page, 'exact', { id: '9007199254740993', ratio: '1.0' });
  await expectExactNumbers(page);
  expect(readFileSync(recordingIn(home), 'utf8')).toContain(
    JSON.stringify(`"arguments":${EXACT}`).slice(1, -1),
  );

  await button(page, 'Follow').click();
  await callTool(page, 'stray');
  await expect(result(page)).toContainText('responded after the stray line');
  await expect(row(page, 'not JSON debug: stray line on stdout')).toBeVisible();

  await callTool(page, 'crash');
  await expect(row(page, 'process exited with code 7')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Failure' })).toContainText(/code 7.*warehouse is on fire/s);
  await filterLog(page, '-"    at " -is:notification -method:tools/list');
  await expect(row(page, /tools\/call exact.*ok/)).toBeVisible();
  await expect(row(page, /tools\/call crash.*no response/)).toBeVisible();
  await expect(row(page, 'stderr Error: the warehouse is on fire')).toBeVisible();
  await app.close();

  const { page: reopened } = await launch({ args: [recordingIn(home)] });
  await openTab(reopened, 'Tools');
  await option(reopened, 'exact').click();
  await filterLog(reopened, 'name:exact');
  await expectExactNumbers(reopened);
  await button(detail(reopened), 'Actions on the frame').click();
  await expect(menuItem(reopened, 'Copy as bug report')).toBeVisible();
  await expect(menuItem(reopened, 'Send again')).toBeHidden();
  await reopened.keyboard.press('Escape');
  await filterLog(reopened, 'is:error');
  await expect(row(reopened, 'debug: stray line on stdout')).toBeVisible();
  await expect(row(reopened, 'process exited with code 7')).toBeVisible();
});

test('a burst of 100,000 notifications leaves the window usable, with every frame in the log', async ({
  launch,
}) => {
  const { page } = await launch({ args: serverArgs(rawStdio()) });
  await openTab(page, 'Tools');
  await callTool(page, 'burst', { count: '100000' });
  await expect(row(page, 'notifications/message').first()).toBeVisible();
  await callTool(page, 'exact', { id: '7' });
  await expect(result(page)).toContainText(/"id":\s*7/);
  await option(page, 'burst').click();
  await expect(field(page, 'count')).toHaveValue('100000');
  await expect(result(page)).toContainText('sent 100000 notifications');

  await filterLog(page, 'method:notifications/message');
  await expect.poll(() => rowCount(page)).toBe(100_000);
  await expect(rows(page).last()).toContainText('burst 100000 of');
  await page.keyboard.press('Home');
  await expect(editorText(page, 'Notification JSON')).toContainText('burst 1 of');
  await grid(page).evaluate((element) => (element.scrollTop = 26 * 50_000));
  await expect(rows(page).first()).toContainText('burst 50001 of');

  await filterLog(page, '"BURST 77777 OF"');
  await expect(rows(page)).toHaveText([/burst 77777 of/]);
});
