import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startProtected } from '../../servers/oauth/oidc';
import { quirky } from '../../servers/oauth/quirky';
import { runCli, startCli } from '../../support/cli';
import { browse, cliLogin, holdersOf } from '../../support/login';
import { tempDir, tempFile } from '../../support/temp';

async function setUp() {
  const server = await startProtected();
  onTestFinished(server.stop);
  const home = tempDir();
  const echo = (...more: string[]) =>
    runCli(['call', 'echo', 'message=hi', '--url', server.url, ...more], { home });
  return { server, home, echo };
}

test('a command with no terminal says that it needs authorization, and works from login to logout', async () => {
  const { server, home, echo } = await setUp();
  const before = await echo();
  expect(before).toMatchObject({ code: 3, stderr: expect.stringContaining('Run "wirelens login"') });

  const login = await cliLogin(['--url', server.url, '--json'], { home });
  expect(login.code, login.stderr).toBe(0);
  expect(JSON.parse(login.stdout)).toMatchObject({
    issuer: server.issuer,
    audience: server.url,
    refreshable: true,
  });
  const after = await echo();
  expect(after).toMatchObject({ code: 0, stdout: expect.stringContaining('hi'), stderr: '' });

  const tap = startCli(['tap', '--login', '--listen', '0', '--url', server.url], { home });
  const address = await vi.waitUntil(() => /^(http\S+)\n/.exec(tap.output.stdout)?.[1], 30_000);
  const tapped = await runCli(['info', '--url', address]).finally(() => tap.child.kill());
  expect(tapped.code, tapped.stderr).toBe(0);
  const printed = JSON.stringify([before, login, after, await tap.done]);
  expect(holdersOf(server.secrets.keys(), home, { printed })).toEqual(['secrets.json']);

  expect((await runCli(['logout', '--url', server.url], { home })).stdout).toMatch(/^Logged out/);
  expect(server.revoked).toBe(1);
  expect(holdersOf(server.secrets.keys(), home)).toEqual([]);
  expect((await echo()).code).toBe(3);
});

test('client credentials need no terminal, with a secret or a key from a file as Windows saves it', async () => {
  const { server, home, echo } = await setUp();
  const saved = (text: string) => tempFile('credential', `\ufeff${text}\n`.replaceAll('\n', '\r\n'));
  const machine = ['--login-method', 'client-credentials', '--client-id'];
  const wrong = await echo(...machine, 'robot', '--client-secret', 'wrong');
  expect(wrong).toMatchObject({ code: 3, stderr: expect.stringContaining('invalid_client') });
  const withSecret = await echo(...machine, 'robot', '--client-secret', `@${saved(server.clientSecret)}`);
  expect(withSecret.code, withSecret.stderr).toBe(0);
  const withKey = await echo(...machine, 'signer', '--client-key', saved(server.clientKeyPem));
  expect(withKey.code, withKey.stderr).toBe(0);
  expect(server.grants).toEqual(['client_credentials', 'client_credentials']);

  const [token] = [...server.secrets].find(([, field]) => field === 'access_token')!;
  expect((await echo('--token', token)).code).toBe(0);
  expect(holdersOf(server.secrets.keys(), home)).toEqual(['secrets.json']);
});

test.runIf(process.platform !== 'win32')(
  'login hands the address to the browser as one argument',
  async () => {
    const { server } = await setUp();
    const seen = tempFile('arguments', '');
    const BROWSER = tempFile('browser', `#!/bin/sh\nprintf '%s\\n' "$@" > '${seen}'\n`);
    chmodSync(BROWSER, 0o700);
    const { done } = startCli(['login', '--url', server.url], { env: { BROWSER } });
    await browse(await vi.waitUntil(() => /^(\S+)\n$/.exec(readFileSync(seen, 'utf8'))?.[1], 30_000));
    expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining('Logged in') });
  },
);

test.each([
  ['\ufeffshh', 'is not UTF-8'],
  ['', 'is empty'],
])('a secret’s file with %j in UTF-16 is refused', async (text, cause) => {
  const file = tempFile('secret', '');
  writeFileSync(file, text, 'utf16le');
  const result = await runCli(['info', '--url', 'http://127.0.0.1:1/mcp', '--client-secret', `@${file}`]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test('a replay uses the saved token and renews it, and says which option a masked token needs', async () => {
  const server = await quirky();
  const home = tempDir();
  const run = (...args: string[]) => runCli(args, { home });
  const [file, target] = [join(home, 'call.wirelens'), ['--url', server.url]];
  await cliLogin([...target, '--redirect-uri', 'http://127.0.0.1:0/callback'], { home });
  await run('call', 'a', '--record', file, ...target);
  server.accepted.clear();
  expect(await run('replay', file)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('0 different'),
  });
  expect(server.ran).toEqual(['a', 'a']);

  server.accepted.set('a-token', 'a');
  await run('call', 'a', '--record', file, '--token', 'a-token', ...target);
  expect(await run('replay', file, '--yes')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/login.token only masked.+--token/),
  });
  expect((await run('replay', file, '--yes', '--token', 'a-token')).code).toBe(0);
});

test('a damaged secret store is named in one line', async () => {
  const home = tempDir();
  writeFileSync(join(home, 'secrets.json'), '{"version":1,"sec');
  expect(await runCli(['logout', '--url', (await quirky()).url], { home })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^error: \S.*secrets.json, line 1, column \d+: .+\n$/),
  });
});

test('a misspelt authorization setting is bad usage', async () => {
  const result = await runCli([
    'login',
    '--url',
    'http://127.0.0.1:1/mcp',
    '--login-settings',
    '{"scopes":"a"}',
  ]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('"scopes"') });
});
