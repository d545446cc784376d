import type { Locator, Page } from '@playwright/test';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app';
import { actOnFrame } from '../support/log';
import { expectAccessible } from '../support/axe';
import { button, callTool, ERAS, openTab, recordingIn, result, inputRequest } from '../support/catalog';
import { runCli } from '../support/cli';
import { changingServer } from '../support/replay';
import { serverArgs } from '../support/servers';

const summary = (page: Page, name = 'Replay') => page.getByRole('status', { name });
const rows = (page: Page, name = 'Recorded calls') => page.getByRole('listbox', { name }).getByRole('option');
const differences = (within: Page | Locator) =>
  within.getByRole('list', { name: 'Differences' }).getByRole('listitem');

/** Reaches a control with Tab alone, and presses a key on it. */
async function press(page: Page, control: Locator, key = 'Enter') {
  await expect(control).toBeVisible();
  for (let tabs = 0; tabs < 60 && !(await control.evaluate((it) => it === document.activeElement)); tabs++)
    await page.keyboard.press('Tab');
  await expect(control).toBeFocused();
  await page.keyboard.press(key);
}

for (const era of ERAS) {
  test(`a ${era} session is reopened, replays clean by keyboard, and then shows exactly what changed`, async ({
    launch,
  }) => {
    const { server, change } = changingServer(era);
    const first = await launch({ args: serverArgs(server) });
    await callTool(first.page, 'add', { a: '1', b: '2' });
    await expect(result(first.page)).toContainText('3');
    await callTool(first.page, 'greet');
    await inputRequest(first.page).getByRole('textbox', { name: 'name' }).fill('Grace');
    await first.page.keyboard.press('ControlOrMeta+Enter');
    await expect(result(first.page)).toContainText('Hello, Grace');
    await first.app.close();
    const file = recordingIn(first.home);
    const original = readFileSync(file, 'utf8');

    const { page } = await launch({ home: first.home, args: [file] });
    await expect(page.getByRole('tab', { name: /^Tools/, selected: true })).toBeVisible();
    await page.keyboard.press('ControlOrMeta+8');
    await expect(rows(page)).toHaveText([/^1 tools\/list$/, /^2 add\{"a":1,"b":2\}$/, /^3 greetmay write$/]);
    await expect(page.getByRole('region', { name: 'Responses' })).toContainText(/"tools":\s\[/);
    await page.keyboard.press('ControlOrMeta+Enter');
    const consent = page.getByRole('dialog', { name: /Use the server/ });
    await expect(consent).toContainText('changing-server.js');
    await press(page, button(consent, 'Start it'));
    await expect(summary(page)).toHaveText('3 same');

    await page.keyboard.press('ControlOrMeta+Shift+o');
    const library = page.getByRole('dialog');
    await expect(library.getByRole('row').filter({ hasText: /replay/i })).toHaveCount(1);
    await expect(library.getByText('live', { exact: true })).toHaveCount(0);
    await page.keyboard.press('Escape');

    change({ greeting: 'Hi' });
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(summary(page)).toHaveText('2 same, 1 different');
    await expect(differences(page)).toHaveText([
      /^\$\.result\.content\[0\]\.text"Hello, Grace" → "Hi, Grace"/,
    ]);
    await expect(page.getByRole('region', { name: 'Responses' })).toContainText(
      /Recorded · [\d.]+ m?s.*Now.* · [\d.]+ m?s/,
    );
    await expect(page.getByRole('group', { name: 'Side by side' })).toContainText(
      /Hello,\sGrace.*Hi,\sGrace/,
    );

    await press(page, button(page, 'Save as new baseline'));
    await expect(summary(page)).toHaveText('');
    await page.keyboard.press('ControlOrMeta+Enter');
    await press(page, button(consent, 'Start it'));
    await expect(summary(page)).toHaveText('3 same');
    expect(readFileSync(file, 'utf8')).toBe(original);

    await page.keyboard.press('ControlOrMeta+9');
    await page.getByRole('combobox', { name: 'Compare with' }).selectOption(JSON.stringify({ path: file }));
    await expect(rows(page, 'Changes')).toHaveText([/^greetchangedresponse/]);
  });
}

test('a handle is replaced and ignored step by step, and a restart and two frames are compared', async ({
  launch,
}) => {
  const { server, change } = changingServer('modern');
  const { page, home } = await launch({ args: serverArgs(server) });
  const file = await test.step('create a note, then read it', async () => {
    await callTool(page, 'create_note', { text: 'milk' });
    await expect(result(page)).toContainText('Saved as');
    const [id = ''] = /[\da-f-]{36}/.exec(await result(page).innerText()) ?? [];
    await callTool(page, 'read_note', { id });
    await expect(result(page)).toContainText('milk');
    return recordingIn(home);
  });

  const height = async () => (await page.getByRole('tabpanel').first().boundingBox())?.height ?? 0;
  const besideTheLog = await height();
  await openTab(page, 'Replay');
  await expect.poll(height).toBeGreaterThan(besideTheLog * 1.25);
  await openTab(page, 'Tools');
  await expect.poll(height).toBeCloseTo(besideTheLog, -1);
  await openTab(page, 'Replay');
  await press(page, page.getByRole('listbox', { name: 'Recorded calls' }), 'Space');
  await expect(button(page, 'Run 2')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Shift+Enter');
  await expect(summary(page)).toHaveText('Paused before call 3: 1 different');
  await press(page, button(page, 'Ignore $.result.structuredContent.id'));
  await expect(summary(page)).toHaveText('Paused before call 3: 1 same');
  await expect(button(page, 'Stop ignoring $.result.structuredContent.id')).toBeFocused();
  await expectAccessible(page, 'a replay');
  await page.keyboard.press('ControlOrMeta+Enter');
  const confirmation = page.getByRole('dialog', { name: /not read-only/ });
  await expect(confirmation).toContainText('read_note');
  await press(page, button(confirmation, 'Run 1 call'));
  await expect(summary(page)).toHaveText('2 same');
  await expect(page.getByRole('region', { name: 'Responses' })).toContainText('in place of');
  expect((await runCli(['replay', file, '--yes'])).code).toBe(0);
  expect(readdirSync(join(home, 'in-use')).filter((mark) => mark.includes('-writing-'))).toHaveLength(1);

  await test.step('without the call that gave its id, a call is not sent, and nothing is asked again', async () => {
    await rows(page).filter({ hasText: 'create_note' }).click();
    await press(page, page.getByRole('listbox', { name: 'Recorded calls' }), 'Space');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(summary(page)).toHaveText('1 not sent');
    await expect(page.getByRole('region', { name: 'Responses' })).toContainText('call 2, which was left out');
  });

  change({ strict: true });
  await openTab(page, 'Compare');
  await expect(page.getByText('Nothing to compare with yet')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+R');
  await expect(rows(page, 'Changes')).toHaveText([/^addchangedbreaking/, /^read_noteremovedbreaking/]);
  await expect(page.getByRole('list', { name: 'Breaking changes' })).toContainText(
    'new required argument unit',
  );
  await expectAccessible(page, 'a comparison');
  await press(page, button(page, 'Swap'));
  await expect(rows(page, 'Changes').last()).toHaveText(/^read_noteaddedtool/);

  const lists = page.getByRole('grid', { name: 'Frames' }).getByRole('row').filter({ hasText: 'tools/list' });
  await page.getByLabel('Filter frames').fill('method:tools/list');
  await expect(lists).toHaveCount(2);
  for (const [row, item] of [
    [lists.first(), 'Select the request'],
    [lists.last(), 'Compare with'],
  ] as const) {
    await row.click();
    await expect(page.getByRole('tab', { name: 'Request', selected: true })).toBeVisible();
    await actOnFrame(page, item);
  }
  await expect(differences(page.getByRole('dialog', { name: 'Two frames: 1 difference' }))).toHaveText([
    /^\$\.id/,
  ]);
  await expectAccessible(page, 'two frames');
});

test('a masked secret is asked for, a server that cannot start says why, and a paused replay ends with the app', async ({
  launch,
}) => {
  const { server } = changingServer('modern');
  const { home } = await runCli(['call', 'add', 'a=1', 'b=2', '-e', 'NOTES_KEY=k1', ...serverArgs(server)]);
  const script = server.args?.[0] ?? '';
  const file = recordingIn(home);
  const guard = `data:text/javascript,if(process.env.NOTES_KEY!='k1')process.exit(9)`;
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace(
      JSON.stringify(script),
      JSON.stringify(['--import', guard, script]).slice(1, -1),
    ),
  );

  const { app, page } = await launch({ home, args: [file] });
  await openTab(page, 'Replay');
  for (const secret of ['wrong', 'k1']) {
    await button(page, 'Run all').click();
    await page.getByLabel('env.NOTES_KEY').fill(secret);
    await page.keyboard.press('Enter');
    if (secret === 'wrong')
      await expect(page.getByRole('tabpanel').getByRole('alert')).toContainText('code 9');
  }
  await expect(summary(page)).toHaveText('2 same');

  await page.getByLabel('Run on', { exact: true }).selectOption('Another server…');
  await page.getByLabel('Command line or URL to run on').fill('no-such-command');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('tabpanel').getByRole('alert')).toContainText('no-such-command');

  await page.getByLabel('Run on', { exact: true }).selectOption('Recorded server');
  await button(page, 'Run one call').click();
  await page.getByLabel('env.NOTES_KEY').fill('k1');
  await expectAccessible(page, 'the consent to a replay');
  await page.keyboard.press('Enter');
  await expect(summary(page)).toContainText('Paused');
  await app.close();
  const folder = join(home, 'recordings');
  const newest =
    readdirSync(folder)
      .filter((name) => name.endsWith('.wirelens'))
      .toSorted()
      .at(-1) ?? '';
  expect(readFileSync(join(folder, newest), 'utf8')).toContain('"type":"process-exit"');
});
