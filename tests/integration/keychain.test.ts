// A real keychain: GNOME Keyring, on a D-Bus session that only this test knows.
import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { runCli } from '../support/cli';
import { ROOT } from '../support/paths';
import { tempDir, tempFile } from '../support/temp';

const isInstalled = ['dbus-daemon', 'gnome-keyring-daemon'].every((name) =>
  which.sync(name, { nothrow: true }),
);
const sample = (name: string) => join(ROOT, 'tests/samples', name);

function daemon(command: string, args: string[], env: NodeJS.ProcessEnv) {
  const child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  onTestFinished(async () => void (child.kill(), await exited));
  return child;
}

async function startKeychain() {
  const folder = tempDir();
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
  const config = tempFile(
    'bus.conf',
    `<busconfig><listen>unix:path=${folder}/bus</listen>${policy}</busconfig>`,
  );
  const bus = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/bus` };
  const env = { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder, ...bus };
  await once(daemon('dbus-daemon', [`--config-file=${config}`, '--print-address'], env).stdout, 'data');
  daemon('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], env).stdin.end(
    'password',
  );
  const onEntry = async (account: string, call: string) => {
    const entry = `new (require('@napi-rs/keyring').Entry)('Wirelens', '${account}', { linux: { store: 'secret-service' } })`;
    return (
      await promisify(execFile)(process.execPath, ['-p', `${entry}.${call}`], { env, cwd: ROOT })
    ).stdout.trim();
  };
  await expect.poll(() => onEntry('ready', 'setPassword("yes")')).toBe('undefined');
  return { env: { ...bus, WIRELENS_KEYCHAIN: undefined }, onEntry };
}

test.runIf(isInstalled)(
  'the secrets of version 0.1.0 still open, its entries move under one key, and long ones join them',
  async () => {
    const { env, onEntry } = await startKeychain();
    const home = tempDir();
    copyFileSync(sample('servers-v1.json'), join(home, 'servers.json'));
    copyFileSync(sample('secrets-v1.json'), join(home, 'secrets.json'));
    const exported = (name: string, variables = {}) =>
      runCli(['servers', 'export', name, '--host', 'cursor', '--secrets'], { home, env: variables });
    const names = Object.keys(JSON.parse(readFileSync(sample('servers-v1.json'), 'utf8')).mcpServers);
    const all = async (variables?) =>
      (await Promise.all(names.map((name) => exported(name, variables)))).map(({ stdout }) => stdout).join();
    const before = await all();
    expect(before).toContain('sample-token');

    // That version kept a secret in the file or in an entry of its own.
    const [[name, value], ...inFile] = Object.entries(
      JSON.parse(readFileSync(sample('secrets-v1.json'), 'utf8')).secrets,
    );
    const account = `${createHash('sha256').update(home).digest('hex').slice(0, 12)}/${name}`;
    await onEntry(account, `setPassword('${value}')`);
    writeFileSync(
      join(home, 'secrets.json'),
      JSON.stringify({ version: 1, secrets: Object.fromEntries(inFile) }),
    );
    expect(await all(env)).toBe(before);
    expect(await onEntry(account, 'getPassword()')).toBe('null');
    expect(await all(env)).toBe(before);

    const TOKEN = 'long-'.repeat(1000);
    const config = tempFile(
      'mcp.json',
      JSON.stringify({ mcpServers: { long: { command: 'x', env: { TOKEN } } } }),
    );
    await runCli(['servers', 'import', config], { home, env });
    expect((await exported('long', env)).stdout).toContain(TOKEN);
    const files = readdirSync(home).filter((file) => file.endsWith('.json'));
    expect(files.map((file) => readFileSync(join(home, file), 'utf8')).join()).not.toMatch(
      new RegExp(`long-long|${value}`),
    );
    expect((await exported('long')).stderr).toContain('Unlock the keychain');
  },
);
