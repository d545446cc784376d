import { expect, test } from '../support/app';
import { button, callTool, field, openTab, option, options, pick, result } from '../support/catalog';
import { legacyTasksStdio, sdkStdio, serverArgs } from '../support/servers';

const SERVERS = { '2025-11-25': legacyTasksStdio(), '2026-07-28': sdkStdio('modern') };

for (const [version, server] of Object.entries(SERVERS)) {
  test(`tasks finish, fail, take input and are cancelled in ${version}`, async ({ launch }) => {
    const { page } = await launch({ args: serverArgs(server) });
    await openTab(page, 'Tools');
    await callTool(page, 'task_count');
    await expect(result(page)).toContainText('counted to 3');
    await callTool(page, 'task_fail');
    await expect(result(page)).toContainText('the task broke');
    await callTool(page, 'task_ask');
    await field(page, 'name').fill('Ada');
    await button(page, 'Accept').click();
    await expect(result(page)).toContainText('Hello, Ada');
    await callTool(page, 'task_forever');
    await expect(result(page)).toContainText('The task is working');

    await openTab(page, 'Tasks');
    await expect(options(page)).toHaveText([/working/, /completed/, /failed/, /completed/]);
    await button(result(page), 'Cancel').click();
    await expect(option(page, 'task_forever')).toContainText('cancelled');
    await expect(button(result(page), 'Cancel')).toHaveCount(0);
    await pick(page, 'task_count');
    await expect(result(page)).toContainText('counted to 3');
  });
}

test('a tool that may run as a task does so only when asked', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs(legacyTasksStdio()) });
  await openTab(page, 'Tools');
  await callTool(page, 'task_optional', { steps: '1' });
  await expect(result(page)).toContainText('counted to 1');
  await page.getByRole('checkbox', { name: 'Run as task' }).check();
  await callTool(page, 'task_optional', { steps: '2' });
  await expect(result(page)).toContainText('counted to 2');

  await openTab(page, 'Tasks');
  await expect(options(page)).toHaveText([/^task_optional.*completed/]);
  await expect(result(page)).toContainText('counted to 2');
});
