// A Wirelens and a server that are installed as on Windows: behind .cmd files, in folders with spaces.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { after } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

assert.equal(process.platform, 'win32');

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const GIVE_UP_MS = 60_000;

const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'wirelens test (x86) ')));
after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
export const inFolder = (...names) => join(folder, ...names);

export function write(name, text) {
  mkdirSync(dirname(inFolder(name)), { recursive: true });
  writeFileSync(inFolder(name), text);
  return inFolder(name);
}

/** Gives the path of its command line. */
export function install(name) {
  cpSync(join(ROOT, 'dist/main'), inFolder(name, 'dist/main'), { recursive: true });
  write(join(name, 'package.json'), '{ "type": "module" }');
  return inFolder(name, 'dist/main/cli.js');
}

export const CLI = install('node modules');
export const HOME = inFolder('data folder');
export const SERVER = [process.execPath, join(ROOT, 'tests/servers/process-server.js')];
export const SHIM = write('npm bin/orders.cmd', `@echo off\r\n"${SERVER.join('" "')}" %*\r\n`);

process.env.WIRELENS_HOME = HOME;
process.env.WIRELENS_KEYCHAIN = 'off';
process.env.PATH = `${dirname(SHIM)};${process.env.PATH}`;

export function start(command, args, options) {
  const child = spawn(command, args, { cwd: folder, timeout: GIVE_UP_MS, ...options });
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output))
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  return { child, output, done: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

/** Gives the stdout of a program that has to succeed. */
export async function run(...args) {
  const { child, done } = start(...args);
  child.stdin.end();
  const { code, stdout, stderr } = await done;
  assert.equal(code, 0, `exit code ${code}\n${stdout}${stderr}`);
  return stdout;
}

export const wirelens = (...args) => run(process.execPath, [CLI, ...args]);

/** Starts a stdio server as a host does, and does the handshake. */
export async function host(command, args) {
  const { child, done } = start(command, args);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let id = 0;
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = async (method, params) => {
    send({ id: ++id, method, params });
    const { value } = await lines.next();
    return JSON.parse(value ?? assert.fail((await done).stderr)).result;
  };
  const clientInfo = { name: 'host', version: '1' };
  await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  return {
    child,
    call: async (name, input = {}) =>
      (await request('tools/call', { name, arguments: input })).content[0].text,
    async close() {
      child.stdin.end();
      assert.equal((await done).code, 0);
    },
  };
}

export async function until(what, check) {
  for (const deadline = Date.now() + GIVE_UP_MS / 2; Date.now() < deadline; await sleep(100)) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`Waited in vain until ${what}.`);
}

export function hasEnded(pid) {
  try {
    return !process.kill(pid, 0);
  } catch {
    return true;
  }
}
