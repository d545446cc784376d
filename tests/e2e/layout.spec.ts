import type { Page } from '@playwright/test';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { callTool, field, option } from '../support/catalog';
import { detail, filterBox, row } from '../support/log';
import { rawStdio, sdkStdio, serverArgs } from '../support/servers';
import { button, frames, homeWith, result, sidebarRow, steps, tab } from './shell';

const LONG_NAME = 'orders-of-the-northern-warehouse-in-staging-eu';
const widthOf = async (locator) => (await locator.boundingBox()).width;
const views = (page: Page) => page.getByRole('navigation').getByRole('tab');

test('the views are in the sidebar, and every pane gives way', async ({ launch }) => {
  const home = homeWith(sdkStdio('modern'), rawStdio({ name: LONG_NAME }), rawStdio({ name: 'last' }));
  const { page } = await launch({ home, size: { width: 1360, height: 860 }, theme: 'dark' });
  const { keyboard } = page;
  const sidebar = page.getByRole('navigation');

  await test.step('a double click opens one server, with its views under it', async () => {
    await sidebarRow(page, 'sdk').dblclick();
    await expect(option(page, 'echo')).toBeVisible();
    await expect(page.getByRole('list', { name: 'Open servers' }).getByRole('listitem')).toHaveCount(1);
    await expect(views(page)).toContainText(
      'Handshake Tools Resources Prompts Tasks Raw Findings Hosts Tests Replay Compare'.split(' '),
    );
    await keyboard.press('ControlOrMeta+1');
    await keyboard.press('ArrowDown');
    await expect(tab(page, 'Tools')).toBeFocused();
    await expect(page.getByRole('tabpanel', { name: 'Tools' })).toBeVisible();
  });

  await test.step('a list is one stop for Tab', async () => {
    await button(page, 'New server').focus();
    await keyboard.press('Tab');
    await expect(sidebarRow(page, LONG_NAME)).toBeFocused();
    await keyboard.press('ArrowDown');
    await keyboard.press('ArrowRight');
    await expect(button(page, 'Use last in a host')).toBeFocused();
    await keyboard.press('Tab');
    await expect(button(page, 'Tap a host')).toBeFocused();
    await tab(page, 'Handshake').click();
    await steps(page).first().press('ArrowDown');
    await expect(steps(page).nth(1)).toBeFocused();
    await keyboard.press('Tab');
    await expect(steps(page).and(page.locator(':focus'))).toHaveCount(0);
    await tab(page, 'Tools').click();
  });

  await test.step('a long name is cut in the middle', async () => {
    const drawn = await sidebarRow(page, LONG_NAME)
      .locator('.long-name')
      .evaluate((name) => ({
        tail: getComputedStyle(name, '::after').content,
        fits: name.scrollWidth <= name.clientWidth,
        isCut: name.firstElementChild.scrollWidth > name.clientWidth,
      }));
    expect(drawn).toMatchObject({ tail: expect.stringContaining('aging-eu'), fits: true, isCut: true });
  });

  await test.step('the detail pane takes room only while it shows a frame', async () => {
    await expect(detail(page)).toBeHidden();
    const whole = await widthOf(frames(page));
    expect(whole).toBeCloseTo(await widthOf(page.getByRole('main')), -1);
    await callTool(page, 'echo', { message: 'hello' });
    await row(page, /tools\/call/).click();
    await expect(detail(page)).toContainText('hello');
    expect(await widthOf(frames(page))).toBeLessThan(whole - 200);
    await button(page, 'Hide the detail').click();
    await expect(detail(page)).toBeHidden();
    await expect(frames(page)).toBeFocused();
  });

  await test.step('Ctrl+J folds the log to a line, and whatever leads into it unfolds it', async () => {
    await frames(page).focus();
    await keyboard.press('ControlOrMeta+j');
    const line = page.getByRole('region', { name: 'Log' }).getByRole('button');
    await expect(line).toContainText(/tools\/call echo.*ok/);
    await expect(line).toBeFocused();
    expect((await result(page).boundingBox()).height).toBeGreaterThan(700);
    await keyboard.press('ControlOrMeta+f');
    await expect(filterBox(page)).toBeFocused();
    await button(page, 'Fold the log').click();
    await result(page)
      .getByRole('button', { name: /^Show frame/ })
      .click();
    await expect(detail(page)).toBeVisible();
  });

  await test.step('Ctrl+B folds the sidebar to icons, and the result fills the rest', async () => {
    const unfolded = await widthOf(sidebar);
    await keyboard.press('ControlOrMeta+b');
    expect(await widthOf(sidebar)).toBeLessThan(50);
    await expect(tab(page, 'Resources')).toBeVisible();
    await button(page, 'Maximize the result').click();
    await expect(field(page, 'message')).toBeHidden();
    await expect(frames(page)).toBeHidden();
    expect(await widthOf(result(page))).toBeGreaterThan(1300);
    await expectAccessible(page, 'the folded panes');
    await keyboard.press('ControlOrMeta+Shift+m');
    await expect(field(page, 'message')).toHaveValue('hello');
    await expect(frames(page)).toBeVisible();
    await field(page, 'message').focus();
    await keyboard.press('ControlOrMeta+Shift+m');
    await expect(result(page)).toBeFocused();
    await keyboard.press('ControlOrMeta+Shift+m');
    await expect(field(page, 'message')).toBeFocused();
    await keyboard.press('ControlOrMeta+b');
    expect(await widthOf(sidebar)).toBeCloseTo(unfolded, -1);
  });

  await test.step('the palette knows other words for a command', async () => {
    await keyboard.press('ControlOrMeta+k');
    for (const [typed, label] of [
      ['reconnect', 'Restart'],
      ['preferences', 'Settings…'],
      ['bug report', 'Share or export…'],
      ['dark mode', 'Dark theme'],
      ['toggle sidebar', 'Fold or unfold the sidebar'],
    ]) {
      await page.getByRole('dialog').getByRole('combobox').fill(typed);
      await expect(page.getByRole('dialog').getByRole('option').first()).toContainText(label);
    }
  });
});

/** The controls that a click cannot reach, even after the scrolling that a user can do. */
function unreachableControls(): string[] {
  const scope = document.querySelector('dialog:modal') ?? document;
  const isScrollable = (box) => /auto|scroll/.test(getComputedStyle(box).overflow);
  return [...scope.querySelectorAll('button, input, select, textarea, summary')]
    .filter((control) => control.checkVisibility({ visibilityProperty: true }))
    .filter((control) => !control.closest('.monaco-editor, .sidebar-actions'))
    .filter((control) => {
      control.scrollIntoView({ block: 'center', inline: 'center' });
      for (let box = control.parentElement; box; box = box.parentElement)
        if (!isScrollable(box)) box.scrollTo(0, 0);
      const { x, y, width, height } = control.getBoundingClientRect();
      return !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    })
    .map((control) => control.ariaLabel ?? control.textContent);
}

test('every control can be reached at 1024×640 with 150% zoom', async ({ launch }) => {
  const { app, page } = await launch({
    args: serverArgs(sdkStdio('legacy')),
    size: { width: 1024, height: 640 },
  });
  await callTool(page, 'echo', { message: 'hello' });
  await tab(page, 'Replay').click();
  await expect(button(page, 'Run all')).toBeVisible();
  // The header, and five rows.
  await expect.poll(async () => (await frames(page).boundingBox()).height).toBeGreaterThanOrEqual(6 * 26);
  await tab(page, 'Tools').click();
  const window = await app.browserWindow(page);
  await window.evaluate(({ webContents }) => webContents.setZoomFactor(1.5));
  await expect.poll(() => page.evaluate(() => innerWidth)).toBeLessThan(700);
  const expectReachable = async (state: string) => {
    await expect.soft.poll(() => page.evaluate(unreachableControls), { message: state }).toEqual([]);
  };

  await expect(frames(page)).toBeHidden();
  for (const view of await views(page).all()) {
    await view.click();
    await expectReachable((await view.textContent()).trim());
  }
  await tab(page, 'Tools').click();
  await result(page)
    .getByRole('button', { name: /^Show frame/ })
    .click();
  await expect(detail(page).getByRole('heading')).toHaveText(/^#\d+ tools\/call echo$/);
  await expectReachable('the log and its detail');
  await page.keyboard.press('ControlOrMeta+j');
  await page.keyboard.press('ControlOrMeta+b');
  await expectReachable('the unfolded sidebar');
  await page.keyboard.press('ControlOrMeta+b');
  await page.keyboard.press('ControlOrMeta+e');
  await expect(page.getByRole('dialog')).toBeVisible();
  await expectReachable('the server settings');
  await page.keyboard.press('Escape');

  await page.keyboard.press('ControlOrMeta+w');
  await expect(page.getByRole('heading', { name: 'Inspect an MCP server' })).toBeVisible();
  await expectReachable('the start page');
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill('recording sdk');
  await page.keyboard.press('Enter');
  await expect(result(page)).toContainText('Echo: hello');
  await expectReachable('a recording');
});
