import type { Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { expect, test } from '../support/app';
import { button, ERAS, openTab, option, recordingIn, result } from '../support/catalog';
import { editorText, setEditorText } from '../support/forms';
import { rawStdio, sdkStdio, serverArgs, startSdkHttp } from '../support/servers';

function clientFrames(home: string): string[] {
  const lines = readFileSync(recordingIn(home), 'utf8').split('\n').slice(0, -1);
  const records = lines.map((line) => JSON.parse(line));
  return records.filter(({ type, from }) => type === 'frame' && from === 'client').map(({ text }) => text);
}

async function send(page: Page, text: string) {
  await setEditorText(page, 'Frame', text);
  await expect(button(page, 'Send')).toBeEnabled();
  await page.keyboard.press('ControlOrMeta+Enter');
}

test('any text goes to a stdio server as a frame, and the response shows beside it', async ({ launch }) => {
  const { page, home } = await launch({ args: serverArgs(rawStdio()) });
  await openTab(page, 'Raw');
  await page.getByRole('combobox', { name: 'Template' }).selectOption('tools/list');
  await expect(editorText(page, 'Frame')).toContainText('"method": "tools/list"');
  await button(page, 'Send').click();
  await expect(editorText(page, 'Response')).toContainText('"name": "exact"');

  await send(page, '{\n"jsonrpc": "2.0", "id": "a b",\n"method": "ping", "params": {"n": 1.0}}');
  await expect(editorText(page, 'Response')).toContainText('"id": "a b"');
  await expect
    .poll(() => clientFrames(home).at(-1))
    .toBe('{"jsonrpc":"2.0","id":"a b","method":"ping","params":{"n":1.0}}');

  await page.getByRole('checkbox', { name: 'Send on one line' }).uncheck();
  await expect(page.getByText('the server will read 3 messages')).toBeVisible();

  await send(page, '{"oops":');
  await expect(editorText(page, 'Response')).toContainText('Parse error');
  await expect.poll(() => clientFrames(home).at(-1)).toBe('{"oops":');

  await send(page, '{"jsonrpc":"2.0","method":"notifications/initialized"}');
  await expect(result(page)).toContainText('no response is due');
});

test("after a restart without a handshake, the user's frame is the first", async ({ launch }) => {
  const { page, home } = await launch({ args: serverArgs(rawStdio()) });
  const ping = (id: string) => `{"jsonrpc":"2.0","id":"${id}","method":"ping"}`;
  const starts = () => readFileSync(recordingIn(home), 'utf8').match(/"pid":/g)?.length ?? 0;
  await openTab(page, 'Raw');
  await send(page, ping('before'));
  await expect(editorText(page, 'Response')).toContainText('"before"');
  const started = starts();
  await button(page, 'Restart without handshake').click();
  await expect.poll(starts).toBeGreaterThan(started);
  await send(page, ping('after'));
  await expect(editorText(page, 'Response')).toContainText('"after"');
  const frames = () => clientFrames(home);
  await expect
    .poll(() =>
      frames()
        .slice(frames().indexOf(ping('before')))
        .filter((text) => !text.includes('/list"')),
    )
    .toEqual([ping('before'), ping('after')]);
});

test('header overrides reach an HTTP server', async ({ launch }) => {
  const server = await startSdkHttp('modern');
  const { page } = await launch({ args: serverArgs(server.config) });
  await openTab(page, 'Raw');
  await expect(button(page, 'Send')).toBeEnabled();
  await page.getByRole('combobox', { name: 'Template' }).selectOption('tools/list');
  await expect(editorText(page, 'Frame')).toContainText('tools/list');
  await button(page, 'Send').click();
  await expect(editorText(page, 'Response')).toContainText('"result"');

  await button(page, 'Headers').click();
  const headers = page.getByRole('textbox', { name: 'Header overrides' });
  await headers.fill('Mcp-Method prompts/list');
  await button(page, 'Send').click();
  await expect(page.getByText('is not a header')).toBeVisible();
  await headers.fill('Mcp-Method: prompts/list');
  await button(page, 'Send').click();
  await expect(editorText(page, 'Response')).toContainText('-32020');
});

test('a header override replaces the session id of the legacy era', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs((await startSdkHttp('legacy')).config) });
  await openTab(page, 'Raw');
  await send(page, '{"jsonrpc":"2.0","id":"mine","method":"ping"}');
  await expect(editorText(page, 'Response')).toContainText('"result"');
  await button(page, 'Headers').click();
  await page.getByRole('textbox', { name: 'Header overrides' }).fill('Mcp-Session-Id: unknown');
  await button(page, 'Send').click();
  await expect(editorText(page, 'Response')).toContainText('Session not found');
});

for (const era of ERAS) {
  test(`text that is no request shows the HTTP body, or else the status, in the ${era} era`, async ({
    launch,
  }) => {
    const { page } = await launch({ args: serverArgs((await startSdkHttp(era)).config) });
    await expect(option(page, 'echo')).toBeVisible();
    await openTab(page, 'Raw');
    await send(page, '{"oops":');
    await expect(editorText(page, 'Response')).toContainText('"code": -32700');
    await page.getByRole('combobox', { name: 'Template' }).selectOption('notifications/cancelled');
    await expect(editorText(page, 'Frame')).toContainText('notifications/cancelled');
    await button(page, 'Send').click();
    await expect(editorText(page, 'Response')).toContainText('"status": 202');
  });

  test(`the ${era} era is opened by hand, from its template`, async ({ launch }) => {
    const [method, response] =
      era === 'modern' ? ['server/discover', 'supportedVersions'] : ['initialize', 'protocolVersion'];
    const { page } = await launch({ args: serverArgs(sdkStdio(era)) });
    await openTab(page, 'Raw');
    const template = page.getByRole('combobox', { name: 'Template' });
    const handshakes = template.getByRole('option', { name: /^(initialize|server\/discover)$/ });
    await expect(handshakes).toHaveText([method]);
    await button(page, 'Restart without handshake').click();
    await expect(handshakes).toHaveCount(2);
    await template.selectOption(method);
    await expect(editorText(page, 'Frame')).toContainText(method);
    await button(page, 'Send').click();
    await expect(editorText(page, 'Response')).toContainText(response);
  });
}
