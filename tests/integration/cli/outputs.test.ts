import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCli, startCli } from '../../support/cli';
import { scripted } from '../../support/connection';
import { serverArgs } from '../../support/servers';
import { tempDir, tempFile } from '../../support/temp';

const server = () =>
  serverArgs(
    scripted(`serveLines({
      'tools/list': () => ({ tools: [{ name: 'echo', inputSchema: { type: 'object', properties: { say: {} } } }] }),
      'tools/call': ({ name }) => ({ ...textResult('x'.repeat(5000)), isError: name !== 'echo' }),
      'resources/read': ({ uri }) => ({ contents: [{ uri, text: 'x' }] }),
    });`),
  );
const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

test('call notes an argument that the schema does not know', async () => {
  const { code, stderr } = await runCli(['call', 'echo', 'say=a', 'sya=b', ...server()]);
  expect([code, stderr.match(/has no argument.*/g)]).toEqual([
    0,
    ['has no argument "sya". It is sent anyway. Its arguments: say.'],
  ]);
});

describe('--record', () => {
  test('keeps a good recording from a mistyped command, and replaces it after a good one', async () => {
    const file = join(tempDir(), 'run.wirelens');
    await runCli(['call', 'echo', '--record', file, ...server()]);
    const good = read(file);
    for (const mistyped of [
      ['call', 'echo', '--record', file, '--', process.execPath, 'no-such-file.js'],
      ['call', 'ecoh', '--record', file, ...server()],
      ['prompt', 'nope', '--record', file, ...server()],
      ['check', '--record', file, '--', 'no-such-command'],
      ['tap', '--record', file, '--', 'no-such-command'],
    ]) {
      const { stderr } = await runCli(mistyped);
      expect(read(file)).toBe(good);
      expect(read(/The run is in (.*)\./.exec(stderr)?.[1] ?? '')).toContain('"format"');
    }
    await runCli(['call', 'echo', 'say=again', '--record', file, ...server()]);
    expect(read(file)).toContain('again');
    expect(readdirSync(dirname(file))).toHaveLength(6);
  });

  test('gives a second process another name, and takes over from one that was killed', async () => {
    const file = join(tempDir(), 'run.wirelens');
    const taps = ['one', 'two'].map((id) => {
      const tap = startCli(['tap', '--record', file, ...server()]);
      tap.child.stdin.write(`{"jsonrpc":"2.0","id":"${id}","method":"tools/list"}\n`);
      return tap;
    });
    const files = [file, file.replace(/run\.wirelens$/, 'run-2.wirelens')];
    const ids = () =>
      files.map((path) => [...read(path).matchAll(/"(one|two)\\"/g)].map(([, id]) => id).join());
    await expect.poll(() => ids().toSorted(), { timeout: 30_000 }).toEqual(['one,one', 'two,two']);
    for (const { output } of taps) await expect.poll(() => output.stdout).toContain('echo');
    expect(taps.map(({ output }) => output.stderr).join()).toContain(`records to ${files[1]}`);

    for (const { child } of taps) child.kill('SIGKILL');
    await Promise.all(taps.map(({ done }) => done));
    expect((await runCli(['call', 'echo', 'say=again', '--record', file, ...server()])).code).toBe(0);
    expect([read(file).includes('again'), existsSync(`${file}.lock`)]).toEqual([true, false]);
  });
});

test.runIf(process.platform === 'linux')(
  'output that cannot be written is exit 2, and a closed pipe is not',
  async () => {
    const file = tempFile('run.wirelens');
    await runCli(['call', 'echo', '--record', file, ...server()]);
    const through = (line: string) => ({ through: ['sh', '-c', line, 'sh'] });
    for (const args of [
      ['call', 'echo', ...server()],
      ['log', file],
      ['check', file],
      ['export', file],
      ['--help'],
      ['export', file, '-o', '/dev/full'],
      ['check', file, '--junit', '/dev/full'],
      ['read', 'a://b', '-o', '/dev/full', ...server()],
    ]) {
      const { code, stderr } = await runCli(
        args,
        through(args.includes('/dev/full') ? '"$@"' : '"$@" >/dev/full'),
      );
      expect([code, stderr], args.join(' ')).toEqual([2, expect.stringContaining('no space left')]);
    }
    // The kernel takes the start of this one write, as a disk that is nearly full does.
    const cut = await runCli(
      ['check', file, '--json'],
      through(`prlimit --fsize=10 "$@" >"${tempFile('out')}"`),
    );
    expect([cut.code, cut.stderr]).toEqual([2, expect.stringContaining('Cannot write to stdout')]);

    const { child, done } = startCli(['log', file]);
    child.stdout.destroy();
    expect(await done).toMatchObject({ code: 0, stderr: '' });
  },
);
