import type { Page } from '@playwright/test';
import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from '../support/app';
import {
  confirmSaveDialog,
  button,
  callTool,
  expectPicture,
  field,
  openTab,
  option,
  options,
  pick,
  result,
  suggestions,
  inputRequest,
} from '../support/catalog';
import { everythingStdio, serverArgs } from '../support/servers';

interface Use {
  /** With none, the form is filled with an example. */
  values?: Record<string, string>;
  /** Deals with the call's input request. */
  respond?: (page: Page) => Promise<void>;
  shows: string | RegExp;
}

// The gzip tool fetches from the internet by default. This makes it refuse, should the form ever lose its data: URI.
const LAUNCH = { args: serverArgs(everythingStdio()), env: { GZIP_ALLOWED_DOMAINS: 'localhost' } };

const TOOLS: Record<string, Use> = {
  echo: { values: { message: 'hello' }, shows: 'Echo: hello' },
  'get-annotated-message': { shows: /Operation failed.*"priority":1/ },
  'get-env': { shows: 'GZIP_ALLOWED_DOMAINS' },
  'get-resource-links': { values: { count: '2' }, shows: 'demo://resource/dynamic/text/2' },
  'get-resource-reference': {
    values: { resourceId: '4' },
    shows: 'Resource 4: This is a plaintext resource',
  },
  'get-structured-content': { shows: /Matches outputSchema.*Cloudy/s },
  'get-sum': { values: { a: '-3.05', b: '2.0' }, shows: 'The sum of -3.05 and 2 is' },
  'get-tiny-image': { shows: 'image/png' },
  'gzip-file-as-resource': { values: { name: 'note.gz', data: 'data:,packed' }, shows: 'session/note.gz' },
  'toggle-simulated-logging': { shows: 'Started simulated' },
  'toggle-subscriber-updates': { shows: 'Started simulated' },
  'trigger-long-running-operation': { values: { duration: '0.2', steps: '2' }, shows: 'operation completed' },
  'get-roots-list': { shows: /roots/i },
  'trigger-elicitation-request': {
    async respond(page) {
      await field(page, 'name').fill('Ada');
      await button(page, 'Accept').click();
    },
    shows: 'Name: Ada',
  },
  'trigger-url-elicitation': {
    values: { url: 'http://127.0.0.1:9/confirm' },
    respond: (page) => button(page, 'Decline').click(),
    shows: 'User declined to open the URL',
  },
  'trigger-sampling-request': {
    values: { prompt: 'Say something' },
    async respond(page) {
      await page.getByRole('textbox', { name: 'Response' }).fill('something sampled');
      await button(inputRequest(page), 'Send').click();
    },
    shows: 'something sampled',
  },
  'simulate-research-query': { values: { topic: 'lichens' }, shows: 'Research Report: lichens' },
};

test('every tool of server-everything is used from the window', async ({ launch }) => {
  test.slow();
  const { app, page } = await launch(LAUNCH);
  await openTab(page, 'Tools');
  await expect(options(page)).toHaveCount(Object.keys(TOOLS).length);

  for (const [name, { values, respond, shows }] of Object.entries(TOOLS))
    await test.step(name, async () => {
      await pick(page, name, values);
      if (!values) await button(page, 'Fill with an example').click();
      await button(page, 'Call').click();
      await respond?.(page);
      await expect(result(page)).toContainText(shows, { timeout: 30_000 });
      await expect(result(page).getByRole('status')).toHaveText('Result');
    });

  await callTool(page, 'get-tiny-image');
  await expectPicture(page);

  await pick(page, 'gzip-file-as-resource');
  await button(result(page), 'demo://resource/session/note.gz').click();
  const path = await confirmSaveDialog(app);
  await button(result(page), 'Save to a file').click();
  await expect(() => {
    expect(existsSync(path) && gunzipSync(readFileSync(path)).toString()).toBe('packed');
  }).toPass();
});

test('every resource and prompt of server-everything is used from the window', async ({ launch }) => {
  const { page } = await launch(LAUNCH);
  await openTab(page, 'Resources');
  await expect(option(page, 'architecture.md')).toBeVisible();
  for (const document of await options(page).filter({ hasText: 'static/document' }).all()) {
    await document.click();
    await button(page, 'Read').click();
    await expect(result(page)).toContainText(await document.getByText('demo://').innerText());
    await expect(result(page)).toContainText('Everything');
  }
  for (const [name, text] of [
    ['Dynamic Text Resource', 'Resource 7: This is a plaintext resource'],
    ['Dynamic Blob Resource', 'Resource 7: This is a base64 blob'],
  ] as const) {
    await pick(page, name, { resourceId: '7' });
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(result(page)).toContainText(text);
  }

  await openTab(page, 'Prompts');
  await expect(options(page)).toHaveCount(4);
  for (const [name, values, text] of [
    ['simple-prompt', {}, 'This is a simple prompt'],
    ['args-prompt', { city: 'Oslo' }, "What's weather in Oslo?"],
    [
      'resource-prompt',
      { resourceType: 'Text', resourceId: '3' },
      'Resource 3: This is a plaintext resource',
    ],
    ['completable-prompt', { department: 'Sales', name: 'Eve' }, /Eve.*Sales/],
  ] as const) {
    await pick(page, name, values);
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(result(page)).toContainText(text);
  }
  await field(page, 'name').clear();
  await expect(suggestions(page)).toHaveText(['David', 'Eve', 'Frank']);
});
