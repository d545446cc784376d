import { readFileSync, renameSync } from 'node:fs';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { confirmSaveDialog, button } from '../support/catalog';
import { hostileSession } from '../support/hostile-session';

test('reports are saved from the window, and the HTML works offline with a server’s text as text', async ({
  launch,
}) => {
  const { app, page } = await launch({ args: [hostileSession()] });
  const share = page.getByRole('dialog', { name: 'Share the recording' });
  const save = async (): Promise<string> => {
    const path = await confirmSaveDialog(app);
    await button(share, 'Save').press('Enter');
    await expect(share.getByRole('status')).toContainText(path);
    return path;
  };
  await button(page, 'This recording').press('Enter');
  await page.getByRole('menuitem', { name: 'Share' }).press('Enter');
  await share.getByRole('radio', { name: 'Markdown' }).click();
  await share.getByLabel('Filter').fill('is:nothing');
  await button(share, 'Save').press('Enter');
  await expect(share.getByRole('status')).toContainText('nothing');
  await share.getByLabel('Filter').fill('method:tools/call');
  const markdown = readFileSync(await save(), 'utf8');
  expect(markdown).toContain('"password":"***"');
  expect(markdown).not.toContain('resources/read');
  await expectAccessible(page, 'the share dialog with a report');
  await share.getByLabel('Filter').fill('');
  await share.getByRole('radio', { name: 'HTML' }).click();
  const saved = await save();
  renameSync(saved, `${saved}.html`);

  const opened = app.waitForEvent('window');
  await app.evaluate(async ({ BrowserWindow }, file) => {
    const window = new BrowserWindow({ width: 1200, height: 900, webPreferences: { partition: 'report' } });
    const requested: string[] = (globalThis.requested = []);
    window.webContents.session.webRequest.onBeforeRequest(({ url }, decide) => {
      requested.push(url);
      decide({ cancel: !url.startsWith('file:') });
    });
    await window.loadFile(file);
  }, `${saved}.html`);
  const report = await opened;
  const rows = report.locator('#log details:visible');
  await expect(report.getByRole('heading', { level: 1 })).toContainText('</pre></script><script>');
  await expect(rows).toHaveCount(11);
  await expect(report.getByRole('region', { name: 'Failed calls' })).toContainText(
    'refused *** </pre></script>',
  );
  await report.getByLabel('Filter the log').pressSequentially('refused');
  await expect(rows).toHaveCount(1);
  await report.keyboard.press('Tab');
  await report.keyboard.press('Tab');
  await report.keyboard.press('Enter');
  await expect(rows.locator('pre')).toBeVisible();
  await expect(rows.locator('pre')).toContainText('refused *** </pre></script>');
  await report
    .getByRole('region', { name: 'Calls', exact: true })
    .getByRole('link', { name: '#11' })
    .press('Enter');
  await expect(report.locator('#r11').getByText(/^Clipped to the first/)).toBeVisible();
  await expect(report.locator('#r11 summary')).toBeFocused();
  await report.getByLabel('Kind of record').selectOption('stderr');
  await expect(report.getByRole('status')).toHaveText('1 of 11');
  await expectAccessible(report, 'the HTML report');
  await report.getByRole('navigation').getByRole('link', { name: 'Failed calls (1)' }).press('Enter');
  await expect(report.getByRole('heading', { name: 'Failed calls' })).toBeInViewport();
  await report.setViewportSize({ width: 400, height: 700 });
  expect((await rows.locator('.gist').boundingBox()).width).toBeGreaterThan(200);
  expect(await report.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(400);
  expect(await report.title()).not.toBe('ran');
  await expect(report.locator('img')).toHaveCount(0);
  expect(await app.evaluate(() => globalThis.requested)).toHaveLength(1);
});
