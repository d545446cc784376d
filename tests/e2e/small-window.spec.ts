import type { Locator } from '@playwright/test';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { button, inputRequest, option, result } from '../support/catalog';
import { detail, detailTab, filterBox, menuItem } from '../support/log';
import { sdkStdio, serverArgs } from '../support/servers';

const heightOf = async (locator: Locator) => (await locator.boundingBox()).height;

test('at 1024×640 with 150% zoom, a call is made and found with keys alone, and nothing is squeezed out', async ({
  launch,
}) => {
  const { app, page } = await launch({
    args: serverArgs(sdkStdio('modern')),
    size: { width: 1024, height: 640 },
  });
  const { keyboard } = page;
  await expect(option(page, 'elicit')).toBeAttached();
  const window = await app.browserWindow(page);
  await window.evaluate(({ webContents }) => webContents.setZoomFactor(1.5));
  await expect.poll(() => page.evaluate(() => innerWidth)).toBeLessThan(700);

  await test.step('the bars of an elicitation and of the form are one line each', async () => {
    await keyboard.press('ControlOrMeta+Shift+f');
    await keyboard.type('elicit\n');
    await expect(page.getByRole('heading', { name: 'elicit', exact: true })).toBeVisible();
    await keyboard.press('ControlOrMeta+Enter');
    await expect(button(inputRequest(page), 'Decline')).toBeInViewport({ ratio: 1 });
    for (const bar of await page.locator('.input-request > .toolbar, .send-bar').all())
      expect(await heightOf(bar)).toBeLessThan(50);
    await expectAccessible(page, 'an elicitation in a small window');
    await button(inputRequest(page), 'Decline').press('Enter');
    await expect(result(page)).toContainText('decline');
    for (const view of await result(page).getByRole('radio').all())
      await expect(view).toBeInViewport({ ratio: 0.99 });
  });

  await test.step('the filter shows its text, and the detail pane all its tabs', async () => {
    await keyboard.press('ControlOrMeta+f');
    await expect(filterBox(page)).toBeFocused();
    await keyboard.type('decline\n');
    await keyboard.press('End');
    await expect(detail(page).locator('.search-hit').first()).toBeVisible();
    expect(await filterBox(page).evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    await expect(detailTab(page, 'Transport')).toBeInViewport({ ratio: 0.99 });
    await keyboard.press('Shift+F10');
    await expect(menuItem(page, 'Copy as bug report')).toBeInViewport();
    await expectAccessible(page, 'the log in a small window');
  });
});
