import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { splitCommandLine } from '../../../src-shared/command-line';
import { runCli, startCli } from '../../support/cli';
import { isRunning } from '../../support/faults';
import { fixturePath, nodeServer, serverArgs, startSdkHttp } from '../../support/servers';
import { tempDir } from '../../support/temp';

const PROJECTS = serverArgs(nodeServer('projects', [fixturePath('project-server.js')]));
const pids: number[] = [];
afterEach(() => pids.splice(0).forEach((pid) => isRunning(pid) && process.kill(pid)));

async function start(args = PROJECTS, home = tempDir()) {
  const started = await runCli(['session', 'start', 'dev', '--json', ...args], { home });
  expect(started).toMatchObject({ code: 0 });
  const view = JSON.parse(started.stdout);
  pids.push(view.pid);
  const run = (...words: string[]) => runCli(words, { home });
  const inDev = (...words: string[]) => run(...words, '--session', 'dev');
  return { ...view, home, run, inDev, left: () => readdirSync(join(home, 'control')) };
}

test('commands share one connection and one recording, and a stop leaves nothing behind', async () => {
  const { run, inDev, pid, recording, left, home } = await start();
  expect(await inDev('call', 'use_project', 'key=WEB')).toMatchObject({ code: 0 });
  const [current, exact, read, prompt, info, list, sent, server] = await Promise.all([
    inDev('call', 'current_project'),
    inDev('call', 'exact', 'n:=9007199254740993', '--json'),
    inDev('read', 'note://1'),
    inDev('prompt', 'greet', 'who=Ada'),
    inDev('info', '--json'),
    inDev('list', 'tools'),
    inDev('send', '{"jsonrpc":"2.0","id":"own","method":"ping"}', '--json'),
    inDev('call', 'pid'),
  ]);
  expect(current.stdout).toBe('WEB\n');
  expect(exact.stdout).toContain('{"n":9007199254740993}');
  expect(read.stdout).toBe('in WEB\n');
  expect(prompt.stdout).toBe('user: Ada in WEB\n');
  expect(JSON.parse(info.stdout).serverInfo.name).toBe('line-server');
  expect(list.stdout).toContain('current_project');
  expect(JSON.parse(sent.stdout)).toEqual({ jsonrpc: '2.0', id: 'own', result: {} });
  if (process.platform !== 'win32') expect(statSync(join(home, 'control')).mode & 0o077).toBe(0);
  expect(JSON.parse((await run('session', 'list', '--json')).stdout).sessions).toMatchObject([
    { name: 'dev', status: 'ready', recording },
  ]);

  expect(await run('session', 'stop', 'dev')).toMatchObject({ code: 0 });
  expect(isRunning(Number(server.stdout))).toBe(false);
  expect(left()).toEqual([]);
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(readFileSync(recording, 'utf8').match(/notifications\/initialized/g)).toHaveLength(1);
  expect(await inDev('info')).toMatchObject({ code: 3, stderr: expect.stringContaining('No session "dev"') });
});

test('a server that died stays dead until a restart, which goes on in the same recording', async () => {
  const { run, inDev, recording } = await start();
  await inDev('call', 'use_project', 'key=WEB');
  expect(await inDev('call', 'crash')).toMatchObject({ code: 3, stderr: expect.stringContaining('code 7') });
  expect(await inDev('call', 'current_project')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('wirelens session restart dev'),
  });
  expect(JSON.parse((await run('session', 'restart', 'dev', '--json')).stdout).recording).toBe(recording);
  expect((await inDev('call', 'current_project')).stdout).toBe('none\n');
});

// On Windows, one process cannot send another an interrupt.
test.skipIf(process.platform === 'win32')(
  'an --answer serves only its own command, and Ctrl+C cancels only its own call',
  async () => {
    const { inDev, home, recording } = await start();
    const confirm = () => inDev('call', 'confirm', '--answer', '{"action":"accept","content":{}}');
    expect((await confirm()).stdout).toBe('accept\n');
    const hanging = startCli(['call', 'hang', '--session', 'dev'], { home });
    await expect.poll(() => hanging.output.stderr).toContain('hanging');
    expect(await confirm()).toMatchObject({
      stdout: 'decline\n',
      stderr: expect.stringContaining('several commands'),
    });
    hanging.child.kill('SIGINT');
    await expect.poll(() => readFileSync(recording, 'utf8')).toContain('notifications/cancelled');
    expect((await confirm()).stdout).toBe('accept\n');
  },
);

test('a session ends when it is idle', async () => {
  const { pid, left } = await start(['--idle', '0.002', ...PROJECTS]);
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(left()).toEqual([]);
});

test('a name is taken while its session runs, and free after kill -9', async () => {
  const { run, inDev, pid, home, left } = await start();
  const server = Number((await inDev('call', 'pid')).stdout);
  expect(await run('session', 'start', 'dev', ...PROJECTS)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('running already'),
  });
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => isRunning(pid) || isRunning(server)).toBe(false);
  await start(PROJECTS, home);
  await run('session', 'stop', 'dev');
  expect(left()).toEqual([]);
});

test('a start that cannot connect gives the diagnosis, and leaves no session', async () => {
  const { code, stderr, home } = await runCli([
    'session',
    'start',
    'dev',
    '--',
    process.execPath,
    '-e',
    'throw Error("boom")',
  ]);
  expect({ code, stderr }).toMatchObject({ code: 3, stderr: expect.stringMatching(/boom.*FAILED/s) });
  expect(readdirSync(join(home, 'control'))).toEqual([]);
});

test('a modern HTTP server works from a data folder too deep for a socket', async () => {
  const { inDev } = await start(
    serverArgs((await startSdkHttp('modern')).config),
    join(tempDir(), 'deep'.repeat(40)),
  );
  expect((await inDev('call', 'echo', 'message=hi')).stdout).toContain('hi');
});

test.each([
  [
    ['info', '--session', 'dev', '--minimal-env', '--', 'node'],
    'Leave out: --minimal-env, a server’s command',
  ],
  [['send', '{}', '--no-handshake', '--session', 'dev'], 'Leave out: --no-handshake'],
  [['info', '--session', '../dev'], 'A session’s name'],
  [['session', 'restart', 'dev', '--url', 'localhost:1'], 'Only session start'],
])('%j is refused', async (args, message) => {
  expect(await runCli(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('describe gives the arguments in brief, and an example that runs as it stands', async () => {
  const { run, inDev } = await start();
  const { stdout } = await inDev('describe', 'use_project');
  expect(stdout).toMatch(/limit +integer, 1 to 50 +required +Default: 10\./);
  expect(stdout).toMatch(/ {4}by +enum +required +One of: age, name\./);
  const described = [
    await inDev('describe', 'use_project', '--json'),
    await run('describe', 'use_project', '--json', ...PROJECTS),
  ];
  for (const { command, arguments: args } of described.map((result) => JSON.parse(result.stdout))) {
    expect(args).toEqual({ key: 'WEB', limit: 10, zip: 1234, sort: { by: 'age' } });
    const called = await run(...splitCommandLine(command).args);
    expect(JSON.parse(called.stdout)).toEqual(args);
    expect(called.stderr).toContain('now in WEB');
  }
  expect(await inDev('describe', 'nope')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('current_project'),
  });
});
