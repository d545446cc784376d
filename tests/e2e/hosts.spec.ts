import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { button, callTool, openTab, option, result } from '../support/catalog';
import { fixturePath, nodeServer, serverArgs } from '../support/servers';

test('the Hosts view says what each model gets, and what to change', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs(nodeServer('orders', [fixturePath('shop-server.js')])) });
  const grid = page.getByRole('grid', { name: 'Tools in each host' });
  const row = (name: string) => grid.getByRole('row', { name: new RegExp(`^${name}`) });

  await test.step('the tool list marks a loss, and Result shows what is not sent', async () => {
    await expect(option(page, 'list_by_region')).toContainText(/lost in \d hosts/);
    await expect(option(page, 'cancel_order')).not.toContainText('lost');
    await expect(option(page, 'cancel_order')).toContainText(/\d+ tok/);
    await callTool(page, 'get_order', { id: '1042' });
    await result(page).getByRole('radio', { name: 'As the model gets it' }).click();
    await result(page).getByRole('combobox', { name: 'Host' }).selectOption('vscode');
    await expect(result(page).locator('pre')).toHaveText('{"id":"1042","status":"held"}');
    await result(page).getByRole('combobox', { name: 'Host' }).selectOption('cursor');
    await expect(result(page)).toContainText('Nothing is known');
  });

  await test.step('losses come first, and the keyboard leads to a fix', async () => {
    await expect(page.getByRole('tab', { name: /^Hosts/ })).toContainText('2 lost');
    await openTab(page, 'Hosts');
    await expect(page.getByText('2 of 7 tools are lost in some host')).toBeVisible();
    await expect(row('get_order')).toContainText('result: text not sent');
    await expect(row('cancel_order')).toContainText('nothing known');
    await grid.getByRole('gridcell', { selected: true }).focus();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('End');
    await expect(page.getByRole('region', { name: /^export_.* in Anthropic API/ })).toBeVisible();
    await page.keyboard.press('Home');
    await page.keyboard.press('ArrowUp');
    const detail = page.getByRole('region', { name: 'list_by_region in Claude Code' });
    await expect(detail).toContainText('"filter[region]"');
    await expect(detail).toContainText(/Fix Rename/);
    await expect(detail).toContainText('The model gets nothing');
    await expectAccessible(page, 'hosts');
  });

  await test.step('a host can be left out', async () => {
    await button(page, 'Choose hosts').click();
    await page.getByRole('checkbox', { name: 'Cursor' }).uncheck();
    await button(page, 'Done').click();
    await expect(grid.getByRole('columnheader', { name: /^Cursor/ })).toBeHidden();
    await expect(grid.getByRole('columnheader', { name: /^Codex/ })).toContainText(/\d+ tokens/);
  });
});
