import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { button, callTool, inputRequest, openTab, pick, result } from '../support/catalog';
import { editor, formsArgs } from '../support/forms';
import { sdkStdio } from '../support/servers';
import { failure, homeWith, sidebarRow, startBox, steps } from './shell';

test('axe finds nothing in the main views, in either theme', async ({ launch }) => {
  test.slow();
  const home = homeWith(sdkStdio('modern'), { name: 'typo', command: 'no-such-launcher' });
  const { page } = await launch({ home, args: formsArgs(), size: { width: 1024, height: 640 } });
  const check = (view: string) => expectAccessible(page, view);
  const checkDialog = async (view: string, keys: string, shows: string) => {
    await page.keyboard.press(`ControlOrMeta+${keys}`);
    await expect(page.getByRole('dialog')).toContainText(shows);
    await check(view);
    await page.keyboard.press('Escape');
  };

  await button(page, 'Fill with an example').click();
  await check('a form');

  await sidebarRow(page, 'sdk').click();
  await callTool(page, 'structured');
  await expect(result(page)).toContainText('Matches outputSchema');
  await check('a result');
  await expect(page.getByRole('tablist', { name: 'Views' }).getByRole('tab').last()).toBeInViewport({
    ratio: 1,
  });
  for (const tool of ['elicit', 'elicit_url', 'sample_tools']) {
    await callTool(page, tool);
    await expect(inputRequest(page)).toBeVisible();
    await check(`the input request of ${tool}`);
    await inputRequest(page)
      .getByRole('button', { name: /^(Decline|Refuse)$/ })
      .click();
    await expect(inputRequest(page)).toBeHidden();
  }

  await openTab(page, 'Handshake');
  await expect(steps(page).first()).toBeVisible();
  await check('Handshake');
  await openTab(page, 'Resources');
  await pick(page, 'markdown');
  await button(page, 'Read').click();
  await expect(result(page)).toContainText('Fixture notes');
  await check('Resources');
  for (const name of ['Prompts', 'Tasks']) {
    await openTab(page, name);
    await check(name);
  }
  await openTab(page, 'Raw');
  await expect(editor(page, 'Frame')).toBeAttached();
  await check('Raw');

  await checkDialog('the palette', 'k', 'New server');
  await checkDialog('the settings', ',', 'Theme');
  await checkDialog('the shortcuts', '/', 'Restart');
  for (const command of ['Edit roots', 'Ignored paths']) {
    await openTab(page, 'Replay');
    await expect(button(page, 'Run all')).toBeVisible();
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('dialog').getByRole('combobox').fill(command);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog', { name: /roots|Ignored paths/i })).toBeVisible();
    await check(command);
    await page.keyboard.press('Escape');
  }

  await sidebarRow(page, 'typo').click();
  await expect(failure(page)).toBeVisible();
  await check('a failure');
  await page.keyboard.press('ControlOrMeta+n');
  await startBox(page).fill('A=1 node server.js');
  await expect(page.getByRole('region', { name: 'Understood as' })).toBeVisible();
  await check('the start page');

  for (const [server, pages] of [
    ['node main.js', ['Connection', 'Protocol', 'Client']],
    ['https://127.0.0.1/mcp', ['Connection', 'TLS']],
  ] as const) {
    await startBox(page).fill(server);
    await expect(page.getByRole('region', { name: 'Understood as' })).toContainText(server.slice(-7));
    await button(page, 'More settings').click();
    for (const name of pages) {
      await openTab(page, name);
      await check(`the ${name} settings of ${server}`);
    }
    await page.keyboard.press('Escape');
  }
});
