import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { button, openTab } from '../support/catalog';
import { runCli } from '../support/cli';
import { editorText, setEditorText } from '../support/forms';
import { detail, filterLog, row } from '../support/log';
import { CLI_PATH } from '../support/paths';
import { sdkStdio, serverArgs } from '../support/servers';
import { tempDir, tempFile } from '../support/temp';

const hosts = [];
test.afterEach(() => Promise.all(hosts.splice(0).map((host) => host.close())));

async function connectHost(transport) {
  const host = new Client({ name: 'some-host', version: '1.0.0' });
  hosts.push(host);
  await host.connect(transport);
  return async (message: string, options = {}) =>
    (await host.callTool({ name: 'echo', arguments: { message } }, options)).content[0].text;
}

async function watchTap(launch, flags: string[] = []) {
  const home = tempDir();
  const args = [CLI_PATH, 'tap', '--home', home, ...flags, ...serverArgs(sdkStdio('legacy'))];
  const [{ app, page }, echo] = await Promise.all([
    launch({ home }),
    connectHost(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' })),
  ]);
  await page.getByRole('list', { name: 'Taps' }).getByRole('button', { name: /sdk/ }).click();
  return { app, page, echo, home };
}

async function chooseOn(page, text: RegExp, item: string) {
  await row(page, text).first().click({ button: 'right' });
  await page.getByRole('menuitem', { name: item }).click();
}

const heldFrames = (page) => page.getByRole('listbox', { name: 'Held frames' }).getByRole('option');

test('a host’s call is held, edited and resumed, responded to, cancelled and overridden', async ({
  launch,
}) => {
  const rules = tempFile('rules.yaml', 'version: 1\nrules:\n  - { when: "name:add", delay: 30s }\n');
  const { page, echo, home } = await watchTap(launch, ['--rules', rules]);
  await echo('first');
  await chooseOn(page, /tools\/call.*first/, 'Hold calls like this');
  const listed = page.getByRole('region', { name: 'Rules' }).getByRole('listitem');
  await expect(listed).toHaveText([/name:"echo", hold the request/, /name:add.*from the rules file/]);

  await test.step('edit and resume', async () => {
    const [edited, plain] = [echo('second'), echo('third')];
    await expect(heldFrames(page)).toHaveText([/request held.*The host has waited/, /request held/]);
    await expect(page.getByRole('tab', { name: /^Intercept/ })).toContainText('2 held');
    await expect(editorText(page, 'The held request')).toContainText('second');
    await expectAccessible(page, 'held frames');
    const { text } = JSON.parse((await runCli(['held', '--json'], { home })).stdout).held[0];
    await setEditorText(page, 'The held request', text.replace('second', 'edited'));
    await openTab(page, 'Handshake');
    await openTab(page, 'Intercept');
    await button(page, 'Resume as edited').dblclick({ delay: 100 });
    expect(await edited).toBe('Echo: edited');
    await expect(heldFrames(page)).toHaveCount(1);
    await button(page, 'Resume').press('Enter');
    expect(await plain).toBe('Echo: third');
  });

  await test.step('respond', async () => {
    const responded = echo('fourth');
    await button(page, 'Respond yourself').click();
    await setEditorText(page, 'Your response', '{}');
    await button(page, 'Send to the host').click();
    await expect(page.getByRole('alert').filter({ hasText: '"result" or "error"' })).toBeVisible();
    await setEditorText(page, 'Your response', '{"result":{"content":[{"type":"text","text":"mine"}]}}');
    await button(page, 'Send to the host').click();
    expect(await responded).toBe('mine');
  });

  await test.step('the host cancels', async () => {
    const cancel = new AbortController();
    const cancelled = echo('fifth', { signal: cancel.signal });
    await expect(heldFrames(page)).toHaveCount(1);
    cancel.abort();
    await expect(cancelled).rejects.toThrow();
    await expect(page.getByText('Nothing is held')).toBeVisible();
  });

  await test.step('drop', async () => {
    const cancel = new AbortController();
    const dropped = echo('lost', { signal: cancel.signal }).catch(() => 'no response');
    await button(page, 'Drop').click();
    await expect(page.getByText('Nothing is held')).toBeVisible();
    await expect(row(page, /The request was dropped/)).toBeVisible();
    cancel.abort();
    expect(await dropped).toBe('no response');
  });

  await test.step('override', async () => {
    await filterLog(page, 'is:intercepted method:tools/call');
    await chooseOn(page, /tools\/call.*third/, 'Override this response');
    await expect(editorText(page, 'The result')).toContainText('Echo: third');
    await page.getByRole('textbox', { name: 'Times' }).fill('once');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText('times: It takes a whole number');
    await expectAccessible(page, 'a rule');
    await page.getByRole('textbox', { name: 'Times' }).fill('1');
    await page.keyboard.press('Enter');
    await expect(listed).toHaveCount(3);
    expect(await echo('sixth')).toBe('Echo: third');
    await expect(listed.first()).toContainText('used up');
    await button(page, 'Remove rule 2').click();
    await expect(listed).toHaveCount(2);
    expect(await echo('seventh')).toBe('Echo: seventh');
  });

  await test.step('the log finds those calls, and shows what was changed', async () => {
    await expect(row(page, /tools\/call/)).toHaveText([
      /second/,
      /third/,
      /fourth.*not sent/,
      /fifth.*cancelled/,
      /lost.*not sent/,
      /sixth/,
    ]);
    await row(page, /second/).click();
    await expect(row(page, /second/).getByRole('img', { name: 'Intercepted' })).toBeVisible();
    const steps = detail(page).getByRole('region', { name: 'Intercepted' });
    await expect(steps).toContainText('$.params.arguments.message "second" → "edited"');
    await expectAccessible(page, 'an intercepted call');
    await steps.getByRole('button', { name: 'Compare' }).click();
    await expect(page.getByRole('dialog', { name: /1 difference/ })).toContainText('What the server got');
    await page.keyboard.press('Escape');
    await row(page, /fourth/).click();
    await steps.getByRole('button', { name: 'Show it' }).click();
    await expect(detail(page)).toContainText('"mine"');
  });

  await test.step('edit and reorder rules, and end them by closing the tap', async () => {
    await button(page, 'New rule').click();
    await button(page, 'Add rule').click();
    await button(page, 'Try rule 2 earlier').click();
    await expect(listed).toHaveText([/used up/, /hold the request/, /name:add/]);
    await button(page, 'Edit rule 2').click();
    await page.getByRole('combobox', { name: 'Action' }).selectOption('Hold the response');
    await button(page, 'Save rule').click();
    await expect(listed.nth(1)).toContainText('hold the response');
    const held = echo('last');
    await expect(heldFrames(page)).toHaveText([/response held/]);
    await page.getByRole('button', { name: 'Close', exact: true }).click();
    expect(await held).toBe('Echo: last');
  });
});

test('when the window is killed, what it held passes unchanged and its rules end', async ({ launch }) => {
  const { app, page, echo } = await watchTap(launch);
  await openTab(page, 'Intercept');
  await button(page, 'New rule').press('Enter');
  await expect(page.getByRole('textbox', { name: 'When' })).toBeFocused();
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Rules' })).toContainText('hold the response');
  const held = echo('kept');
  await expect(heldFrames(page)).toHaveText([/response held/]);
  app.process().kill('SIGKILL');
  expect(await held).toBe('Echo: kept');
  expect(await echo('later')).toBe('Echo: later');
});

test('a mock that the window serves takes rules too', async ({ launch }) => {
  const file = tempFile('echo.wirelens');
  await runCli(['call', 'echo', 'message=hi', '--record', file, ...serverArgs(sdkStdio('legacy'))]);
  const { page } = await launch({ args: [file] });
  await expect(button(page, 'Mock')).toBeVisible();
  await expect(page.getByRole('tab', { name: /^Intercept/ })).toHaveCount(0);
  await button(page, 'Mock').click();
  await button(page, 'Start the mock').click();
  const url = (
    await page
      .getByText(/http:\/\/127\.0\.0\.1:\d+/)
      .first()
      .innerText()
  ).match(/http:[^\s"]+/)[0];
  const echo = await connectHost(new StreamableHTTPClientTransport(new URL(url)));
  await openTab(page, 'Intercept');
  await button(page, 'New rule').click();
  await page.getByRole('combobox', { name: 'Action' }).selectOption('Change values');
  await page.getByRole('textbox', { name: 'Path 1' }).fill('content[0].text');
  await page.getByRole('textbox', { name: 'JSON value 1' }).fill('"patched"');
  await button(page, 'Add rule').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  expect(await echo('hi')).toBe('patched');
});
