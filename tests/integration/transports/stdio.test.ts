import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { forgetLoginShellPath } from '../../../src-main/connect/transports/process/login-path';
import { bundled } from '../../support/bundle';
import { isRunning } from '../../support/faults';
import { tempDir } from '../../support/temp';
import { open, prepare, startFailure } from './harness';

const node = (script: string, ...args: string[]) => ({
  command: process.execPath,
  args: ['-e', script, ...args],
});
const STAY = 'process.stdin.resume();';
const STUBBORN = `process.on('SIGTERM', () => {}); setTimeout(() => {}, 60000); console.log(process.pid);`;
const WRAPPER = `require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(STUBBORN)}], { stdio: 'inherit' })`;
const isWindows = process.platform === 'win32';

async function firstLine(link: Awaited<ReturnType<typeof open>>) {
  await expect.poll(() => link.texts().length).toBeGreaterThan(0);
  return JSON.parse(link.texts()[0]!);
}

afterEach(() => {
  vi.unstubAllEnvs();
  forgetLoginShellPath();
});

describe('starting', () => {
  test('arguments arrive as they were given, and secrets among them are masked in the record', async () => {
    const args = ['C:\\My Data\\', '', '{"k":"v w"}', 'a&b', 'API_KEY=hunter2'];
    const link = await open(node(`console.log(JSON.stringify(process.argv.slice(1))); ${STAY}`, ...args));
    expect(await firstLine(link)).toEqual(args);
    expect(link.all('process-start')[0]?.args.at(-1)).toBe('API_KEY=***');
  });

  test('variables merge over the inherited ones, less ELECTRON_RUN_AS_NODE', async () => {
    vi.stubEnv('FROM_TERMINAL', 'yes');
    vi.stubEnv('ELECTRON_RUN_AS_NODE', '1');
    const printEnv = node(`console.log(JSON.stringify(process.env)); ${STAY}`);
    const full = await open({ ...printEnv, env: { A: 'hunter2' } });
    expect(await firstLine(full)).toMatchObject({ A: 'hunter2', FROM_TERMINAL: 'yes' });
    expect(await firstLine(full)).not.toHaveProperty('ELECTRON_RUN_AS_NODE');
    expect(full.all('process-start')[0]?.env.A).toBe('***');

    const minimal = await firstLine(
      await open({ ...printEnv, minimalEnv: true, env: { ELECTRON_RUN_AS_NODE: '1' } }),
    );
    expect(minimal).not.toHaveProperty('FROM_TERMINAL');
    expect(minimal.ELECTRON_RUN_AS_NODE).toBe('1');
    expect(minimal.PATH ?? minimal.Path).toBe(process.env.PATH);
  });

  test('a missing folder is told from a missing command', async () => {
    const folder = tempDir();
    expect(await startFailure({ ...node(''), cwd: join(folder, 'gone') })).toMatchObject({ stage: 'folder' });
    const failure = await startFailure({ command: 'no-such-launcher', env: { PATH: folder } });
    expect(failure.stage).toBe('command');
    expect(failure.evidence).toContain(folder);
  });

  test('a whole command line given as the command is explained without its secret', async () => {
    const failure = await startFailure({ command: 'srv --api-key hunter2', env: { PATH: tempDir() } });
    expect(failure.advice).toMatch(/arguments/);
    expect(JSON.stringify(failure)).not.toContain('hunter2');
  });

  test('a script is found relative to the working folder, a batch file by its bare name', async () => {
    const cwd = tempDir();
    writeFileSync(join(cwd, 'tool'), '#!/bin/sh\necho 7\n', { mode: 0o755 });
    writeFileSync(join(cwd, 'tool.cmd'), '@echo 7\r\n');
    expect(await firstLine(await open({ command: isWindows ? 'tool' : './tool', cwd }))).toBe(7);
  });

  test('closing during the start leaves nothing running', async () => {
    const link = await prepare(node(STUBBORN));
    const started = link.transport.start();
    await Promise.all([link.transport.close(), expect(started).rejects.toThrow(/closed/)]);
    expect(link.all('process-start').filter(({ pid }) => isRunning(pid!))).toEqual([]);
  });
});

describe('the stream', () => {
  test('banners, blank lines, CRLF and invalid UTF-8 are kept as they came', async () => {
    const link = await open(
      node(`const bytes = Buffer.from('\\n> start\\n{"a":1}\\r\\n"\\xe9"\\n', 'latin1');
        process.stdout.write(bytes); process.stderr.write(Buffer.from([0xe9, 10])); ${STAY}`),
    );
    await expect.poll(() => link.records.length).toBe(6);
    expect(link.all('frame').map((frame) => frame.text ?? frame.base64)).toEqual([
      '',
      '> start',
      '{"a":1}\r',
      'Iuki',
    ]);
    expect(link.all('stderr')).toEqual([{ type: 'stderr', base64: '6Q==' }]);
  });

  test('a whole message without a newline is recorded, and its late newline adds nothing', async () => {
    const link = await open(
      node(`process.stdout.write('{"id":1}'); process.stdin.on('data', () => console.log('\\nnext'))`),
    );
    await expect.poll(link.texts).toEqual(['{"id":1}']);
    expect(link.all('frame')[0]?.unterminated).toBe(true);
    await link.send('go');
    await expect.poll(link.texts).toEqual(['{"id":1}', 'next']);
  });

  test('half a message waits for its rest, while half a stderr line shows', async () => {
    const link = await open(
      node(
        `process.stdout.write('{"a":{}'); process.stderr.write('Downloading'); process.stdin.on('data', () => console.log('}'))`,
      ),
    );
    await expect.poll(() => link.all('stderr')[0]?.text).toBe('Downloading');
    await link.send('go');
    await expect.poll(link.texts).toEqual(['{"a":{}}']);
  });

  test('a frame past the limit keeps its start and size, and the next one arrives', async () => {
    const link = await open(
      node(`process.stdout.write(Buffer.alloc(129 * 2 ** 20, 'x')); console.log('\\nnext'); ${STAY}`),
    );
    await expect.poll(() => link.texts()[1]).toBe('next');
    expect(link.all('frame')[0]).toMatchObject({ text: 'x'.repeat(65536), fullSize: 129 * 2 ** 20 });
  });

  test('a stderr flood is thinned, with a notice and its last line', async () => {
    const link = await open(
      node(`process.stderr.write('noise\\n'.repeat(500000) + 'the cause\\n'); process.exitCode = 1`),
    );
    await expect.poll(() => link.losses.length).toBe(1);
    expect(link.all('stderr').length).toBeLessThan(250_000);
    expect(link.all('stderr').at(-1)?.text).toBe('the cause');
    expect(link.notices()[0]).toMatch(/floods stderr: skipped [\d,]+ lines/);
  });

  test('input that the server never reads is pointed out', async () => {
    const link = await open(node('setTimeout(() => {}, 60000)'));
    await link.send('x'.repeat(4_000_000));
    await expect.poll(link.notices).toEqual([expect.stringMatching(/not reading its stdin: 4\.0 MB/)]);
  });
});

describe('ending', () => {
  test('a crash keeps the last output, stderr and exit code', async () => {
    const link = await open(
      node(
        `process.stdin.on('data', () => { process.stdout.write('{"half'); console.error('Error: boom'); process.exit(7) })`,
      ),
    );
    await link.send('{}');
    await expect.poll(() => link.losses).toMatchObject([{ stage: 'exit', evidence: ['Error: boom'] }]);
    expect(link.losses[0]?.message).toContain('code 7');
    expect(link.texts()).toEqual(['{"half']);
    expect(link.records.at(-1)).toEqual({ type: 'process-exit', code: 7, signal: null });
    expect((await link.send('{}')).failure?.stage).toBe('exit');
  });

  test('a server that ends on EOF gets no signal, and the close is no loss', async () => {
    const link = await open(node(`console.log(1); ${STAY}`));
    await firstLine(link);
    await link.transport.close();
    expect(link.records.at(-1)).toEqual({ type: 'process-exit', code: 0, signal: null, requested: true });
    expect(link.losses).toEqual([]);
  });

  test('closing ends a grandchild that ignores EOF and SIGTERM', async () => {
    const link = await open(node(WRAPPER));
    const pid = await firstLine(link);
    expect(isRunning(pid)).toBe(true);
    await link.transport.close();
    await expect.poll(() => isRunning(pid)).toBe(false);
  });
});

describe.runIf(!isWindows)('on POSIX', () => {
  const shell = (script: string) => ({ command: 'sh', args: ['-c', script] });

  function loginShell(profile: string) {
    const folder = tempDir();
    writeFileSync(join(folder, 'launcher'), '#!/bin/sh\necho 7\n', { mode: 0o755 });
    writeFileSync(join(folder, 'shell'), `#!/bin/sh\nPATH="${folder}:$PATH"\n${profile}\neval "$2"\n`, {
      mode: 0o755,
    });
    vi.stubEnv('SHELL', join(folder, 'shell'));
    return folder;
  }

  test('a launcher that only the login shell knows is found', async () => {
    const folder = loginShell('echo Welcome; echo PATH=/wrong');
    const link = await open({ command: 'launcher' });
    expect(link.all('process-start')[0]?.resolved).toBe(join(folder, 'launcher'));
  });

  test('a login shell that hangs is given up on', async () => {
    loginShell('sleep 100');
    expect((await startFailure({ command: 'launcher' })).stage).toBe('command');
  });

  test('a file that cannot run says why', async () => {
    const cwd = tempDir();
    writeFileSync(join(cwd, 'plain.js'), '');
    writeFileSync(join(cwd, 'crlf'), '#!/bin/sh\r\n', { mode: 0o755 });
    expect((await startFailure({ command: './plain.js', cwd })).message).toMatch(/not executable/);
    expect((await startFailure({ command: './crlf', cwd })).advice).toMatch(/CRLF/);
  });

  test.each([
    ['stdout', 'exec >&-; exec sleep 60'],
    ['stdin', 'exec <&-; echo 1; exec sleep 60'],
  ])('a server that closes its %s is stopped with that reason', async (pipe, script) => {
    const link = await open(shell(script));
    if (pipe === 'stdin') await firstLine(link);
    await link.send('{}');
    await expect.poll(() => link.losses[0]?.message).toContain(`closed its ${pipe}`);
    expect(link.records.at(-1)?.type).toBe('process-exit');
  });

  test('an exit is reported while a grandchild holds the pipes, and the grandchild is ended', async () => {
    const link = await open(shell('sleep 60 & echo $!; exit 3'));
    const pid = await firstLine(link);
    await expect.poll(() => link.losses[0]?.message).toContain('code 3');
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  test('no server outlives a Wirelens that was killed', async () => {
    const program = `const { StdioTransport } = await import('${await bundled('src-main/connect/transports/stdio.ts')}');
      const wire = { record: (entry) => entry.type === 'frame' && console.log(entry.text), lost() {} };
      await new StdioTransport(${JSON.stringify(node(WRAPPER))}, wire).start();`;
    const owner = spawn(process.execPath, ['--input-type=module', '-e', program]);
    onTestFinished(() => void owner.kill());
    const pid = await new Promise<number>((resolve) =>
      owner.stdout.once('data', (line) => resolve(Number(line))),
    );
    expect(isRunning(pid)).toBe(true);
    owner.kill('SIGKILL');
    await expect.poll(() => isRunning(pid)).toBe(false);
  });
});
