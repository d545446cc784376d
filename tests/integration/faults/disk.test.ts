import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Connection } from '../../../src-main/connect/client/connection';
import { LiveRecording } from '../../../src-main/recording/store/live-recording';
import { quirky } from '../../servers/oauth/quirky';
import { runCli, startCli } from '../../support/cli';
import { burstNumbers, expectGapless, readBack } from '../../support/faults';
import { cliLogin } from '../../support/login';
import { listening } from '../../support/serving';
import { rawStdio, serverArgs } from '../../support/servers';
import { canMountDisks, smallDisk } from '../../support/small-disk';
import { tempFile } from '../../support/temp';

const RAW = serverArgs(rawStdio());

test('after kill -9 in mid-flood the recording opens, gapless up to the last write', async () => {
  const path = tempFile('killed.wirelens');
  const { child, done } = startCli(['call', 'burst', 'count=2000000', '--record', path, ...RAW]);
  await vi.waitUntil(() => existsSync(path) && statSync(path).size > 2_000_000, { timeout: 30_000 });
  child.kill('SIGKILL');
  const { stderr } = await done;

  const { records } = await readBack(path);
  expectGapless(records);
  expect(records.length).toBe(readFileSync(path, 'utf8').split('\n').length - 2);
  expect(burstNumbers(records).length).toBeGreaterThan(5000);
  expect(stderr).not.toContain('sent 2000000');
});

test('a recording that reaches its limit ends the connection with the reason, and stays whole', async () => {
  const callWithin = async (maxBytes: number) => {
    const recording = new LiveRecording(rawStdio(), { path: tempFile('limit.wirelens'), maxBytes });
    const connection = new Connection(rawStdio(), { recording });
    await connection.open();
    const outcome = await connection
      .request('tools/call', { name: 'burst', arguments: { count: 500 } })
      .catch((error) => error);
    await connection.close();
    await recording.close();
    return { outcome, connection, path: recording.path, size: statSync(recording.path).size };
  };
  const { size: needed } = await callWithin(Infinity);

  const below = await callWithin(needed + 2000);
  expect(below.outcome).not.toBeInstanceOf(Error);
  expect(burstNumbers((await readBack(below.path)).records)).toHaveLength(500);

  const above = await callWithin(needed - 2000);
  expect(above.outcome.message).toContain('has reached its size limit');
  expect(above.connection.failure).toMatchObject({ stage: 'recording' });
  expect(above.size).toBeLessThanOrEqual(needed - 2000);
  const { records, notices } = await readBack(above.path);
  expectGapless(records);
  expect(notices).toEqual([]);
});

test('a data folder that cannot be written is named, and no server is started', async () => {
  const home = join(tempFile('a-file', ''), 'home');
  const marker = tempFile('started');
  const server = ['--', process.execPath, '-e', 'fs.writeFileSync(process.argv[1], "")', marker];
  const { code, stderr } = await runCli(['info', ...server], { home });
  expect(stderr).toContain('Cannot make the folder for recordings');
  expect(stderr).toContain(home);
  expect(code).toBe(2);
  expect(existsSync(marker)).toBe(false);
});

describe.runIf(process.platform === 'linux')('a full disk', () => {
  test('is named before anything starts', async () => {
    const { code, stderr } = await runCli(['info', '--record', '/dev/full', ...RAW]);
    expect(stderr).toContain('no space left on device');
    expect(code).toBe(2);
  });

  test('in mid-flood ends the call with the reason, and keeps what was written', async () => {
    const path = tempFile('full.wirelens');
    const { code, stderr } = await runCli(['call', 'burst', 'count=20000', '--record', path, ...RAW], {
      // The kernel refuses writes past this size as it does on a full disk, in the middle of a line too.
      through: ['sh', '-c', 'ulimit -f 1000 && exec "$@"', 'sh'],
    });
    expect(stderr).toContain(`Cannot write the recording ${path}`);
    expect(code).toBe(3);
    const { records } = await readBack(path);
    expectGapless(records);
    expect(burstNumbers(records).length).toBeGreaterThan(1000);
  });
});

describe.runIf(canMountDisks())('a data folder on a disk of its own', () => {
  const STATES = [
    ['full', 'no space left on device'],
    ['read-only', 'read-only file system'],
  ] as const;

  test.each(STATES)('%s: a save names its file and the cause, and changes nothing', async (state, cause) => {
    const { options, contents, become } = await smallDisk();
    const config = (name: string) =>
      tempFile(
        'mcp.json',
        JSON.stringify({ mcpServers: { [name]: { command: 'node', env: { KEY: name } } } }),
      );
    await runCli(['servers', 'import', config('old')], options);
    const before = contents();
    expect(before).toContain('servers.json');
    become(state);

    for (const change of [
      ['import', config('new')],
      ['remove', 'old'],
    ]) {
      const { code, stderr } = await runCli(['servers', ...change], options);
      expect(stderr).toMatch(new RegExp(`^error: ${options.home}/\\w+.json was not saved.*${cause}.*\n$`));
      expect(code).toBe(2);
      expect(contents()).toBe(before);
    }
  });

  test.each(STATES)(
    '%s: a call is refused, a tap forwards, and the library is as it was',
    async (state, cause) => {
      const { options, become } = await smallDisk();
      const run = (...args: string[]) => runCli(args, { ...options, input: 'hello\n' });
      await run('info', ...RAW);
      const library = (await run('recordings')).stdout;
      expect(library).toContain('raw-server');
      become(state);

      const stderr = expect.stringContaining(cause);
      expect(await run('info', ...RAW)).toMatchObject({ code: 2, stderr });
      expect(await run('tap', '--', 'cat')).toMatchObject({ code: 0, stdout: 'hello\n', stderr });
      expect(await run('recordings')).toMatchObject({ code: 0, stdout: library });
    },
  );

  async function loggedIn() {
    const [server, disk] = [await quirky(), await smallDisk()];
    const target = ['--url', server.url];
    await cliLogin([...target, '--redirect-uri', 'http://127.0.0.1:0/callback'], disk.options);
    const callWithRenewal = () => {
      server.accepted.clear();
      return runCli(['call', 'a', '--record', tempFile('elsewhere.wirelens'), ...target], disk.options);
    };
    return { server, target, callWithRenewal, ...disk };
  }

  test('full: a tap goes on renewing its token, and saves it once there is room', async () => {
    const { server, target, callWithRenewal, options, become } = await loggedIn();
    become('full');
    const tap = await listening(['tap', '--login', ...target], options);
    const body = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a"}}';
    for (const state of ['full', 'full', 'roomy'] as const) {
      become(state);
      server.accepted.clear();
      expect((await fetch(tap.url, { method: 'POST', body })).status).toBe(200);
    }
    expect(server.asked('token').filter(({ refresh_token }) => refresh_token)).toHaveLength(3);
    expect((await callWithRenewal()).code).toBe(0);
  });

  test('full: a call that renews its token succeeds, and says that the token was not saved', async () => {
    const { callWithRenewal, become } = await loggedIn();
    become('full');
    expect(await callWithRenewal()).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/only for this connection.*no space left/),
    });
  });

  test('read-only: a renewal is refused with the cause, and its refresh token is not spent', async () => {
    const { callWithRenewal, become } = await loggedIn();
    become('read-only');
    expect(await callWithRenewal()).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/authorization cannot be saved or renewed.*read-only file system/),
    });
    become('roomy');
    expect((await callWithRenewal()).code).toBe(0);
  });
});
