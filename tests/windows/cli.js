// The built command line and engine on Windows's Node. It uses node:test, since vitest needs native modules.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, copyFileSync, existsSync, openSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { MessageChannel, Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import {
  CLI,
  hasEnded,
  HOME,
  host,
  inFolder,
  install,
  ROOT,
  run,
  SERVER,
  SHIM,
  start,
  until,
  wirelens,
  write,
} from './support.js';

const RECORDING = inFolder('zoë’s run.wirelens');
const ODD_ARGUMENTS = ['two words', 'a&b', 'C:\\end\\', 'zoë'];

test('a call is recorded, checked, replayed and mocked', async () => {
  const output = await wirelens('call', 'echo', 'message=zoë 東京', '--record', RECORDING, '--', ...SERVER);
  assert.equal(output.trim(), 'zoë 東京');
  await wirelens('check', RECORDING);
  assert.match(await wirelens('replay', RECORDING, '--', ...SERVER), /2 same, 0 different/);
  const mock = await host(process.execPath, [CLI, 'mock', RECORDING]);
  assert.equal(await mock.call('echo', { message: 'zoë 東京' }), 'zoë 東京');
  await mock.close();
});

test('a second recording takes the place of the first', async () => {
  const file = inFolder('twice.wirelens');
  for (const word of ['first', 'second'])
    await wirelens('call', 'echo', `message=${word}`, '--record', file, ...SERVER);
  assert.deepEqual([...new Set(readFileSync(file, 'utf8').match(/first|second/g))], ['second']);
});

// Windows tells a watcher nothing while the tap keeps its file open. Wine does, so the watcher is made deaf.
test('the log follows a recording that a tap is writing', async (t) => {
  const file = inFolder('followed.wirelens');
  const tap = await host(process.execPath, [CLI, 'tap', '--record', file, '--', ...SERVER]);
  await until('it is recorded', () => existsSync(file) && readFileSync(file, 'utf8').includes('serverInfo'));
  const deaf = write('deaf.cjs', "require('fs').watch = () => ({ on: () => ({ close() {} }) });");
  const { child, output } = start(process.execPath, ['-r', deaf, CLI, 'log', file, '--follow', '--json']);
  t.after(() => child.kill());
  for (const message of ['earlier', 'later']) {
    await tap.call('echo', { message });
    await until(`"${message}" is printed`, () => output.stdout.includes(message));
  }
  await tap.close();
});

// Under Wine that is a Unix file, on which fstat fails.
test('the command line writes to the stdout that it inherits', async () => {
  const child = spawn(process.execPath, [CLI, '--version'], { stdio: 'inherit' });
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});

test('a .cmd on the PATH needs no --, and gets its arguments as they are', async () => {
  const { args } = JSON.parse(await wirelens('call', 'started', 'orders', ...ODD_ARGUMENTS));
  assert.deepEqual(args, ODD_ARGUMENTS);
});

test('a test file with a BOM and CRLF runs', async () => {
  const steps = "{ call: echo, args: { message: hi }, expect: { 'content[0].text': hi } }";
  const lines = ['\uFEFFversion: 1', 'tests:', '  - name: It echoes', `    steps: [${steps}]`, ''];
  const file = write('my tests/echo.wirelens.yaml', lines.join('\r\n'));
  assert.match(await wirelens('test', dirname(file), SHIM), /1 passed/);
});

test('a session keeps one server', async () => {
  await wirelens('session', 'start', 'dev', '--idle', '2', ...SERVER);
  const pid = async () => JSON.parse(await wirelens('call', 'started', '--session', 'dev')).pid;
  const [first, second] = [await pid(), await pid()];
  await wirelens('session', 'stop', 'dev');
  assert.equal(first, second);
  await until('the server has ended', () => hasEnded(first));
});

test('a tap holds a frame, which is resumed with an edit', async () => {
  const rules = write('rules.yaml', "version: 1\r\nrules: [{ when: 'name:echo', hold: request }]\r\n");
  const tap = await host(process.execPath, [CLI, 'tap', '--rules', rules, '--', SHIM]);
  const response = tap.call('echo', { message: 'before' });
  const held = await until('it is held', async () => JSON.parse(await wirelens('held', '--json')).held[0]);
  await wirelens('held', 'resume', held.id, '--with', held.text.replace('before', 'after'));
  assert.equal(await response, 'after');
  await tap.close();
});

test('a server is called over HTTP, through a tap', async (t) => {
  const { child, output } = start(process.execPath, [CLI, 'tap', '--listen', '0', SHIM]);
  t.after(() => child.kill());
  const [url] = await until('it listens', () => /^http\S+(?=\s)/.exec(output.stdout));
  assert.equal((await wirelens('call', 'echo', 'message=hi', '--url', url)).trim(), 'hi');
});

test('a server on a named pipe is called', async (t) => {
  const name = `wirelens-test-${process.pid}`;
  const listener = createServer((socket) => {
    const server = spawn(SERVER[0], SERVER.slice(1));
    server.stdout.pipe(socket.on('error', () => {})).pipe(server.stdin);
    t.after(() => server.kill());
  });
  await once(listener.listen(`\\\\.\\pipe\\${name}`), 'listening');
  t.after(() => listener.close());
  assert.equal((await wirelens('call', 'echo', 'message=hi', '--url', `pipe://${name}`)).trim(), 'hi');
});

// Wine's taskkill refuses /T, so there this also shows what happens when taskkill fails.
test('a server behind a .cmd that ignores the end of stdin is ended with the command', async () => {
  const { pid } = JSON.parse(await wirelens('call', 'started', '--', SHIM, '--stubborn'));
  await until('the server has ended', () => hasEnded(pid));
});

test('a server behind a .cmd does not outlive a killed Wirelens', async () => {
  const tap = await host(process.execPath, [CLI, 'tap', '--', SHIM, '--stubborn']);
  const { pid } = JSON.parse(await tap.call('started'));
  assert.equal(hasEnded(pid), false);
  tap.child.kill();
  await until('the server has ended', () => hasEnded(pid));
});

test('the engine, on a worker, starts a .cmd that has a PATH of its own', async (t) => {
  const [control, page] = [new MessageChannel(), new MessageChannel()];
  const worker = new Worker(join(dirname(CLI), 'engine.js'), {
    workerData: { hostPort: control.port2, windowPort: page.port2 },
    transferList: [control.port2, page.port2],
  });
  t.after(() => worker.terminate());
  const { port1 } = control;
  const engine = createBirpc(
    {},
    { post: (data) => port1.postMessage(data), on: (to) => port1.on('message', to) },
  );
  const file = inFolder('engine.wirelens');
  await engine.open({ args: ['--record', file, '-e', `PATH=${dirname(SHIM)}`, 'orders'], cwd: inFolder() });
  await until('it is connected', () => existsSync(file) && readFileSync(file, 'utf8').includes('serverInfo'));
  await engine.shutDown();
});

test('a save waits for a program that is reading the file', async () => {
  const config = (name) =>
    write(`${name}.json`, JSON.stringify({ mcpServers: { [name]: { command: 'x' } } }));
  await wirelens('servers', 'import', config('first'));
  const saved = join(HOME, 'servers.json');
  const reader = openSync(saved, 'r');
  const { child, done } = start(process.execPath, [CLI, 'servers', 'import', config('second')]);
  // Each attempt writes a file of its own beside it, so a second name shows that the first was refused.
  const attempts = new Set();
  while (attempts.size < 2 && child.exitCode === null && !child.killed) {
    for (const name of readdirSync(HOME)) if (/^servers\.json\.\d+$/.test(name)) attempts.add(name);
    await new Promise(setImmediate);
  }
  closeSync(reader);
  const { code, stderr } = await done;
  assert.equal(code, 0, stderr);
  assert.deepEqual(Object.keys(JSON.parse(readFileSync(saved, 'utf8')).mcpServers), ['first', 'second']);
});

test('a tap’s entry outlasts the Wirelens and the Node that wrote it', async () => {
  const [cli, node] = [install('npx cache'), inFolder('npx cache', 'node.exe')];
  copyFileSync(process.execPath, node);
  const args = [SERVER[1], '{"a":"b&c"}', '%PATH%', '--env-file=none'];
  const orders = { command: SERVER[0], args: args.toSpliced(1, 0, '--') };
  const file = write('claude_desktop_config.json', JSON.stringify({ mcpServers: { orders } }));
  await run(node, [cli, 'servers', 'import', file]);
  await run(node, [cli, 'servers', 'tap', 'orders', '--yes']);
  rmSync(inFolder('npx cache'), { recursive: true, maxRetries: 10 });

  const entry = JSON.parse(readFileSync(file, 'utf8')).mcpServers.orders;
  const tap = await host(entry.command, entry.args);
  assert.deepEqual(JSON.parse(await tap.call('started')).args, orders.args.slice(1));
  await tap.close();
});

test('an entry of version 0.1.0 whose Electron is gone is reported and repaired', async () => {
  const orders = {
    command: inFolder('gone/node_modules/electron/dist/electron.exe'),
    args: [inFolder('gone/dist/main/cli.js'), 'tap', '--name', 'orders', '--', ...SERVER],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  };
  const file = write('older/mcp.json', JSON.stringify({ mcpServers: { orders } }));
  const warnings = async () =>
    (await start(process.execPath, [CLI, 'servers', '--config', file]).done).stderr;
  assert.match(await warnings(), /"orders" in .* no longer starts/);
  await wirelens('servers', 'repair', '--config', file, '--yes');
  assert.doesNotMatch(await warnings(), /repair/);

  const entry = JSON.parse(readFileSync(file, 'utf8')).mcpServers.orders;
  const tap = await host(entry.command, entry.args);
  assert.equal(await tap.call('echo', { message: 'hi' }), 'hi');
  await tap.close();
});

test('the app’s wirelens.cmd passes arguments on, with Node in the app’s place', async () => {
  install('app/resources/app.asar');
  copyFileSync(process.execPath, inFolder('app/Wirelens.exe'));
  const script = write('app/resources/bin/wirelens.cmd', readFileSync(join(ROOT, 'build/bin/wirelens.cmd')));
  const line = `""${script}" call started -- orders "two words" --use-openssl-ca"`;
  const output = await run(process.env.ComSpec, ['/d', '/s', '/c', line], { windowsVerbatimArguments: true });
  assert.deepEqual(JSON.parse(output).args, ['two words', '--use-openssl-ca']);
});
