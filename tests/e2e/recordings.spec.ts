import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '../support/app';
import { actOnFrame } from '../support/log';
import { expectAccessible } from '../support/axe';
import { confirmSaveDialog, button, option, options, recordingIn, result } from '../support/catalog';
import { runCli } from '../support/cli';
import { ROOT } from '../support/paths';
import { sdkStdio, serverArgs } from '../support/servers';
import { tempFile } from '../support/temp';

const SAMPLE = readFileSync(`${ROOT}/tests/samples/recording-v1.wirelens`, 'utf8');

test('a recording is found, named, annotated, shared without its secrets and deleted', async ({ launch }) => {
  const { home } = await runCli([
    'call',
    'echo',
    'message=ann@example.com has password=tulip-7',
    ...serverArgs(sdkStdio()),
  ]);
  const path = recordingIn(home);
  const { app, page } = await launch({ home });
  const dialog = (name: string | RegExp) => page.getByRole('dialog', { name });
  const choose = async (menu: string, item: string) => {
    await button(page, menu).click();
    await page.getByRole('menuitem', { name: item }).click();
  };

  await button(page, 'All recordings').click();
  const row = dialog('Recordings').getByRole('row').last();
  await expect(row.getByRole('cell')).toHaveText([/sdk/, /sdk/, /\d:\d\d/, /kB/, '0', /./]);
  await button(row, 'Actions for').press('Enter');
  await expect(page.getByRole('menuitem', { name: 'Share' })).toBeFocused();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.keyboard.type('Leaky echo\n');
  await choose('Actions for Leaky echo', 'Pin');
  await expect(row.getByRole('img', { name: 'pinned' })).toBeVisible();
  await expectAccessible(page, 'the library');
  await button(row, 'Leaky echo').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Leaky echo');

  const call = page.getByRole('grid', { name: 'Frames' }).getByRole('row', { name: /tools\/call/ });
  await call.click();
  await actOnFrame(page, 'Add a note');
  await page.keyboard.type('It echoes tulip-7\n');
  await expect(page.getByRole('note')).toHaveText('It echoes tulip-7');
  await expect(call.getByRole('img', { name: /^Note/ })).toBeVisible();

  const copy = await confirmSaveDialog(app);
  await choose('This recording', 'Save as');
  await expect.poll(() => existsSync(copy) && readFileSync(copy, 'utf8')).toBe(readFileSync(path, 'utf8'));

  const shared = await confirmSaveDialog(app);
  await choose('This recording', 'Share');
  const share = dialog('Share the recording');
  await expect(
    share
      .getByRole('row', { name: /password/ })
      .getByRole('cell')
      .nth(2),
  ).toHaveText('3');
  await share.getByLabel('Your patterns').fill('(');
  await expect(share.getByRole('alert')).toContainText('Invalid regular expression');
  await share.getByLabel('Your patterns').fill('\\w+@example\\.com');
  await expect(share.getByRole('row', { name: /Your pattern/ })).toBeVisible();
  await expectAccessible(page, 'the share dialog');
  await button(share, 'Save').click();
  await expect(share.getByRole('status')).toContainText('Saved as');
  expect(readFileSync(shared, 'utf8')).toContain('Echo: *** has password=***');
  expect(readFileSync(shared, 'utf8')).not.toContain('tulip');
  await page.keyboard.press('Escape');

  await choose('This recording', 'Delete');
  await button(dialog(/^Delete/), 'Delete').click();
  await expect(page.getByRole('list', { name: 'Recordings' }).getByRole('listitem')).toHaveCount(0);
  expect(existsSync(path)).toBe(false);
});

test('a damaged file opens and plays with its lists and results as they stood; a newer one says so', async ({
  launch,
}) => {
  const file = tempFile(
    'cut.wirelens',
    `\uFEFF${SAMPLE.replace('{"seq":5,', 'oops').replaceAll('\n', '\r\n').slice(0, -20)}`,
  );
  const { page } = await launch({ args: [file] });
  await expect(page.getByRole('region', { name: 'Recording notices' })).toContainText(
    /damaged line: line 6.*cut off/s,
  );
  await expect(result(page)).toContainText('total 1.0');

  const playback = page.getByRole('region', { name: 'Playback' });
  await playback.getByRole('slider').fill('8');
  await expect(options(page)).toHaveCount(0);
  await button(playback, 'Step forward').click();
  await expect(option(page, 'get_order')).toBeVisible();
  await button(playback, 'Step forward').click();
  await expect(playback).toContainText('10 of 14');
  await expect(page.getByRole('note')).toHaveText('The id is past 2^53.');
  await expect(result(page)).not.toContainText('total');
  await expect(result(page)).toContainText('No response up to this point');
  await expectAccessible(page, 'playback');
  await playback.getByRole('radio', { name: '10×' }).click();
  await button(playback, 'Play').click();
  await expect(playback).toContainText('14 of 14');
  await expect(result(page)).toContainText('total 1.0');

  const newer = tempFile('newer.wirelens');
  writeFileSync(newer, SAMPLE.replace('"version":1', '"version":2'));
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement('input'), { type: 'file', id: 'dragged' })),
  );
  await page.locator('#dragged').setInputFiles(newer);
  await page.locator('#dragged').evaluate((input: HTMLInputElement) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(input.files![0]);
    input.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  });
  await expect(page.getByRole('main').getByRole('alert')).toContainText('format version 2');
});
