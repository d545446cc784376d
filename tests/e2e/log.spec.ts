import { expect, test } from '../support/app';
import { button, callTool, ERAS, openTab, result, inputRequest } from '../support/catalog';
import { editorText, setEditorText } from '../support/forms';
import {
  actOnFrame,
  detail,
  detailTab,
  filterBox,
  filterLog,
  grid,
  row,
  rowCount,
  rows,
  selectedRow,
  showOrder,
} from '../support/log';
import { appendRecords, frame, TROUBLED_SESSION, writeRecording } from '../support/log-samples';
import { serverArgs, startSdkHttp } from '../support/servers';

test('a recording is filtered, read and copied with the keyboard, and narrowed by time', async ({
  launch,
}) => {
  const path = writeRecording(TROUBLED_SESSION);
  const { app, page } = await launch({ args: [path] });
  await expect(row(page, 'orders@1.4.0 start')).toBeVisible();

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('name:');
  await expect(page.getByRole('listbox', { name: 'Filter suggestions' })).toContainText('search_orders');
  await expect(row(page, 'orders@1.4.0 start')).toBeVisible();
  await page.keyboard.type('sea');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(filterBox(page)).toHaveValue('name:search_orders ');
  await expect(rows(page)).toHaveCount(1);
  await page.keyboard.press('Enter');
  await page.keyboard.press('ArrowDown');
  await expect(selectedRow(page)).toContainText('tools/call search_orders');
  await page.keyboard.press('ControlOrMeta+c');
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('"name":"search_orders"');

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('size>big');
  await expect(page.getByRole('alert').filter({ hasText: 'size takes a size such as' })).toBeVisible();
  await page.keyboard.press('Escape');
  await page.keyboard.press('Enter');
  await expect.poll(() => rowCount(page)).toBe(14);
  await page.keyboard.press('ArrowDown');
  await expect(selectedRow(page)).toContainText('notifications/progress 40 / 100');

  await filterLog(page, 'caf');
  await row(page, 'not UTF-8').click();
  await detailTab(page, 'Bytes').click();
  await button(detail(page), 'Show in hex').click();
  await expect(detail(page)).toContainText('63 61 66 e9');
  await filterLog(page, 'nowhere');
  await button(page, 'Show all frames').click();

  await showOrder(page, 'Wire order');
  await expect.poll(() => rowCount(page)).toBe(TROUBLED_SESSION.length);
  const strip = page.getByRole('img', { name: 'Traffic over time' });
  const { width } = (await strip.boundingBox())!;
  await strip.dragTo(strip, {
    sourcePosition: { x: width * 0.85, y: 10 },
    targetPosition: { x: width - 1, y: 10 },
  });
  await expect(rows(page)).toHaveText([/too large/, /tools\/call crash/, /process exited/]);
  await button(page, 'Clear the time range').click();

  const follow = button(page, 'Follow');
  await grid(page).hover();
  await page.mouse.wheel(0, 2000);
  await expect(follow).toHaveAttribute('aria-pressed', 'true');
  appendRecords(path, TROUBLED_SESSION.length + 1, [frame('server', 'written later')]);
  await expect(rows(page).last()).toContainText('written later');
  await (await app.browserWindow(page)).evaluate((window) => window.setContentSize(1440, 990));
  await expect.poll(() => page.evaluate(() => innerHeight)).toBeGreaterThan(900);
  appendRecords(path, TROUBLED_SESSION.length + 2, [frame('server', 'after a resize')]);
  await expect(rows(page).last()).toContainText('after a resize');
  await grid(page).hover();
  await page.mouse.wheel(0, -100);
  await expect(follow).toHaveAttribute('aria-pressed', 'false');
});

test('rounds group under their call', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs((await startSdkHttp('modern')).config) });
  await openTab(page, 'Tools');
  await callTool(page, 'two_rounds');
  await button(inputRequest(page), 'Accept').click();
  await expect(result(page)).toContainText('2 input rounds');
  await filterLog(page, 'name:two_rounds');
  await expect(rows(page)).toHaveText([
    /→ elicitation\/create/,
    /"action":"accept".*→ roots\/list/,
    /"roots".*ok/,
  ]);
  await expect(rows(page).locator('.nested')).toHaveCount(2);
});

test('a legacy server’s input requests group under their call', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs((await startSdkHttp('legacy')).config) });
  await callTool(page, 'two_rounds');
  await button(inputRequest(page), 'Accept').click();
  await expect(result(page)).toContainText('"roots"');
  await filterLog(page, 'method:tools/call|elicitation/create|roots/list');
  await expect(rows(page)).toHaveText([/two_rounds.*ok/, /elicitation\/create/, /roots\/list/]);
  await expect(rows(page).locator('.nested')).toHaveCount(2);
});

for (const era of ERAS) {
  test(`any row of a call sends it again, as it was or edited, in the ${era} era`, async ({ launch }) => {
    const { page } = await launch({ args: serverArgs((await startSdkHttp(era)).config) });
    await filterLog(page, 'method:tools/call|progress');
    await page.getByLabel('Filter tools').fill('slow');
    await callTool(page, 'slow', { steps: '1', stepMs: '1' });
    await row(page, 'notifications/progress').click();
    await actOnFrame(page, 'Send again');
    await expect(rows(page)).toHaveText([/slow.*ok/, /progress/, /slow.*ok/, /progress/]);
    await expect(selectedRow(page)).toHaveAttribute('aria-rowindex', '4');

    await actOnFrame(page, 'Edit and send again');
    await expect(editorText(page, 'Frame')).toContainText('"slow"');
    await setEditorText(
      page,
      'Frame',
      (await editorText(page, 'Frame').innerText()).replace(/\s/g, '').replace('"steps":1', '"steps":2'),
    );
    await button(page, 'Send').click();
    await expect(editorText(page, 'Response')).toContainText('finished 2 steps');
    await expect(row(page, /slow \{"steps":2.*ok/)).toBeVisible();
  });
}
