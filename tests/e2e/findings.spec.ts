import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { fixturePath, nodeServer, serverArgs, startSdkHttp } from '../support/servers';

const faulty = nodeServer('faulty', [fixturePath('faulty-server.js')]);

test('findings show on rows, frames, tools and their tab, and a rule can be muted', async ({ launch }) => {
  const { page } = await launch({
    args: serverArgs(faulty),
    size: { width: 1024, height: 640 },
    theme: 'dark',
  });
  const frames = page.getByRole('grid', { name: 'Frames' });
  const detail = page.getByRole('region', { name: 'Frame detail' });
  const group = (rule: string) => page.getByRole('region', { name: rule, exact: true });

  const search = page.getByRole('option', { name: /^search_orders/ });
  await expect(search).toContainText('error');
  await expect(page.getByRole('option', { name: /^stock/ })).toContainText(/48 B\s*6 tok/);
  await search.click();
  await expect(page.getByRole('tabpanel')).toContainText('inputSchema.properties.customer.type is "str"');

  await frames.getByRole('row', { name: /tools\/list/ }).click();
  await detail.getByRole('button', { name: 'Show where' }).first().click();
  await expect(detail.getByRole('tab', { name: 'Response', selected: true })).toBeVisible();

  await page.getByRole('option', { name: /^order_total/ }).click();
  await page.getByRole('button', { name: /^Call/ }).click();
  await expect(page.getByRole('option', { name: /^order_total/ })).toContainText('error');

  await page.getByRole('tab', { name: 'Findings 5' }).click();
  await expect(group('stdout-not-json')).toContainText('console.error');
  await group('output-schema-mismatch')
    .getByRole('button', { name: /breaks its schema/ })
    .click();
  await expect(detail).toContainText('$.total');
  await expect(detail.locator('.squiggly-error')).toBeVisible();
  await expectAccessible(page, 'Findings and a marked frame');

  await page.getByRole('button', { name: 'Show in the log' }).click();
  await expect(frames.getByRole('img', { name: 'error finding' })).toHaveCount(3);
  await group('stdout-not-json').getByRole('button', { name: 'Mute' }).click();
  await expect(frames.getByRole('img', { name: 'error finding' })).toHaveCount(2);
  await expect(frames).not.toContainText('warehouse');
  await expect(group('stdout-not-json').getByRole('button', { name: 'Unmute' })).toBeFocused();

  await page.getByRole('button', { name: /^Restart/ }).click();
  await expect(group('output-schema-mismatch')).toContainText('before the last restart');
  await expect(page.getByRole('tab', { name: 'Findings 3' })).toBeVisible();

  await page.getByRole('radio', { name: 'Latency and sizes' }).click();
  await expect(page.getByRole('row', { name: /^tools\/call 1 [\d.]+ m?s [\d.]+ m?s$/ })).toBeVisible();
  await expectAccessible(page, 'latency and sizes');
});

test('a wrong path is diagnosed and fixed by a button, and the checks report on the server', async ({
  launch,
}) => {
  const { url } = await startSdkHttp('legacy');
  const { page } = await launch({ args: ['--url', url.replace('/mcp', '/')], theme: 'light' });
  const failure = page.getByRole('region', { name: 'Failure' });
  await expect(
    failure.getByRole('listitem').filter({ has: page.getByRole('img', { name: 'failed' }) }),
  ).toHaveText('HTTP');
  await expectAccessible(page, 'a diagnosis');
  await failure.getByRole('button', { name: 'Use /mcp' }).click();
  await expect(page.getByRole('option', { name: /^echo/ })).toBeVisible();

  await page.getByRole('tab', { name: /^Findings/ }).click();
  await expect(page.getByRole('tabpanel')).toContainText('No findings');
  await expect(page.getByRole('tabpanel')).toContainText('Not checked: no tool was called');
  await page.getByRole('button', { name: 'Run checks' }).click();
  const origin = page.getByRole('region', { name: 'origin-not-checked' });
  await expect(origin).toBeVisible();
  await expect(page.getByRole('group', { name: 'Checks' })).toContainText(
    /Checked: .* probes\. Not checked: no tool/,
  );
  await expect(page.getByRole('row', { name: /^Refuses a foreign Origin no/ })).toBeVisible();
  await expect(page.getByRole('row', { name: /^Refuses an unknown method yes/ })).toBeVisible();
  await expect(page.getByRole('row', { name: /^2025-06-18 yes/ })).toBeVisible();
  await expect(page.getByRole('row', { name: /^2026-07-28 no/ })).toBeVisible();
  await expect(page.getByRole('row', { name: /^Mcp-Session-Id change/ })).toBeVisible();
  await page
    .getByRole('row', { name: /^Mcp-Session-Id change/ })
    .evaluate((e) => e.scrollIntoView({ block: 'center' }));

  await expectAccessible(page, 'the checks');
  await origin.getByRole('button', { name: /foreign Origin/ }).click();
  await expect(page.getByRole('region', { name: 'Frame detail' })).toContainText('foreign Origin');
});
