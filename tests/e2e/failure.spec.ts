import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from '../support/app';
import { fixturePath, nodeServer, rawStdio, sdkStdio, serverArgs } from '../support/servers';
import { tempFile } from '../support/temp';
import {
  button,
  callTool,
  expectStatus,
  failure,
  frames,
  homeWith,
  result,
  savedIn,
  sidebarRow,
  steps,
  tab,
} from './shell';

test('a missing command and a missing folder are told apart', async ({ launch }) => {
  const home = homeWith({ name: 'typo', command: 'no-such-launcher' }, rawStdio({ cwd: tempFile('gone') }));
  const { page } = await launch({ home });
  await sidebarRow(page, 'typo').click();
  await expect(failure(page).getByRole('alert')).toContainText('no-such-launcher');
  await sidebarRow(page, 'raw').click();
  await expect(failure(page).getByRole('alert')).toContainText(/directory.*gone/);
  await expect(sidebarRow(page, 'typo')).toHaveAccessibleName(/Failed/);
});

test('after a crash the evidence, the form and the log all fit a small window, and a restart keeps them', async ({
  launch,
}) => {
  const { page } = await launch({ args: serverArgs(rawStdio()), size: { width: 1024, height: 640 } });
  await page.getByRole('option', { name: /^exact/ }).click();
  await page.getByRole('textbox', { name: /^ratio/ }).fill('1.0');
  await callTool(page, 'crash');
  await expect(failure(page)).toContainText('code 7');
  await expect(failure(page)).toContainText('the warehouse is on fire');
  for (const part of [page.getByRole('button', { name: /^Call/ }), result(page), frames(page)])
    await expect(part).toBeInViewport({ ratio: 0.9 });

  await page.keyboard.press('ControlOrMeta+r');
  await expectStatus(page, 'Connected');
  await expect(failure(page)).toHaveCount(0);
  await page.getByRole('option', { name: /^exact/ }).click();
  await expect(page.getByRole('textbox', { name: /^ratio/ })).toHaveValue('1.0');
  await tab(page, 'Handshake').click();
  await expect(steps(page).filter({ hasText: 'start process' })).toHaveCount(1);
  await expect(steps(page).filter({ hasText: 'process exited' })).toHaveCount(0);
});

test('a slow starter shows its stderr without the colour codes, and Keep waiting lifts the limit', async ({
  launch,
}) => {
  const go = tempFile('go');
  const script = tempFile(
    'slow.mjs',
    `import { existsSync } from 'node:fs';
    console.error('\\x1b[32mdownloading\\x1b[0m packages');
    for (let n = 0; n < 1500 && !existsSync(process.argv[2]); n++) await new Promise((done) => setTimeout(done, 100));
    await import(${JSON.stringify(pathToFileURL(fixturePath('raw-server.js')))});`,
  );
  const { page } = await launch({ args: serverArgs(nodeServer('slow', [script, go])) });
  const connecting = page.getByRole('region', { name: 'Connecting' });
  await expect(connecting).toContainText(/Connecting for \d+ s.*Times out in \d+ s/);
  await expect(frames(page)).toContainText('downloading packages');
  await button(page, 'Keep waiting').click();
  await expect(connecting).toContainText('No time limit');
  writeFileSync(go, '');
  await expectStatus(page, 'Connected');
});

test('the suggested fix reconnects and is saved', async ({ launch }) => {
  const { page, home } = await launch({ home: homeWith(sdkStdio('modern', { protocol: '2025-06-18' })) });
  await sidebarRow(page, 'sdk').click();
  await failure(page).getByRole('button').first().click();
  await expect(page.getByTitle('Protocol version', { exact: true })).toHaveText('2026-07-28');
  await expect.poll(() => savedIn(home).sdk.protocol).not.toBe('2025-06-18');
});

test('a command line that cannot be followed is explained until it is dismissed', async ({ launch }) => {
  const { page } = await launch({ args: ['--server', 'nobody'], home: homeWith(rawStdio()) });
  await expect(page.getByRole('alert')).toContainText('Saved servers: raw.');
  await button(page, 'Dismiss').click();
  await expect(page.getByRole('alert')).toHaveCount(0);
});
