// What every installed Wirelens must do, however it got there.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { chromium, expect } from '@playwright/test';
import { sdkStdio, serverArgs } from '../support/servers';
import { tempDir, tempFile } from '../support/temp';

/** A user's shell has none of the variables with which npm runs a script. */
const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache|userconfig))|INIT_CWD)/.test(name),
  ),
);

export async function run(program: string, args: string[], { cwd = tempDir(), env = {} } = {}) {
  const options = { cwd, env: { ...USER_ENV, WIRELENS_HOME: tempDir(), ...env }, maxBuffer: 2 ** 26 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

export async function expectCallWorks(wirelens: string, first: string[] = []) {
  // Electron, run as Node, exits if it finds this flag anywhere.
  const server = sdkStdio();
  server.args.unshift('--use-openssl-ca');
  const call = [...first, 'call', 'echo', 'message=zoë 1', '--json', ...serverArgs(server)];
  const output = await run(wirelens, call, { env: { DISPLAY: undefined } });
  expect(JSON.parse(output).content[0].text).toContain('zoë 1');
  await expect(run(wirelens, [...first, 'call', '--no-such-flag'])).rejects.toMatchObject({ code: 2 });
}

/** Taps a server in a host's file, then starts that entry as a host does: elsewhere, with few variables. */
export async function expectTapWorks(wirelens: string) {
  const { command, args } = sdkStdio();
  const file = tempFile(
    'claude_desktop_config.json',
    JSON.stringify({ mcpServers: { sdk: { command, args: ['--use-openssl-ca', ...args] } } }),
  );
  const env = { WIRELENS_HOME: tempDir() };
  await run(wirelens, ['servers', 'import', file], { env });
  await run(wirelens, ['servers', 'tap', 'sdk', '--yes'], { env });

  const entry = JSON.parse(readFileSync(file, 'utf8')).mcpServers.sdk;
  const host = new Client({ name: 'host', version: '1.0.0' });
  await host.connect(
    new StdioClientTransport({ ...entry, cwd: '/', env: { ...entry.env, PATH: '/nowhere' } }),
  );
  const { content } = await host.callTool({ name: 'echo', arguments: { message: 'through the tap' } });
  await host.close();
  expect(content[0].text).toContain('through the tap');
  const [{ path }] = JSON.parse(await run(wirelens, ['recordings', '--json'], { env })).recordings;
  expect(await run(wirelens, ['log', path, '--json'], { env })).toContain('through the tap');
}

/** Drives the window through Chromium's own protocol, since the packaged app has Node's inspector fused off. Gives its stderr. */
export async function expectWindowCallsATool(program: string, args: string[], env = {}) {
  const child = spawn(program, args, {
    cwd: tempDir(),
    env: { ...USER_ENV, WIRELENS_HOME: tempDir(), ...env },
  });
  const exited = once(child, 'exit');
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  try {
    await expect.poll(() => stderr, { timeout: 90_000 }).toContain('DevTools listening');
    const [context] = (await chromium.connectOverCDP(/ws:\/\/\S+/.exec(stderr)[0])).contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    page.setDefaultTimeout(90_000);
    await page.getByRole('button', { name: /Try the demo server/ }).click();
    await page.getByRole('option', { name: /^search_orders/ }).click();
    await page.getByRole('button', { name: /^Call/ }).click();
    await expect(page.getByRole('region', { name: 'Result' })).toContainText('Harbour');
    // The editor's files and the search's thread are loaded only now.
    await page.getByLabel('Filter frames').fill('Bakery');
    await expect(
      page.getByRole('grid', { name: 'Frames' }).getByRole('row', { name: /tools\/list/ }),
    ).toHaveCount(0);
    await page.getByRole('row', { name: /tools\/call/ }).click();
    await expect(page.locator('.monaco-editor').first()).toBeVisible();
    return stderr;
  } finally {
    child.kill();
    await exited;
  }
}
