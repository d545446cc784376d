import { existsSync, readFileSync } from 'node:fs';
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
  pick,
  recordingIn,
  result,
  suggestions,
} from '../support/catalog';
import { filterLog, rowCount } from '../support/log';
import { sdkStdio, serverArgs } from '../support/servers';

for (const era of ERAS) {
  test(`resources are read, saved, completed and watched in the ${era} era`, async ({ launch }) => {
    const { app, page } = await launch({ args: serverArgs(sdkStdio(era)) });
    const read = async (name: string) => {
      await pick(page, name);
      await button(page, 'Read').click();
    };
    await openTab(page, 'Resources');

    await read('text');
    await expect(result(page)).toContainText('Plain text from the fixture.');
    await read('json');
    await expect(result(page).locator('pre')).toHaveText('{ "id": 9007199254740993, "ratio": 1.0 }');
    await read('markdown');
    await expect(result(page).getByRole('heading', { name: 'Fixture notes' })).toBeVisible();
    await read('image');
    await expectPicture(page);
    await read('audio');
    await expectSound(page);
    await read('blob');
    const path = await confirmSaveDialog(app);
    await button(result(page), 'Save to a file').click();
    await expect.poll(() => existsSync(path) && [...readFileSync(path)]).toEqual([0, 1, 2, 253, 254, 255]);

    await test.step('a variable is completed from the one before it', async () => {
      await pick(page, 'city', { country: 'f' });
      await expect(suggestions(page)).toHaveText(['france', 'finland']);
      await suggestions(page).last().click();
      await field(page, 'city').focus();
      await expect(suggestions(page)).toHaveText(['helsinki', 'turku']);
      await suggestions(page).last().click();
      await expect(page.getByText('fixture://cities/finland/turku')).toBeVisible();
      await button(page, 'Read').click();
      await expect(result(page)).toContainText('turku is in finland');
    });

    await test.step('any URI can be typed', async () => {
      await button(page, 'Type a URI').click();
      await expect(field(page, 'URI')).toBeFocused();
      await page.keyboard.type('fixture://nowhere\n');
      await expect(result(page)).toContainText('JSON-RPC error');
    });

    await test.step('an update is marked until the resource is read again', async () => {
      await pick(page, 'counter');
      await button(page, 'Subscribe').click();
      await expect(option(page, 'counter')).toContainText('subscribed');
      await openTab(page, 'Tools');
      await callTool(page, 'update_resource');
      await openTab(page, 'Resources');
      await expect(option(page, 'counter')).toContainText('updated');
      await button(page, 'Read').click();
      await expect(result(page)).toContainText('count: 1');
      await expect(option(page, 'counter')).toContainText('subscribed');
    });

    await test.step('a subscription is set up again after a restart', async () => {
      await button(page, 'Restart').click();
      await filterLog(page, 'from:client method:resources/subscribe|subscriptions/listen fixture://counter');
      await expect.poll(() => rowCount(page)).toBeGreaterThanOrEqual(2);
      await openTab(page, 'Tools');
      await callTool(page, 'update_resource');
      await openTab(page, 'Resources');
      await expect(option(page, 'counter')).toContainText('updated');
      await button(page, 'Unsubscribe').click();
      await expect(option(page, 'counter')).not.toContainText('subscribed');
    });
  });
}

test('a template takes prefixes, lists and maps, and its read is found in the recording', async ({
  launch,
}) => {
  const uri = 'odd://search/eu/a%20b/c?size=9&tag=x';
  const { app, page, home } = await launch({ args: serverArgs(oddStdio()) });
  await openTab(page, 'Resources');
  await pick(page, 'search', { shard: 'europe', path: 'a b\nc', filter: 'size=9\ntag=x' });
  await field(page, 'Kind of value for filter').selectOption('map');
  await button(page, 'Read').click();
  await expect(result(page)).toContainText(`you read ${uri}`);
  // The server declares neither subscriptions nor completion.
  await expect(button(page, 'Subscribe')).toHaveCount(0);
  await app.close();
  expect(readFileSync(recordingIn(home), 'utf8')).not.toContain('completion/complete');

  const { page: reopened } = await launch({ args: [recordingIn(home)] });
  await openTab(reopened, 'Resources');
  await pick(reopened, uri);
  await expect(result(reopened)).toContainText(`you read ${uri}`);
});
