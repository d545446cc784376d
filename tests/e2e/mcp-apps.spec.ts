import { readFileSync, writeFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import {
  button,
  callTool,
  confirmSaveDialog,
  field,
  option,
  pick,
  recordingIn,
  result,
} from '../support/catalog';
import { filterLog, row } from '../support/log';
import { CLI_PATH } from '../support/paths';
import { tempDir, tempFile } from '../support/temp';
import { appServerArgs, viewHtml, viewsFile } from '../support/views';
import { askCard, catchLinks, heard, recordsIn, request, runningView, viewOutput } from './mcp-apps';

const weather = (title = 'Sunny') => ({
  html: viewHtml(`<h1>${title}</h1>`, { availableDisplayModes: ['inline', 'fullscreen'] }),
});
/** Whether the main process has set up the sandbox, and whether the page has loaded the App tab. */
const loadedForViews = ({ app, page }) =>
  Promise.all([
    app.evaluate(({ protocol }) => protocol.isProtocolHandled('mcp-view')),
    page.evaluate(() => [...document.styleSheets].some(({ href }) => href?.includes('AppView'))),
  ]);
const textOf = (response) => response.result.content[0].text;

test('a tool’s view runs in Result, and its traffic is in the log and the recording', async ({ launch }) => {
  const file = viewsFile({ weather: weather(), missing: {} });
  const { app, page, home } = await launch({
    args: appServerArgs(file),
    theme: 'light',
    viewFaults: /no map/,
  });
  const links = await catchLinks(app);
  await callTool(page, 'weather', { city: 'Oslo' });
  let view = await runningView(page);

  await test.step('tools are marked, and the view gets the input and the result', async () => {
    expect(await loadedForViews({ app, page })).toEqual([true, true]);
    await expect(option(page, 'weather')).toContainText('view');
    await expect(option(page, 'count')).toContainText('app only');
    await expect(result(page).getByRole('radio').first()).toHaveText('App');
    await expect(view.getByRole('heading')).toBeVisible();
    expect(await heard(view, 'tool-input')).toEqual([{ arguments: { city: 'Oslo' } }]);
    await expect
      .poll(() => heard(view, 'tool-result'))
      .toEqual([{ content: [{ type: 'text', text: 'weather 1' }] }]);
    expect((await view.evaluate(() => window.started)).hostContext).toMatchObject({
      theme: 'light',
      displayMode: 'inline',
      toolInfo: { tool: { name: 'weather' } },
      viewState: null,
    });
  });

  await test.step('it reaches its server, and stays when it calls its own tool or another tab is shown', async () => {
    expect(textOf(await request(view, 'tools/call', { name: 'count' }))).toBe('count 2');
    expect(textOf(await request(view, 'tools/call', { name: 'count' }))).toBe('count 3');
    expect(textOf(await request(view, 'tools/call', { name: 'weather' }))).toBe('weather 4');
    expect((await request(view, 'resources/read', { uri: 'notes://today' })).result.contents[0].text).toBe(
      'Roast more.',
    );
    expect((await request(view, 'resources/read', { uri: 'notes://none' })).error.code).toBe(-32002);
    expect((await request(view, 'sampling/createMessage')).error.code).toBe(-32601);
    await result(page).getByRole('radio', { name: 'Content' }).click();
    await expect(result(page)).toContainText('weather 1');
    await expect(page.locator('iframe')).toBeHidden();
    await result(page).getByRole('radio', { name: 'App' }).click();
    expect((await request(view, 'ping')).result).toEqual({});
  });

  await test.step('what it tells the chat and the model shows beside it, as text', async () => {
    await request(view, 'ui/message', { role: 'user', content: [{ type: 'text', text: '<b>Book it</b>' }] });
    await request(view, 'ui/update-model-context', { content: [{ type: 'text', text: 'first' }] });
    await request(view, 'ui/update-model-context', { structuredContent: { day: 'Monday' } });
    await expect(viewOutput(page)).toHaveText(
      /To the model\{\s*"day": "Monday"\s*\}To the chat<b>Book it<\/b>/,
    );
  });

  await test.step('a link, a file and a destructive call each wait for the user', async () => {
    const respond = async (method: string, params: object, choice: string) => {
      const response = request(view, method, params);
      await button(askCard(page), choice).click();
      await expect(askCard(page)).toBeHidden();
      await expect(result(page).getByRole('group', { name: 'View', exact: true })).toBeFocused();
      return response;
    };
    const url = 'https://example.com/forecast';
    expect((await respond('ui/open-link', { url }, 'Deny')).error.message).toBe('Denied by the user.');
    expect((await request(view, 'ui/open-link', { url: 'file:///notes.txt' })).error.message).toMatch(
      /^Invalid URL/,
    );
    expect(await links()).toEqual([]);
    expect((await respond('ui/open-link', { url }, 'Open in browser')).result).toEqual({});
    expect(await links()).toEqual([url]);

    const saved = await confirmSaveDialog(app);
    const contents = [{ type: 'resource', resource: { uri: 'file:///../week.csv', text: 'a,b' } }];
    expect((await respond('ui/download-file', { contents }, 'Deny')).error).toBeDefined();
    expect(() => readFileSync(saved)).toThrow();
    await respond('ui/download-file', { contents }, 'Save');
    expect(readFileSync(saved, 'utf8')).toBe('a,b');

    const denied = request(view, 'tools/call', { name: 'wipe' });
    await expect(askCard(page)).toContainText('call wipe, which is marked destructive');
    await expect(button(askCard(page), 'Call')).toBeEnabled();
    await expectAccessible(page, 'a view that asks');
    expect((await request(view, 'ui/open-link', { url })).error.message).toMatch(
      /Another request is waiting/,
    );
    await button(askCard(page), 'Deny').click();
    expect((await denied).error).toBeDefined();
    expect(textOf(await respond('tools/call', { name: 'wipe' }, 'Call'))).toBe('wipe 5');
    expect((await request(view, 'tools/call', { name: 'private' })).error.message).toContain('no "app"');
  });

  await test.step('its messages, errors and calls are rows, with findings', async () => {
    await view.addScriptTag({ content: 'console.error("no forecast"); throw new TypeError("no map")' });
    await filterLog(page, 'method:ui/initialize');
    await expect(row(page, 'ui/initialize')).toHaveText(/ok.*ms/);
    await row(page, 'ui/initialize').click();
    await expect(page.getByRole('heading', { name: /^#\d+ ui\/initialize/ })).toBeVisible();
    await filterLog(page, 'is:app name:wipe from:client');
    await expect(row(page, 'tools/call')).toContainText('wipe (from the view)');
    await filterLog(page, 'is:app is:error');
    await expect(row(page, 'view console')).toContainText('no forecast');
    await expect(row(page, 'view exception').getByRole('img', { name: 'warning finding' })).toBeVisible();
    await expect(row(page, 'view call refused').getByRole('img', { name: 'error finding' })).toBeVisible();
    await filterLog(page, '');
  });

  await test.step('the switches change its context, and it sets its height and its mode', async () => {
    const context = async () => Object.assign({}, ...(await heard(view, 'host-context-changed')));
    await button(result(page), 'Host context').click();
    await result(page).getByLabel('Theme').selectOption('dark');
    await result(page).getByLabel('Size').selectOption('phone');
    await result(page).getByLabel('Locale').selectOption('de-DE');
    await expect
      .poll(context)
      .toMatchObject({ theme: 'dark', locale: 'de-DE', containerDimensions: { width: 375 } });
    const text = await view.evaluate(async () => {
      const color = (await window.started).hostContext.styles.variables['--color-text-primary'];
      Object.assign(document.body.style, { colorScheme: 'dark', color });
      return getComputedStyle(document.body).color;
    });
    expect(text).toBe('rgb(227, 230, 236)');
    await expect(page.locator('.app-frame')).toHaveCSS('background-color', 'rgb(20, 22, 27)');
    await view.evaluate(() =>
      window.send({ method: 'ui/notifications/size-changed', params: { height: 123 } }),
    );
    await expect.poll(() => view.evaluate(() => [innerWidth, innerHeight])).toEqual([375, 123]);
    await expectAccessible(page, 'the switches');
    expect((await request(view, 'ui/request-display-mode', { mode: 'pip' })).result).toEqual({
      mode: 'inline',
    });
    expect((await request(view, 'ui/request-display-mode', { mode: 'fullscreen' })).result).toEqual({
      mode: 'fullscreen',
    });
    await expect(result(page).getByLabel('Display mode')).toHaveValue('fullscreen');
    await result(page).getByLabel('Display mode').selectOption('inline');
    await expect.poll(context).toMatchObject({ displayMode: 'inline' });
  });

  await test.step('a reload tears it down, keeps its state and can stream the input', async () => {
    await request(view, 'ui/set-view-state', { state: { day: 2 } });
    await result(page).getByLabel('Send partial input first').check();
    view = await runningView(page, view);
    expect(await heard(view, 'tool-input-partial')).toContainEqual({ arguments: { city: 'Osl' } });
    expect((await view.evaluate(() => window.started)).hostContext.viewState).toEqual({ day: 2 });
    const records = recordsIn(home);
    const teardown = records.findIndex(({ text }) => text?.includes('ui/resource-teardown'));
    expect(records.slice(teardown + 1, teardown + 3)).toMatchObject([{ from: 'view' }, { event: 'closed' }]);
  });

  await test.step('a restart of the server loads its new HTML', async () => {
    writeFileSync(file, JSON.stringify({ weather: weather('Rain'), missing: {} }));
    await button(page, 'Restart').click();
    view = await runningView(page, view);
    await expect(view.getByRole('heading')).toHaveText('Rain');
  });

  await test.step('it shows while its call waits, and hears of the cancellation', async () => {
    await field(page, 'wait').getByRole('radio', { name: 'true' }).click();
    await button(page, 'Call').click();
    view = await runningView(page, view);
    await button(result(page), 'Cancel').click();
    await expect.poll(() => heard(view, 'tool-cancelled')).toEqual([{ reason: 'The call was cancelled.' }]);
  });

  await test.step('DevTools open, it can ask to be closed, and a missing one says why', async () => {
    await button(result(page), 'Open the view’s DevTools').click();
    const devTools = (action: 'isDevToolsOpened' | 'closeDevTools') =>
      app.evaluate(({ BrowserWindow }, name) => BrowserWindow.getAllWindows()[0].webContents[name](), action);
    await expect.poll(() => devTools('isDevToolsOpened'), { timeout: 60_000 }).toBe(true);
    await devTools('closeDevTools');
    await view.evaluate(() => window.send({ method: 'ui/notifications/request-teardown' }));
    await expect(result(page)).toContainText('It asked to be closed.');
    await callTool(page, 'missing');
    await expect(result(page)).toContainText('ui://test/missing cannot be read: Resource not found');
  });

  await test.step('the recording shows the view that the call had, with the recorded responses', async () => {
    await app.close();
    const before = readFileSync(recordingIn(home), 'utf8');
    const reopened = (await launch({ args: [recordingIn(home)] })).page;
    await pick(reopened, 'weather');
    await button(reopened, 'History').click();
    await reopened.getByRole('list', { name: 'History' }).getByRole('button').last().click();
    await expect(reopened.locator('iframe')).toHaveCount(0);
    await button(result(reopened), 'Show the view').click();
    view = await runningView(reopened);
    await expect(view.getByRole('heading')).toHaveText('Sunny');
    for (const text of ['count 2', 'count 3', 'count 3'])
      expect(textOf(await request(view, 'tools/call', { name: 'count', arguments: {} }))).toBe(text);
    expect((await request(view, 'tools/call', { name: 'count', arguments: { a: 1 } })).error.message).toMatch(
      /no response/,
    );
    expect(readFileSync(recordingIn(home), 'utf8')).toBe(before);
  });
});

test('a tap’s recording shows the view that its host fetched', async ({ launch }) => {
  const file = tempFile('tap.wirelens');
  const args = [CLI_PATH, 'tap', '--record', file, ...appServerArgs(viewsFile({ weather: weather() }))];
  const client = new Client({ name: 'host', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: { WIRELENS_HOME: tempDir() } }),
  );
  await client.listTools();
  await client.readResource({ uri: 'ui://test/weather' });
  await client.callTool({ name: 'weather', arguments: { city: 'Oslo' } });
  await client.callTool({ name: 'count' });
  await client.close();

  const { page } = await launch({ args: [file] });
  await pick(page, 'weather');
  await button(result(page), 'Show the view').click();
  const view = await runningView(page);
  expect(await heard(view, 'tool-input')).toEqual([{ arguments: { city: 'Oslo' } }]);
  expect(textOf(await request(view, 'tools/call', { name: 'count' }))).toBe('count 2');
});

test('with MCP Apps off, Result shows the fallback, and nothing is loaded for views', async ({ launch }) => {
  const { app, page } = await launch({
    args: ['--no-apps', ...appServerArgs(viewsFile({ weather: weather() }))],
  });
  await callTool(page, 'weather');
  await expect(result(page)).toContainText('weather 1');
  await expect(result(page).getByRole('radio', { name: 'App' })).toHaveCount(0);
  expect(await loadedForViews({ app, page })).toEqual([false, false]);
});
