import { existsSync, statSync } from 'node:fs';
import { expect, test } from '../support/app';
import {
  confirmSaveDialog,
  button,
  callTool,
  ERAS,
  expectPicture,
  expectSound,
  field,
  oddStdio,
  openTab,
  option,
  options,
  pick,
  recordingIn,
  result,
} from '../support/catalog';
import { rawStdio, sdkStdio, serverArgs } from '../support/servers';

for (const era of ERAS) {
  test(`tools are called, watched, cancelled and recalled in the ${era} era`, async ({ launch }) => {
    const { page } = await launch({ args: serverArgs(sdkStdio(era)) });
    await openTab(page, 'Tools');
    await expect(option(page, 'echo')).toContainText('read-only');
    if (era === 'modern') await expect(page.getByText('ttlMs 60000 · cacheScope public')).toBeVisible();

    await test.step('a problem does not block the call', async () => {
      await pick(page, 'echo');
      await button(page, 'Call').click();
      await expect(button(page, 'Call anyway')).toBeVisible();
      await expect(result(page).getByRole('status')).toHaveText('Error');
      await expect(button(page, 'Call')).toBeFocused();
    });

    await test.step('the keyboard calls, and history brings a call back', async () => {
      for (const message of ['first', 'second']) {
        await field(page, 'message').fill(message);
        await page.keyboard.press('ControlOrMeta+Enter');
        await expect(result(page)).toContainText(`Echo: ${message}`);
      }
      await expect(field(page, 'message')).toBeFocused();
      await button(page, 'History').click();
      await button(page.getByRole('listitem').filter({ hasText: '"first"' }), 'Put these arguments').click();
      await expect(result(page)).toContainText('Echo: first');
      await expect(field(page, 'message')).toHaveValue('first');
    });

    await test.step('an example is a valid call', async () => {
      await pick(page, 'add');
      await button(page, 'Fill with an example').click();
      await button(page, 'Call').click();
      await expect(result(page).getByRole('status')).toHaveText('Result');
    });

    await callTool(page, 'image');
    await expectPicture(page);
    await callTool(page, 'structured');
    await expect(result(page)).toContainText('Matches outputSchema');

    await test.step('a slow call shows progress and its timeout, and is cancelled', async () => {
      await callTool(page, 'slow', { steps: '2000' });
      await expect(result(page)).toContainText(/step \d+ of 2000/);
      await expect(result(page).getByRole('progressbar')).toHaveAttribute('max', '2000');
      await expect(result(page)).toContainText(/times out in \d+ s/);
      await button(result(page), 'Cancel').click();
      await expect(result(page)).toContainText(/Cancelled.*The call was cancelled/s);
      await expect(result(page)).toBeFocused();
      await callTool(page, 'cancellations');
      await expect(result(page).locator('pre')).toHaveText('1');
    });

    await test.step('a change to the list is marked', async () => {
      await callTool(page, 'change_lists');
      await expect(option(page, 'extra')).toContainText('added');
      await button(page, 'Call').click();
      await expect(page.getByText('Removed: extra')).toBeVisible();
    });

    await test.step('arguments and results outlast a switch of tab', async () => {
      await openTab(page, 'Prompts');
      await openTab(page, 'Tools');
      await pick(page, 'echo');
      await expect(field(page, 'message')).toHaveValue('first');
      await expect(result(page)).toContainText('Echo: second');
    });
  });
}

test('exact numbers outlast a crash, a restart and the reopening of the recording', async ({ launch }) => {
  const { app, page, home } = await launch({ args: serverArgs(rawStdio()) });
  await openTab(page, 'Tools');
  await callTool(page, 'exact', { id: '9007199254740993', ratio: '1.0' });
  await expect(result(page)).toContainText('{ "id": 9007199254740993, "ratio": 1.0 }');

  await callTool(page, 'crash');
  await expect(result(page)).toContainText('No response');
  await expect(button(page, 'Call')).toBeFocused();
  await button(page, 'Restart').first().click();
  await pick(page, 'exact');
  await expect(button(page, 'Call')).toBeEnabled();
  await expect(field(page, 'ratio')).toHaveValue('1.0');
  await app.close();

  const { page: reopened } = await launch({ args: [recordingIn(home)] });
  await openTab(reopened, 'Tools');
  await expect(option(reopened, 'crash')).toHaveAttribute('aria-selected', 'true');
  await pick(reopened, 'exact');
  await expect(field(reopened, 'id')).toHaveValue('9007199254740993');
  await expect(field(reopened, 'id')).not.toBeEditable();
  await expect(button(reopened, 'Call')).toHaveCount(0);
  await result(reopened).getByRole('radio', { name: 'Structured' }).click();
  await expect(result(reopened).locator('pre')).toHaveText('{ "id": 9007199254740993, "ratio": 1.0 }');
});

test('a huge text is clipped and saved whole, and a huge image is drawn', async ({ launch }) => {
  const { app, page } = await launch({ args: serverArgs(rawStdio()) });
  await openTab(page, 'Tools');
  await callTool(page, 'big', { bytes: '12000000' });
  await expect(result(page)).toContainText('This is the start of 12.0 MB');
  const path = await confirmSaveDialog(app);
  await button(result(page), 'Save to a file').click();
  await expect.poll(() => existsSync(path) && statSync(path).size).toBe(12_000_000);

  await field(page, 'kind').selectOption({ label: 'image' });
  await button(page, 'Call').click();
  await expectPicture(page);
});

test('odd items and odd results are shown, not hidden', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs(oddStdio()) });
  await openTab(page, 'Tools');
  await expect(option(page, 'wipe')).toHaveText([/destructive/, /duplicate/]);
  await option(page, 'wipe').last().click();
  await expect(page.getByRole('paragraph').filter({ hasText: 'The second of that name.' })).toBeVisible();
  await expect(option(page, '(no name)')).toContainText('invalid');

  await callTool(page, 'no_type');
  await expect(page.locator('.notice', { hasText: 'Invalid definition' })).toContainText('inputSchema');
  await expect(result(page)).toContainText('called all the same');

  await callTool(page, 'mismatch');
  await expect(result(page)).toContainText('$.total must be a number');
  await expect(result(page)).toContainText('"total": "many"');
  await callTool(page, 'own_error');
  await expect(result(page)).toContainText('out of stock');
  await expect(result(page)).not.toContainText('outputSchema');
  await callTool(page, 'rpc_error');
  await expect(result(page)).toContainText(/JSON-RPC error -32000.*the shelf fell.*"shelf": 12/s);

  await callTool(page, 'markdown');
  await result(page).getByRole('radio', { name: 'Markdown' }).click();
  await expect(result(page).getByRole('heading', { name: 'Report' })).toBeVisible();
  await expect(result(page)).toContainText('<b id="injected">markup</b>');
  await expect(result(page).locator('#injected, img, a')).toHaveCount(0);
  await expect(result(page).getByRole('link')).toHaveText(['local']);

  await callTool(page, 'blocks');
  await expect(result(page)).toContainText(/unknown type "hologram".*"frames": 3/s);
  await expect(result(page)).toContainText('These bytes cannot be shown as image/png.');
  await expectSound(page);
  await button(result(page), 'odd://linked').click();
  await expect(field(page, 'URI')).toHaveValue('odd://linked');
  await expect(result(page)).toContainText('you read odd://linked');
});

test('ten thousand tools come in pages, and are filtered and walked with the keys', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs(oddStdio('10000')) });
  await openTab(page, 'Tools');
  await expect(page.getByText('10,000 tools · 4 pages', { exact: true })).toBeVisible();
  expect(await options(page).count()).toBeLessThan(100);

  await pick(page, 'tool_1');
  await page.keyboard.press('End');
  await page.keyboard.press('ArrowUp');
  await expect(option(page, 'tool_9998')).toHaveAttribute('aria-selected', 'true');
  await expect(option(page, 'tool_9998')).toBeInViewport();

  await page.getByRole('searchbox', { name: 'Filter tools' }).fill('TOOL_777');
  await expect(options(page)).toHaveCount(11);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'tool_777', exact: true })).toBeVisible();
});
