// A host's entry has to go on starting when Wirelens or its Node is upgraded, moved or deleted.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { HIDE_IN_SHELL } from '../../../src-main/platform/own-arguments';
import { tapEntry } from '../../../src-main/proxy/tap/host-entry';
import { runCli } from '../../support/cli';
import { CLI_PATH, fixturePath, ROOT } from '../../support/paths';
import { nodeServer } from '../../support/servers';
import { tempDir, tempFile } from '../../support/temp';

const SERVER = fixturePath('process-server.js');
afterEach(() => vi.unstubAllEnvs());

/** Starts the entry as a host does, and gives what the server says of its start. */
async function started(entry, env = {}) {
  const host = new Client({ name: 'host', version: '1.0.0' });
  const WIRELENS_HOME = tempDir();
  await host.connect(new StdioClientTransport({ ...entry, env: { WIRELENS_HOME, ...env, ...entry.env } }));
  const { content } = await host.callTool({ name: 'started', arguments: {} }).finally(() => host.close());
  return JSON.parse(content[0].text);
}

function program(path: string, script: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

test('the entries of version 0.1.0 start as before, and those that do not are reported and repaired', async () => {
  const inJson = (path: string) => JSON.stringify(path);
  const before = readFileSync(join(ROOT, 'tests/samples/tap-entries-v1.json'), 'utf8')
    .replace('"/installed/bin/node"', inJson(process.execPath))
    .replace('"/installed/wirelens/dist/main/cli.js"', inJson(CLI_PATH))
    .replaceAll('"/server.js"', inJson(SERVER));
  const file = tempFile('claude_desktop_config.json', before);
  const entries = () => JSON.parse(readFileSync(file, 'utf8')).mcpServers;
  const home = tempDir();
  const servers = (...args: string[]) => runCli(['servers', ...args, '--config', file], { home });
  expect((await started(entries()['from the command line'])).args).toEqual([]);

  const { stderr, code } = await servers();
  expect(code).toBe(0);
  expect(stderr).toMatch(/note: "from the command line" in .* an upgrade can move/);
  expect(stderr).toMatch(/warning: "from the window" in .* no longer starts: .*electron is gone/);
  expect(stderr).toMatch(/warning: "from an AppImage" in .* no longer starts/);
  expect(stderr).not.toContain('"by hand" in');
  expect((await servers('repair')).stdout).toMatch(/^\+.*launcher/m);
  expect(readFileSync(file, 'utf8')).toBe(before);

  expect((await servers('repair', '--yes')).code).toBe(0);
  const { 'by hand': byHand, ...repaired } = entries();
  expect(byHand).toEqual(JSON.parse(before).mcpServers['by hand']);
  const [first, second, third] = await Promise.all(Object.values(repaired).map((entry) => started(entry)));
  expect([first.args, second.args, third.args]).toEqual([[], ['${TAG}'], []]);
  expect(second.env).toMatchObject({ 'log.level': 'debug', PORT: '1' });
  expect(second.env).not.toHaveProperty('ELECTRON_RUN_AS_NODE');
  expect((await servers()).stderr).not.toContain('repair');

  rmSync(join(home, 'launcher/wirelens.mjs'));
  expect((await servers()).stderr).toContain('no longer starts');
  await servers('repair');
  expect((await servers()).stderr).not.toContain('repair');
});

describe.skipIf(process.platform === 'win32')('the launcher’s script', () => {
  const server = nodeServer('orders', [SERVER, '--use-openssl-ca', '', 'a "b" $c'], { env: { 'a.b': '1' } });

  test('runs an upgrade in place, and its own copy on another Node once both are deleted', async () => {
    const [installed, user, home] = [tempDir(), tempDir(), join(tempDir(), "it's a home")];
    const [cli, executable] = [join(installed, 'dist/main/cli.js'), join(installed, 'node')];
    cpSync(dirname(CLI_PATH), dirname(cli), { recursive: true });
    writeFileSync(join(installed, 'package.json'), '{ "type": "module" }');
    symlinkSync(join(ROOT, 'node_modules'), join(installed, 'node_modules'));
    symlinkSync(process.execPath, executable);
    vi.stubEnv('WIRELENS_HOME', home);
    const entry = tapEntry(server, {}, { executable, cli, isElectron: false });
    expect(JSON.stringify(entry)).not.toContain(installed);

    writeFileSync(cli, 'console.log("upgraded")');
    expect((await promisify(execFile)(entry.command, entry.args)).stdout).toBe('upgraded\n');

    rmSync(installed, { recursive: true });
    program(join(user, '.volta/bin/node'), 'exit 1');
    program(join(user, '.nvm/versions/node/v24.0.0/bin/node'), `exec '${process.execPath}' "$@"`);
    const { args, env } = await started(entry, { HOME: user, PATH: tempDir() });
    expect([args, env['a.b']]).toEqual([server.args.slice(1), '1']);

    const copy = readdirSync(join(home, 'launcher')).find((name) => name.startsWith('copy-'));
    const loads = ['-p', 'typeof require("@napi-rs/keyring").AsyncEntry'];
    const { stdout } = await promisify(execFile)(process.execPath, loads, {
      cwd: join(home, 'launcher', copy),
    });
    expect(stdout).toBe('function\n');
  });

  test('finds an app that was translocated in Applications, and hides the flags that Electron refuses', async () => {
    const user = tempDir();
    const inBundle = 'Wirelens test.app/Contents/MacOS/Wirelens';
    const refusing = `for word do [ "$word" != --use-openssl-ca ] || exit 9; done`;
    program(
      join(user, 'Applications', inBundle),
      `${refusing}\nAS_NODE=$ELECTRON_RUN_AS_NODE exec '${process.execPath}' "$@"`,
    );
    vi.stubEnv('WIRELENS_HOME', tempDir());
    const executable = `/private/var/folders/x/T/AppTranslocation/0A1B/d/${inBundle}`;
    const entry = tapEntry(server, {}, { executable, cli: CLI_PATH, isElectron: true });
    const { args, env } = await started(entry, { HOME: user });
    expect([args, env.AS_NODE]).toEqual([server.args.slice(1), '1']);
    expect(readFileSync(join(ROOT, 'build/bin/wirelens'), 'utf8')).toContain(HIDE_IN_SHELL);
  });
});
