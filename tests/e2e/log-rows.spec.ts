import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { button, callTool, result } from '../support/catalog';
import {
  detail,
  detailTab,
  filterBox,
  filterLog,
  grid,
  menuItem,
  row,
  rowCount,
  rows,
  selectedRow,
} from '../support/log';
import { frame, writeRecording } from '../support/log-samples';
import { serverArgs, startSdkHttp } from '../support/servers';

const LONG = `export_open_orders_${'for_every_region_'.repeat(9)}to_warehouse`;
const call = (id: number, name: string, args = {}) =>
  frame('client', {
    id,
    method: 'tools/call',
    params: { name, arguments: args, _meta: { progressToken: id } },
  });
const text = (id: number, said: string) =>
  frame('server', { id, result: { content: [{ type: 'text', text: said }] } });
const progress = (done: number) =>
  frame('server', { method: 'notifications/progress', params: { progressToken: 1, progress: done } });

test('rows fold, keep their names readable and open on a search hit', async ({ launch }) => {
  const path = writeRecording([
    call(1, 'search_orders', { city: 'Oslo' }),
    progress(1),
    progress(2),
    frame('server', { id: 1, result: { content: [], filler: Array(80).fill(0), city: 'Malmö' } }),
    call(2, LONG, { all: true }),
    text(2, 'done'),
    call(3, 'greet', { first: 'שלום עולם!', second: 'مرحبا' }),
    text(3, 'done'),
    { type: 'stderr', text: 'cache miss for Oslo' },
  ]);
  const { page } = await launch({ args: [path] });
  const { keyboard } = page;

  await test.step('a group folds by mouse and by keys, and unfolds for a link into it', async () => {
    await expect.poll(() => rowCount(page)).toBe(6);
    await button(grid(page), '2 rows under #1').click();
    await expect.poll(() => rowCount(page)).toBe(4);
    await expect(rows(page).first()).toContainText('+2 rows');
    await expect(detail(page)).toBeHidden();
    await grid(page).press('Home');
    await expect(detail(page).getByRole('heading')).toHaveText('#1 tools/call search_orders');
    await keyboard.press('ArrowRight');
    await expect.poll(() => rowCount(page)).toBe(6);
    await keyboard.press('ArrowDown');
    await expect(detail(page).getByRole('heading')).toContainText('#2 notifications/progress');
    await keyboard.press('ArrowLeft');
    await expect(selectedRow(page)).toContainText('+2 rows');
    await keyboard.press('ArrowDown');
    await expect(selectedRow(page)).toContainText(LONG);
  });

  await test.step('a long name shows its end, and right-to-left strings keep their places', async () => {
    const name = row(page, LONG).locator('.long-name');
    await expect(name).toHaveAttribute('data-tail', 'arehouse');
    const cell = await row(page, LONG).locator('.log-message').boundingBox();
    const box = await name.boundingBox();
    expect(box.x + box.width).toBeLessThanOrEqual(cell.x + cell.width + 1);
    const strings = await row(page, 'greet')
      .locator('bdi')
      .evaluateAll((all) =>
        all.map((one) => [one.textContent, getComputedStyle(one).direction, one.getBoundingClientRect().x]),
      );
    expect(strings).toEqual([
      ['שלום עולם!', 'rtl', expect.any(Number)],
      ['مرحبا', 'rtl', expect.any(Number)],
    ]);
    expect(strings[0][2]).toBeLessThan(strings[1][2]);
    await expectAccessible(page, 'a folded group');
  });

  await test.step('a search hit opens on the side that matched, marked and in view', async () => {
    const hit = detail(page).locator('.search-hit');
    await filterLog(page, 'malmö');
    await row(page, 'search_orders').click();
    await expect(detailTab(page, 'Response')).toHaveAttribute('aria-selected', 'true');
    await expect(hit).toHaveText('Malmö');
    await expect(hit).toBeInViewport();
    await expectAccessible(page, 'a search hit');
    await filterLog(page, 'oslo');
    await expect(detailTab(page, 'Request')).toHaveAttribute('aria-selected', 'true');
    await expect(hit).toHaveText('Oslo');
    await row(page, 'stderr').click();
    await expect(detail(page).locator('mark')).toHaveText('Oslo');
    await filterLog(page, '');
    await expect(hit).toHaveCount(0);
  });
});

test('the detail follows the latest call, and a row’s menu repeats, filters and copies it', async ({
  launch,
}) => {
  const { app, page } = await launch({ args: serverArgs((await startSdkHttp('legacy')).config) });
  const heading = detail(page).getByRole('heading');
  const clipboard = () => app.evaluate(({ clipboard: board }) => board.readText());
  const run = async (command: string) => (await promisify(execFile)('sh', ['-c', command])).stdout;

  await test.step('it follows until a row is picked', async () => {
    await expect(row(page, 'tools/list')).toBeVisible();
    await expect(detail(page)).toBeHidden();
    await callTool(page, 'echo', { message: 'first' });
    await expect(detail(page)).toContainText('first');
    await expect(detailTab(page, 'Response')).toHaveAttribute('aria-selected', 'true');
    const seq = await row(page, 'first').getByRole('gridcell').first().innerText();
    await expect(heading).toHaveText(`#${seq} tools/call echo`);
    await callTool(page, 'echo', { message: 'second' });
    await expect(detail(page)).toContainText('second');
    await row(page, 'first').click();
    await callTool(page, 'echo', { message: 'third' });
    await expect(result(page)).toContainText('third');
    await expect(heading).toHaveText(`#${seq} tools/call echo`);
    await button(page, 'Follow the latest call').click();
    await expect(detail(page)).toContainText('third');
    await button(page, 'Hide the detail').click();
    await expect(detail(page)).toBeHidden();
  });

  await test.step('by mouse', async () => {
    await row(page, 'second').click({ button: 'right' });
    await expect(menuItem(page, 'Copy as curl')).toBeVisible();
    await expectAccessible(page, 'a row’s menu');
    await menuItem(page, 'Copy as curl').click();
    await expect(page.getByText(/^Copied #\d+ as a curl command/)).toBeVisible();
    if (process.platform !== 'win32') expect(await run(await clipboard())).toContain('"text":"Echo: second"');
    await row(page, 'second').click({ button: 'right' });
    await menuItem(page, 'Copy as bug report').click();
    await expect.poll(clipboard).toMatch(/^# MCP report[^]*"message":"second"/);
    expect(await clipboard()).not.toContain('third');
    await row(page, 'second').click({ button: 'right' });
    await menuItem(page, 'Filter by echo').click();
    await expect(filterBox(page)).toHaveValue('name:"echo"');
    await expect(rows(page)).toHaveText([/first/, /second/, /third/]);
    await row(page, 'second').click({ button: 'right' });
    await expect(page.getByRole('menu')).toBeVisible();
    await result(page).click();
    await expect(page.getByRole('menu')).toBeHidden();
  });

  await test.step('by keyboard', async () => {
    await grid(page).press('Home');
    await expect(selectedRow(page)).toContainText('first');
    await page.keyboard.press('ContextMenu');
    await expect(menuItem(page, 'Open in the form')).toBeFocused();
    await page.keyboard.press('Escape');
    await expect(grid(page)).toBeFocused();
    await page.keyboard.press('Shift+F10');
    await expect(menuItem(page, 'Open in the form')).toBeFocused();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(rows(page)).toHaveText([/first/, /second/, /third/, /first.*ok/]);
    await expect(grid(page)).toBeFocused();
  });

  await test.step('a request that is no tool call is copied too', async () => {
    await filterLog(page, 'method:prompts/list');
    await rows(page).first().click({ button: 'right' });
    await menuItem(page, 'Copy as curl').click();
    await expect.poll(clipboard).toContain('prompts/list');
    if (process.platform !== 'win32') expect(await run(await clipboard())).toContain('"prompts":[');
  });
});
