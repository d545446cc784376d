import type { Locator } from '@playwright/test';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { button, callTool, field, pick, result } from '../support/catalog';
import { deskStdio } from '../support/forms';
import { row } from '../support/log';
import { serverArgs } from '../support/servers';
import { failure } from './shell';

test('Result tells the truth about its call', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs(deskStdio()) });

  await test.step('its number is that of its row', async () => {
    await callTool(page, 'note', { title: 'numbered' });
    await expect(result(page)).toContainText('note 1');
    const number = await row(page, 'numbered').getByRole('gridcell').first().innerText();
    await expect(button(result(page), 'Show frame')).toHaveText(`#${number}`);
  });

  await test.step('it is stale while the arguments differ, and after a restart', async () => {
    await expect(result(page)).not.toContainText('Stale');
    await field(page, 'title').first().fill('other');
    await expect(result(page)).toContainText('Stale: the arguments have changed.');
    await field(page, 'title').first().fill('numbered');
    await expect(result(page)).not.toContainText('Stale');
    await button(page, 'Restart').click();
    await expect(result(page)).toContainText('Stale: the server has restarted.');
    await button(page, 'Call').click();
    await expect(button(page, 'History')).toHaveText('2');
    await expect(result(page)).toContainText('note 1');
    await expect(result(page)).not.toContainText('Stale');
  });

  await test.step('stderr is one block, and an error is headed by its exception', async () => {
    const stderr = result(page).getByRole('group', { name: 'stderr' });
    await callTool(page, 'total');
    await expect(stderr.locator('pre')).toHaveText(/^looking up\\u202e\nTraceback.*KeyError: 'sku-7'$/s);
    await expect(stderr.locator('strong')).toHaveText("KeyError: 'sku-7'");
    await expect(result(page).locator('.notice strong').last()).toHaveText("KeyError: 'sku-7'");
    await expect(row(page, 'tools/call total')).toContainText("→ KeyError: 'sku-7'");
    await expectAccessible(page, 'a failed call');
    await pick(page, 'note');
    await expect(result(page)).toContainText('note 1');
    await expect(stderr).toHaveCount(0);
  });

  await test.step('a crash is headed by its exception, however long the trace', async () => {
    await callTool(page, 'crash');
    const exception = 'java.lang.IllegalStateException: the pool is closed';
    await expect(failure(page).getByRole('alert').locator('strong')).toHaveText(exception);
    await expect(failure(page)).toContainText('code 1');
    await expect(
      failure(page).getByRole('group', { name: 'Evidence' }).getByText(exception),
    ).toBeInViewport();
    await expect(result(page).getByRole('group', { name: 'stderr' }).locator('strong')).toHaveText(exception);
  });
});

test('Result makes good use of a small window', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs(deskStdio()), size: { width: 1024, height: 640 } });

  await test.step('JSON in a text shows as JSON, with every digit', async () => {
    await callTool(page, 'exact');
    await expect(result(page).locator('.json-literal')).toHaveText(['9007199254740993', '1.0']);
    await result(page).getByRole('radio', { name: 'Plain' }).click();
    await expect(result(page).locator('pre')).toHaveText('{"id":9007199254740993,"ratio":1.0}');
  });

  await test.step('the heading is one line, and nothing is pushed out', async () => {
    const heading = result(page).locator('.result-heading');
    expect((await heading.boundingBox())?.height).toBeLessThan(45);
    for (const control of [button(heading, 'Maximize'), result(page).getByRole('radio', { name: 'Raw' })])
      await expect(control).toBeInViewport({ ratio: 1 });
  });

  await test.step('right-to-left text is laid out as such', async () => {
    const expectRtl = (text: Locator) => expect(text).toHaveCSS('direction', 'rtl');
    await callTool(page, 'greet', { name: 'سلمى' });
    await expectRtl(page.getByRole('textbox', { name: 'name', exact: true }));
    await expectRtl(page.getByText('שם המשתמש.'));
    await expectRtl(page.getByRole('paragraph').filter({ hasText: 'يرحب بالمستخدم' }));
    await expectRtl(result(page).getByText('مرحبا سلمى!'));
  });
});
