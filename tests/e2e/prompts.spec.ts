import { expect, test } from '../support/app';
import {
  button,
  ERAS,
  expectPicture,
  field,
  oddStdio,
  openTab,
  pick,
  result,
  suggestions,
} from '../support/catalog';
import { sdkStdio, serverArgs } from '../support/servers';

for (const era of ERAS) {
  test(`prompts are completed and their messages shown in the ${era} era`, async ({ launch }) => {
    const { page } = await launch({ args: serverArgs(sdkStdio(era)) });
    await openTab(page, 'Prompts');
    await pick(page, 'greeting');
    await button(page, 'Get').click();
    await expect(result(page).getByRole('article')).toHaveText([
      /^user.*Say hello\.$/,
      /^assistant.*Hello\.$/,
      /^user.*image\/png/,
      /^user.*fixture:\/\/text.*Plain text from the fixture\.$/,
    ]);
    await expectPicture(page);

    await pick(page, 'trip');
    await button(page, 'Get').click();
    await expect(button(page, 'Get anyway')).toBeVisible();
    await expect(result(page)).toContainText('JSON-RPC error -32602');

    await field(page, 'country').fill('n');
    await expect(suggestions(page)).toHaveText(['norway']);
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(field(page, 'country')).toHaveValue('norway');
    await field(page, 'city').focus();
    await expect(suggestions(page)).toHaveText(['bergen', 'oslo']);
    await suggestions(page).first().click();

    // Empty is sent; only a field that is not sent gets the server's default.
    await field(page, 'days').fill('3');
    await field(page, 'days').clear();
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(result(page)).toContainText('Plan days in bergen, norway.');
    await button(page, 'Do not send days').click();
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(result(page)).toContainText('Plan 2 days in bergen, norway.');
  });
}

test("a list that fails gives the server's reason", async ({ launch }) => {
  const { page } = await launch({ args: serverArgs(oddStdio()) });
  await openTab(page, 'Prompts');
  await expect(page.locator('.catalog-problems')).toContainText('the prompts are locked away');
});
