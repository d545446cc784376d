import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { button, pick } from '../support/catalog';
import { fixturePath, sdkStdio, serverArgs } from '../support/servers';

test('a load test draws a chart, leads to an error’s frame, and asks before a tool that may write', async ({
  launch,
}) => {
  const { page } = await launch({ args: ['--', process.execPath, fixturePath('busy-server.js')] });
  const dialog = page.getByRole('dialog', { name: /many times$/ });
  await pick(page, 'flaky', { n: '${n}' });
  await button(page, 'Load test').press('Enter');
  await dialog.getByLabel('Duration').fill('600');
  await dialog.getByLabel('Calls a second').fill('100');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('figure', { name: /^Errors a second up to [1-9]/ })).toBeVisible();
  await button(dialog, 'Stop').press('Enter');
  await expect(dialog.getByRole('status')).toHaveText(/^[\d,]+ calls in .* errors$/);
  await expect(dialog).toContainText('The run was stopped early.');
  await expectAccessible(page, 'a load test');
  await dialog.getByRole('paragraph').filter({ hasText: 'rpc-error' }).getByRole('button').press('Enter');
  await expect(dialog).toBeHidden();
  await page.getByRole('tab', { name: 'Response' }).click();
  await expect(page.getByText('"Pool exhausted after 10 tries"')).toBeVisible();

  await pick(page, 'write');
  await button(page, 'Load test').press('Enter');
  await dialog.getByLabel('Calls', { exact: true }).fill('3');
  await page.keyboard.press('Enter');
  await expect(dialog.getByLabel('Call it anyway')).toBeFocused();
  await page.keyboard.press('Space');
  await button(dialog, 'Start').press('Enter');
  await expect(dialog.getByRole('status')).toHaveText(/^3 calls in .* 0 errors$/);
});

test('a run reports its own findings, and what was entered outlasts a look at a frame', async ({
  launch,
}) => {
  const { page } = await launch({ args: ['--', process.execPath, fixturePath('busy-server.js')] });
  const dialog = page.getByRole('dialog', { name: /many times$/ });
  const crossed = dialog.getByRole('paragraph').filter({ hasText: 'crossed-response' });
  await pick(page, 'shared', { id: 'a' });
  await button(page, 'Load test').click();
  await expect(dialog.getByLabel('Arguments')).toHaveValue(/"id": ?"a"/);
  await dialog.getByLabel('Arguments').fill('{"id": "${uuid}"}');
  await dialog.getByLabel('Calls', { exact: true }).fill('30');
  await page.keyboard.press('Enter');
  await crossed.getByRole('button').click();
  await expect(dialog).toBeHidden();

  await button(page, 'Load test').click();
  await expect(dialog.getByLabel('Arguments')).toHaveValue('{"id": "${uuid}"}');
  await expect(dialog.getByLabel('Calls', { exact: true })).toHaveValue('30');
  await dialog.getByLabel('Calls', { exact: true }).fill('5');
  await dialog.getByLabel('Most in flight').fill('1');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('status')).toHaveText(/^5 calls in /);
  await expect(crossed).toHaveCount(0);
});

test('a run that waits for input says so, and closing the dialog ends it', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs(sdkStdio('modern')) });
  const dialog = page.getByRole('dialog', { name: /many times$/ });
  await pick(page, 'elicit');
  await button(page, 'Load test').click();
  await dialog.getByLabel('Call it anyway').check();
  await button(dialog, 'Start').click();
  await expect(dialog).toContainText('The server asks for input');
  await page.keyboard.press('Escape');
  await button(page, 'Load test').click();
  await expect(dialog).toContainText('The run was stopped early. 10 calls had no response yet.');
});
