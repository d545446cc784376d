import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../../support/cli';
import { fixturePath, serverArgs, startSdkHttp } from '../../support/servers';
import { tempDir } from '../../support/temp';

const SERVER = ['--', process.execPath, fixturePath('busy-server.js')];

async function load(line: string, server = SERVER) {
  const result = await runCli(['load', ...line.split(' '), '--json', ...server]);
  return { ...result, report: result.stdout && JSON.parse(result.stdout) };
}
const framesIn = (path: string) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .flatMap(({ type, seq, text }) => (type === 'frame' ? { seq, ...JSON.parse(text) } : []));
const callsIn = (path: string) => framesIn(path).filter(({ method }) => method === 'tools/call');

test('every call is recorded with its own arguments, and no more are in flight than asked', async () => {
  const { code, report, stderr } = await load(
    'overlap n=${n} id=${n} note=a-${uuid} --calls 24 --concurrency 6 --connections 2',
  );
  expect([code, report.calls, report.errorCount, report.limitedByWirelens]).toEqual([0, 24, 0, false]);
  expect(stderr).toContain('has no argument "note"');
  expect(Object.keys(report.latencyMs)).toEqual(['p50', 'p90', 'p99', 'max']);
  expect(report.latencyMs.max).toBe(report.slowest[0].ms);
  const sent = report.recordings.flatMap(callsIn).map(({ params }) => params.arguments);
  expect(sent.map(({ n }) => n).toSorted((a, b) => a - b)).toEqual(
    Array.from({ length: 24 }, (_, at) => at + 1),
  );
  expect(sent.every(({ n, id }) => id === String(n))).toBe(true);
  expect(new Set(sent.map(({ note }) => note)).size).toBe(24);
  const overlaps = report.recordings.map((path) => [
    ...readFileSync(path, 'utf8').matchAll(/in flight: (\d+)/g),
  ]);
  expect(overlaps.map((found) => Math.max(...found.map(([, count]) => Number(count))))).toEqual([3, 3]);
});

test('errors are grouped by cause, each with a frame of its kind, and --max-errors gives exit 1', async () => {
  const { code, stderr, report } = await load('flaky n=${n} --calls 40 --max-errors 13');
  expect([code, stderr]).toEqual([1, 'error: 14 calls failed, and --max-errors is 13.\n']);
  expect(report.errors).toMatchObject([
    { kind: 'tool-error', count: 10, message: 'No order 1' },
    { kind: 'rpc-error', count: 4, message: 'Pool exhausted after 10 tries (-32603)' },
  ]);
  expect(
    callsIn(report.recordings[0]).find(({ seq }) => seq === report.errors[1].seq).params.arguments,
  ).toEqual({ n: 10 });
  const text = await runCli(['load', 'flaky', 'n=${n}', '--calls', '40', '--max-errors', '14', ...SERVER]);
  expect(text.code).toBe(0);
  expect(text.stdout).toMatch(
    /^flaky: 40 calls in .* 14 errors\n[^]* 4 {2}rpc-error +#\d+ +Pool exhausted[^]*wirelens open --frame \d+ /,
  );
});

test('with --rate, the calls that a stall held back count their wait', async () => {
  // The server stands still for 600 ms, in which the other 28 fall due.
  const { code, report } = await load('stall n=${n} --rate 100 --calls 30 --concurrency 1 --max-p99 500');
  expect([code, report.calls]).toEqual([1, 30]);
  expect(report.latencyMs.p50).toBeGreaterThan(300);
});

test('calls that fell due and never went out are counted', async () => {
  const { report } = await load('hang --rate 50 --duration 0.2 --concurrency 1 --timeout 1');
  expect(report).toMatchObject({ calls: 1, notSent: 9, errors: [{ kind: 'timeout' }] });
});

test('crossed and missing responses are findings', async () => {
  const rules = async (line: string) => (await load(line)).report.findings.map(({ rule }) => rule);
  expect(await rules('shared id=${uuid} --calls 30')).toEqual(['crossed-response']);
  expect(await rules('shared id=${uuid} --calls 10 --concurrency 1')).toEqual([]);
  expect(await rules('forget n=${n} --calls 10 --timeout 1')).toContain('unanswered-request');
});

test('the report counts what each rule found over all connections, and leads to a frame', async () => {
  const { stdout } = await runCli([
    ...'load hang --calls 4 --connections 2 --timeout 1'.split(' '),
    ...SERVER,
  ]);
  expect(stdout).toMatch(/\nFindings\n +4 {2}unanswered-request {2}#\d+ of connection 1 /);
});

test('a crash ends the run with its report, and exit 3', async () => {
  const { code, report } = await load('crash n=${n} --concurrency 1');
  expect(code).toBe(3);
  expect(report).toMatchObject({
    calls: 5,
    errors: [{ kind: 'lost', count: 1 }],
    ended: { cause: 'connection' },
  });
});

test.skipIf(process.platform === 'win32')(
  'Ctrl+C still reports, and what it cut off is no error',
  async () => {
    const record = join(tempDir(), 'run.wirelens');
    const { child, done } = startCli([
      'load',
      'hang',
      '--concurrency',
      '2',
      '--record',
      record,
      '--json',
      ...SERVER,
    ]);
    await expect.poll(() => readFileSync(record, 'utf8')).toContain('hanging');
    child.kill('SIGINT');
    const { code, stdout } = await done;
    expect(code).toBe(130);
    expect(JSON.parse(stdout)).toMatchObject({
      calls: 0,
      unfinished: 2,
      errorCount: 0,
      ended: { cause: 'stopped' },
    });
  },
);

test('nothing is called without --yes, unless the tool is read-only, nor with an unknown variable', async () => {
  for (const [line, says] of [
    [
      'write',
      '"write" is not marked read-only, so each call may change something. To call it anyway, add --yes.',
    ],
    ['other', 'does not list "other"'],
    ['flaky n=${i}', '${i} is neither ${n} nor ${uuid}'],
  ]) {
    const record = join(tempDir(), 'run.wirelens');
    const { code, stderr } = await runCli(['load', ...line.split(' '), '--record', record, ...SERVER]);
    expect([code, stderr, callsIn(record)]).toEqual([2, expect.stringContaining(says), []]);
  }
  expect((await load('write --yes --calls 3')).report.calls).toBe(3);
  expect(await load('flaky --calls 1000001')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('1,000,000'),
  });
});

test.each(['legacy', 'modern'] as const)(
  'the official SDK takes a load over HTTP with no finding: %s',
  async (era) => {
    const { config } = await startSdkHttp(era);
    const { code, report } = await load(
      'echo message=${uuid} --calls 40 --connections 2',
      serverArgs(config),
    );
    expect([code, report.calls, report.errors]).toEqual([0, 40, []]);
    expect(report.findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  },
);
