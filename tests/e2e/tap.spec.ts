import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { quoteCommandLine } from '../../src-shared/command-line';
import { expect, test } from '../support/app';
import { actOnFrame } from '../support/log';
import { expectAccessible } from '../support/axe';
import { startCli } from '../support/cli';
import { CLI_PATH } from '../support/paths';
import { sdkStdio, serverArgs, startSdkHttp } from '../support/servers';
import { tempDir } from '../support/temp';

const hosts = [];
test.afterEach(() => Promise.all(hosts.splice(0).map((host) => host.close())));

/** The official client as a host. It starts a command as hosts do: in another folder, with next to no PATH. */
async function connectHost({ url, ...entry }, era = 'legacy') {
  const host = new Client(
    { name: 'some-host', version: '1.0.0' },
    {
      capabilities: { elicitation: { form: {} } },
      versionNegotiation: { mode: era === 'modern' ? { pin: '2026-07-28' } : 'legacy' },
    },
  );
  host.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { name: 'Grace' } }));
  hosts.push(host);
  const surroundings = { cwd: tempDir(), env: { PATH: tempDir(), SHELL: '/bin/false', ...entry.env } };
  await host.connect(
    url
      ? new StreamableHTTPClientTransport(new URL(url))
      : new StdioClientTransport({ ...entry, ...surroundings }),
  );
  const call = async (name, args = {}, options = {}) =>
    (await host.callTool({ name, arguments: args }, options)).content[0].text;
  return { host, call };
}

async function copied(app, scope) {
  await scope.getByRole('button', { name: 'Copy configuration' }).click();
  await expect(scope.getByText('Copied')).toBeAttached();
  return Object.values(JSON.parse(await app.evaluate(({ clipboard }) => clipboard.readText())).mcpServers)[0];
}

const row = (page, name) => page.getByRole('grid', { name: 'Frames' }).getByRole('row', { name });

/** A call's progress is on screen while it still runs, and then its cancellation and an input request. */
async function watchTraffic(page, call) {
  const cancel = new AbortController();
  const slow = call('slow', { steps: 200, stepMs: 300 }, { signal: cancel.signal, onprogress() {} });
  await expect(row(page, /notifications\/progress/).first()).toBeVisible();
  cancel.abort();
  await expect(slow).rejects.toThrow();
  await expect(row(page, /cancelled|closed the response/).first()).toBeVisible();
  await call('elicit');
  await expect(row(page, /tools\/call.*elicit/).first()).toBeVisible();
}

test('a host is tapped from the window, watched live, and its call is tried again and mocked', async ({
  launch,
}) => {
  const { app, page } = await launch();
  const taps = page.getByRole('list', { name: 'Taps' });
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Tap a host' }).click();
  await dialog
    .getByRole('textbox', { name: 'Command or URL' })
    .fill(`API_KEY=hunter2 ${quoteCommandLine(['node', 'tests/servers/sdk-server.js'])}`);
  await expect(dialog.getByRole('group', { name: 'Host configuration' })).toContainText('"API_KEY": "***"');
  const entry = await copied(app, dialog);
  expect(entry.env.API_KEY).toBe('hunter2');

  const { host, call } = await connectHost(entry);
  await expectAccessible(page, 'Tap a host');
  await dialog.getByRole('button', { name: 'Watch' }).click();
  await expect(taps.getByRole('button', { name: /^some-host → sdk/ })).toHaveAttribute(
    'aria-current',
    'true',
  );
  await expect(page.getByRole('heading', { name: /^some-host → sdk/ })).toBeVisible();
  await host.listTools();
  await watchTraffic(page, call);
  await expect(row(page, /elicitation\/create/)).toBeVisible();
  for (let a = 0; a < 30; a++) await call('add', { a, b: 0 });
  await expect(row(page, /"a":29/)).toBeInViewport();
  await call('echo', { message: 'first' });
  await call('echo', { message: 'second' });

  await row(page, /echo.*first/).click();
  await actOnFrame(page, 'Open in the form');
  await expect(page.getByRole('textbox', { name: /^message/ })).toHaveValue('first');
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('Echo: first');
  await host.close();
  await expect(taps.getByRole('listitem')).toHaveCount(0);
  const ended = page
    .getByRole('list', { name: 'Recordings' })
    .getByRole('button', { name: /^some-host → sdk/ });

  await page.getByRole('button', { name: 'Try it live' }).click();
  await expect(dialog).toContainText('sdk-server.js');
  await expectAccessible(page, 'the consent to try a call live');
  await dialog.getByRole('button', { name: 'Connect' }).click();
  await expect(page.getByRole('button', { name: 'Disconnect' })).toBeVisible();
  await expect(page.getByRole('textbox', { name: /^message/ })).toHaveValue('first');
  await page.getByRole('textbox', { name: /^message/ }).fill('changed');
  await page.getByRole('button', { name: /^Call/ }).click();
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('Echo: changed');

  await ended.click();
  await page.getByRole('button', { name: 'Mock', exact: true }).click();
  await dialog.getByRole('radio', { name: /^stdio/ }).click();
  await expect(dialog.getByRole('group', { name: 'Host configuration' })).toContainText('"mock"');
  const overStdio = await connectHost(await copied(app, dialog));
  expect(await overStdio.call('echo', { message: 'first' })).toBe('Echo: first');
  await overStdio.host.close();
  await expectAccessible(page, 'the mock dialog');

  await dialog.getByRole('radio', { name: /^HTTP/ }).click();
  await dialog.getByRole('button', { name: 'Start the mock' }).click();
  const strip = page.getByRole('region', { name: 'Mock' });
  await strip.getByRole('combobox', { name: 'Host' }).selectOption('Cursor');
  await expect(strip).toContainText('http://127.0.0.1:');
  const overHttp = await connectHost(await copied(app, strip));
  expect(await overHttp.call('echo', { message: 'second' })).toBe('Echo: second');
  await expect(row(page, /echo.*second/)).toBeVisible();
  await expectAccessible(page, 'a running mock');
  await strip.getByRole('button', { name: 'Stop' }).click();
  await expect(strip).toBeHidden();
  await expect(overHttp.call('echo', { message: 'second' })).rejects.toThrow();
});

test('taps that started before the window are followed on every path, and one that is killed leaves the list', async ({
  launch,
}) => {
  const home = tempDir();
  const { config } = await startSdkHttp();
  const listeners = [];
  const listening = async (name, server) => {
    const cli = startCli(['tap', '--name', name, '--listen', '0', ...serverArgs(server)], { home });
    listeners.push(cli.child);
    hosts.push({ close: () => cli.child.kill() });
    await expect.poll(() => cli.output.stdout).toContain('\n');
    return { url: cli.output.stdout.trim() };
  };
  const bridge = {
    command: process.execPath,
    args: [CLI_PATH, 'tap', '--home', home, '--name', 'bridge', ...serverArgs(config)],
  };
  const connected = {
    proxy: await connectHost(await listening('proxy', config), 'modern'),
    reverse: await connectHost(await listening('reverse', sdkStdio())),
    bridge: await connectHost(bridge, 'modern'),
  };

  for (const { host } of Object.values(connected)) await host.listTools();

  const { page } = await launch({ home });
  const taps = page.getByRole('list', { name: 'Taps' });
  for (const [name, { call }] of Object.entries(connected)) {
    await taps
      .getByRole('button', { name: `some-host → ${name}` })
      .last()
      .click();
    await expect(page.getByRole('heading', { name: `some-host → ${name}` })).toBeVisible();
    await watchTraffic(page, call);
  }
  listeners[0].kill('SIGKILL');
  await expect(taps.getByRole('button', { name: /^some-host → proxy/ })).toBeHidden();
});
