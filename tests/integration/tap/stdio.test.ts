import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf } from '../../../src-main/recording/store/payload';
import { tapEntry } from '../../../src-main/proxy/tap/host-entry';
import { pinServer } from '../../../src-main/proxy/tap/pin-server';
import { runCli, startCli } from '../../support/cli';
import { connectOfficial } from '../../support/official-client';
import { CLI_PATH } from '../../support/paths';
import { SYNC_RUN } from '../../support/programs';
import { sdkStdio } from '../../support/servers';
import { recordingsIn, recordsIn, textsFrom } from '../../support/serving';
import { tempDir, tempFile } from '../../support/temp';

const isWindows = process.platform === 'win32';
const PATIENT = { timeout: 20_000 };
const node = (source) => ['--', process.execPath, '-e', source];
const ECHO = node('process.stdin.pipe(process.stdout)');
const startTap = (file, server) => spawn(process.execPath, [CLI_PATH, 'tap', '--record', file, ...server]);

function recordedBytes(file, side) {
  const frames = recordsIn(file).filter(({ type, from }) => type === 'frame' && from === side);
  return Buffer.concat(
    frames.flatMap((frame) => [bytesOf(frame), Buffer.from(frame.unterminated ? '' : '\n')]),
  );
}

test('any bytes in any chunks come out identical, both ways and on stderr, and are recorded as they were', async () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 3000, size: 'max' }).map((bytes) => Buffer.from(bytes)),
    fc
      .constantFrom('\n', '\r\n', '\uFEFF', '{"id":1.0,"id":9007199254740993', 'é😀')
      .map((text) => Buffer.from(text)),
    fc.nat(200_000).map((size) => Buffer.alloc(size, 'é')),
  );
  const server = node('process.stdin.pipe(process.stdout); process.stdin.pipe(process.stderr)');
  const property = fc.asyncProperty(fc.array(piece, { minLength: 20, maxLength: 60 }), async (chunks) => {
    const file = tempFile('tap.wirelens');
    const tap = startTap(file, server);
    const outputs = Promise.all([buffer(tap.stdout), buffer(tap.stderr), once(tap, 'exit')]);
    // Each chunk must come back before the next goes, so the tap meets these very boundaries and holds nothing back.
    let received = 0;
    let sent = 0;
    tap.stdout.on('data', (chunk) => (received += chunk.length));
    for (const chunk of chunks) {
      tap.stdin.write(chunk);
      sent += chunk.length;
      // oxlint-disable-next-line no-unmodified-loop-condition
      while (received < sent) await once(tap.stdout, 'data');
    }
    tap.stdin.end();
    const [stdout, stderr] = await outputs;
    const whole = Buffer.concat(chunks);
    const copies = [stdout, stderr, recordedBytes(file, 'client'), recordedBytes(file, 'server')];
    expect(copies.map((copy) => copy.equals(whole))).toEqual([true, true, true, true]);
  });
  await fc.assert(property, { seed: 7, numRuns: 6, endOnFailure: true });
});

test('twenty taps at once write twenty whole recordings', async () => {
  const home = tempDir();
  const inputs = Array.from({ length: 20 }, (_, tap) =>
    Array.from({ length: 200 }, (__, id) => JSON.stringify({ jsonrpc: '2.0', id, method: `tap/${tap}` })),
  );
  const runs = await Promise.all(
    inputs.map((lines) => runCli(['tap', ...ECHO], { home, input: `${lines.join('\n')}\n` })),
  );
  expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual(inputs.map(() => [0, '']));
  const files = recordingsIn(home);
  for (const side of ['client', 'server'])
    expect(files.map((file) => textsFrom(side, file)).toSorted()).toEqual(inputs.toSorted());
  for (const records of files.map((file) => recordsIn(file).slice(1))) {
    expect(records.map(({ seq }) => seq)).toEqual(records.map((_, at) => at + 1));
    expect(records.at(-1).event).toBe('closed');
  }
});

// On Windows a write to stdout blocks, so this server could not say that it is held.
test.runIf(!isWindows)(
  'a host that does not read holds the server back, and later gets every byte',
  async () => {
    const file = tempFile('tap.wirelens');
    const flood = `const line = Buffer.alloc(65536, 'x').fill('\\n', 65535); let left = 300, held = false;
    (function pump() {
      while (left-- > 0) if (!process.stdout.write(line)) {
        const stuck = setTimeout(() => { if (!held) console.error('held'); held = true; }, 300);
        return process.stdout.once('drain', () => { clearTimeout(stuck); pump(); });
      }
      process.exitCode = 5;
    })();`;
    const tap = startTap(file, node(flood));
    const exit = once(tap, 'exit');
    await once(tap.stderr, 'data');
    expect(textsFrom('server', file).length).toBeLessThan(100);
    expect((await buffer(tap.stdout)).length).toBe(300 * 65_536);
    expect(await exit).toEqual([5, null]);
  },
);

test('a crash gives the host its exit code and last words while stdin is still open', async () => {
  const file = tempFile('tap.wirelens');
  const crash = node('process.stdout.write("half"); console.error("boom"); process.exitCode = 7');
  expect(await startCli(['tap', '--record', file, ...crash]).done).toMatchObject({
    code: 7,
    stdout: 'half',
    stderr: 'boom\n',
  });
  expect(recordsIn(file).at(-1).failure).toMatchObject({
    message: 'The server exited with code 7.',
    evidence: ['boom'],
  });
});

test.runIf(!isWindows)('signals reach the server, and the tap ends by the signal that ended it', async () => {
  const server = node(
    'process.on("SIGINT", () => console.log("caught")); console.log("up"); setTimeout(() => {}, 60000)',
  );
  const file = tempFile('tap.wirelens');
  const { child, output, done } = startCli(['tap', '--record', file, ...server]);
  await expect.poll(() => output.stdout, PATIENT).toBe('up\n');
  child.kill('SIGINT');
  await expect.poll(() => output.stdout, PATIENT).toBe('up\ncaught\n');
  child.kill('SIGTERM');
  await done;
  expect(child.signalCode).toBe('SIGTERM');
  expect(recordsIn(file).slice(-2)).toMatchObject([
    { type: 'process-exit', signal: 'SIGTERM' },
    { event: 'closed' },
  ]);
});

test('where no recording can be made, the tap says so once and forwards', async () => {
  const run = await runCli(['tap', ...ECHO], { home: tempFile('a-file', ''), input: 'one\ntwo\n' });
  expect(run).toMatchObject({ code: 0, stdout: 'one\ntwo\n' });
  expect(run.stderr).toMatch(/^wirelens: Cannot make the folder .* goes on without recording\.\n$/);
});

test.runIf(!isWindows)('when the disk fills up midway, the tap says so once and forwards', async () => {
  const file = tempFile('tap.wirelens');
  const limited = [
    '-c',
    'ulimit -f 128; exec "$@"',
    'sh',
    process.execPath,
    CLI_PATH,
    'tap',
    '--record',
    file,
    ...ECHO,
  ];
  const tap = spawn('/bin/sh', limited);
  const outputs = Promise.all([buffer(tap.stdout), buffer(tap.stderr), once(tap, 'exit')]);
  const line = `${'x'.repeat(999)}\n`;
  for (let count = 0; count < 2000; count++) await nextTurn(tap.stdin.write(line));
  tap.stdin.end();
  const [stdout, stderr, exit] = await outputs;
  expect([stdout.length, exit]).toEqual([2_000_000, [0, null]]);
  expect(stderr.toString()).toMatch(
    /^wirelens: Cannot write the recording .* goes on without recording\.\n$/,
  );
});

test('a command that is not there is explained on stderr and in the recording', async () => {
  const { code, stdout, stderr, home } = await runCli(['tap', '--', './no-such-server']);
  expect([code, stdout]).toEqual([3, '']);
  expect(stderr).toContain('"./no-such-server" was not found');
  expect(recordsIn(recordingsIn(home)[0]).at(-1).failure.stage).toBe('command');
});

test('the entry for a host works with the few variables that a host passes on', async () => {
  const installation = { executable: process.execPath, cli: CLI_PATH, isElectron: false };
  const { client, call } = await connectOfficial(
    tapEntry(sdkStdio('legacy', { name: 'my orders' }), {}, installation),
  );
  expect(await call('add', { a: 1, b: 2 })).toBe('3');
  await client.close();
  const [file] = recordingsIn(process.env.WIRELENS_HOME);
  expect(existsSync(file) && recordsIn(file)[0].server.name).toBe('my orders');
});

test.runIf(!isWindows)(
  'a pinned script finds its interpreter and its folder wherever the host starts it',
  async () => {
    const script = tempFile('server', '#!/usr/bin/env node\nconsole.log(process.cwd())');
    chmodSync(script, 0o700);
    const pinned = await pinServer({ name: 'script', command: script });
    const { command, args, env } = tapEntry(
      pinned,
      {},
      { executable: process.execPath, cli: CLI_PATH, isElectron: false },
    );
    const { stdout } = spawnSync(command, args, {
      cwd: tempDir(),
      env: { PATH: tempDir(), ...env },
      ...SYNC_RUN,
    });
    expect(stdout).toBe(`${process.cwd()}\n`);
  },
);
