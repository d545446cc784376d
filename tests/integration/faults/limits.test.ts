// Each limit just below and just above, through the built CLI under a cap on its heap.
import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LIMITS } from '../../../src-shared/limits';
import { runCli } from '../../support/cli';
import { scripted } from '../../support/connection';
import { readBack } from '../../support/faults';
import { serverArgs } from '../../support/servers';
import { tempFile } from '../../support/temp';

const MIB = 1024 * 1024;

async function capped(heapMib: number, args: string[], source: string, protocol = '2025-11-25') {
  const path = tempFile('limits.wirelens');
  const env = { NODE_OPTIONS: `--max-old-space-size=${heapMib}` };
  const flags = ['--record', path, '--protocol', protocol, '-e', 'NODE_OPTIONS='];
  return { path, ...(await runCli([...args, ...flags, ...serverArgs(scripted(source))], { env })) };
}

/** Sends a notification of exactly this many bytes, a piece at a time, and then responds. */
const frameOf = (bytes: number) => `
  import { once } from 'node:events';
  const [head, tail] = ['{"jsonrpc":"2.0","method":"notifications/big","params":{"data":"', '"}}'];
  const piece = Buffer.alloc(${MIB}, 'x');
  serveLines(toolHandlers({ go: { async run() {
    process.stdout.write(head);
    for (let left = ${bytes} - head.length - tail.length; left > 0; left -= piece.length)
      if (!process.stdout.write(piece.subarray(0, left))) await once(process.stdout, 'drain');
    await writeLine(tail);
    return textResult('still here');
  } } }));`;

const bigFrame = async (path: string) =>
  (await readBack(path)).records.find(({ text }) => text?.includes('notifications/big'));

test('a frame of exactly the limit is kept whole', async () => {
  const { code, stdout, path } = await capped(768, ['call', 'go'], frameOf(LIMITS.frameBytes));
  expect([code, stdout]).toEqual([0, expect.stringContaining('still here')]);
  expect((await bigFrame(path)).text.length).toBe(LIMITS.frameBytes);
});

test.each([
  ['one byte longer', LIMITS.frameBytes + 1],
  ['a line far longer than the heap', 600 * MIB],
])('%s keeps its start and its size, and the connection goes on', async (_, bytes) => {
  const { code, stdout, stderr, path } = await capped(96, ['call', 'go'], frameOf(bytes));
  expect([code, stdout]).toEqual([0, expect.stringContaining('still here')]);
  expect(stderr).toMatch(/128 MiB/);
  expect(await bigFrame(path)).toMatchObject({ fullSize: bytes });
  expect(statSync(path).size).toBeLessThan(MIB);
});

const nested = (depth: number) => `serveLines(toolHandlers({ go: { async run(_, { id }) {
  const inner = '['.repeat(${depth - 2}) + ']'.repeat(${depth - 2});
  await writeLine('{"jsonrpc":"2.0","id":' + id + ',"result":{"content":[],"deep":' + inner + '}}');
  return NO_RESPONSE;
} } }));`;

test('a response nested to the limit is a result', async () => {
  const { code, stdout } = await capped(96, ['call', 'go', '--json'], nested(LIMITS.jsonDepth));
  expect([code, stdout]).toEqual([0, expect.stringContaining('['.repeat(LIMITS.jsonDepth - 2))]);
});

test.each([LIMITS.jsonDepth + 1, 500_000])(
  'a response nested %i deep is shown as text, with the reason',
  async (depth) => {
    for (const format of [['--json'], []]) {
      const { code, stdout, stderr } = await capped(96, ['call', 'go', ...format], nested(depth));
      expect(stderr).toContain('more than 1,000 levels');
      expect([code, stdout.replace(/\s/g, '').includes('['.repeat(depth - 2))]).toEqual([0, true]);
      expect(stdout.length).toBeLessThan(2 * depth + 10_000);
    }
  },
);

const toolsInPages = (count: number) => `serveLines({ 'tools/list': ({ cursor = '0' }) => {
  const from = Number(cursor), to = Math.min(from + 10000, ${count});
  const tools = Array.from({ length: to - from }, (_, n) => ({ name: 't' + (from + n), inputSchema: { type: 'object' } }));
  return { tools, nextCursor: to < ${count} ? String(to) : undefined };
} });`;

test('a list of exactly the limit comes whole, with no warning', async () => {
  const { code, stdout, stderr } = await capped(
    256,
    ['list', 'tools', '--json'],
    toolsInPages(LIMITS.listItems),
  );
  expect([code, stderr]).toEqual([0, '']);
  expect(JSON.parse(stdout).tools).toHaveLength(LIMITS.listItems);
});

test('a longer list keeps what came, and says why it stopped', async () => {
  const { stdout, stderr } = await capped(
    256,
    ['list', 'tools', '--json'],
    toolsInPages(LIMITS.listItems + 1),
  );
  expect(stderr).toContain('100,000');
  expect(JSON.parse(stdout).tools).toHaveLength(LIMITS.listItems);
});

const inputRounds = (rounds: number) => `serveLines({
  'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities: {} }),
  'tools/call': ({ requestState = '0' }) =>
  Number(requestState) < ${rounds}
    ? { resultType: 'input_required', requestState: String(Number(requestState) + 1) }
    : { resultType: 'complete', ...textResult('satisfied') } });`;

const inputAfterRefusals = (refusals: number) => `serveLines(toolHandlers({ go: { async run() {
  const requestedSchema = { type: 'object', properties: {} };
  for (let n = 0; n < ${refusals}; n++) await request('elicitation/create', { message: 'Sure?', requestedSchema });
  return textResult('satisfied');
} } }));`;

test.each([
  ['rounds of input', inputRounds, '2026-07-28'],
  ['declined input requests', inputAfterRefusals, '2025-11-25'],
])('a call gets its response after the most %s, and stops at one more', async (_, serverOf, protocol) => {
  const callWith = (count: number) => capped(96, ['call', 'go'], serverOf(count), protocol);
  expect(await callWith(LIMITS.inputRounds)).toMatchObject({ code: 0, stdout: 'satisfied\n' });
  expect(await callWith(LIMITS.inputRounds + 1)).toMatchObject({
    code: 3,
    stdout: '',
    stderr: expect.stringContaining('Stopped after 25 rounds'),
  });
});

test('a line that never ends is given up on at the timeout, and its start is kept', async () => {
  const endless = `import { once } from 'node:events';
    serveLines(toolHandlers({ go: { async run() {
      process.stdout.write('{"method":"notifications/big","params":"');
      for (let mib = 0; mib < 300; mib++)
        if (!process.stdout.write(Buffer.alloc(${MIB}, 'x'))) await once(process.stdout, 'drain');
      return NO_RESPONSE;
    } } }));`;
  const { code, stderr, path } = await capped(96, ['call', 'go', '--timeout', '10'], endless);
  expect([code, stderr]).toEqual([3, expect.stringContaining('No response or progress')]);
  expect(stderr).toContain('128 MiB');
  expect((await bigFrame(path)).fullSize).toBeGreaterThan(LIMITS.frameBytes);
  expect(statSync(path).size).toBeLessThan(MIB);
});

const DOUBLING = Array.from({ length: 60 }, (_, n) => ({
  anyOf: [{ $ref: `#/$defs/${n + 1}` }, { $ref: `#/$defs/${n + 1}` }],
}));

test.each([
  ['a cycle', { allOf: [{ $ref: '#' }] }, 'refers to itself'],
  ['unions that double', { $ref: '#/$defs/0', $defs: { ...DOUBLING, 60: { type: 'null' } } }, 'The check'],
  [
    'a catastrophic pattern',
    { properties: { a: { type: 'string', pattern: '^(a+)+$' } } },
    'stopped after 3 s',
  ],
])(
  'a tool whose schemas hold %s is still called, and the missing check is named',
  async (_, hostile, reason) => {
    const schema = JSON.stringify({ type: 'object', ...hostile });
    const value = `${'a'.repeat(60)}!`;
    const source = `serveLines(toolHandlers({ go: { inputSchema: ${schema}, outputSchema: ${schema},
    run: (structuredContent) => ({ ...textResult(structuredContent.a), structuredContent }) } }));`;
    const { code, stdout, stderr } = await capped(256, ['call', 'go', `a=${value}`], source);
    expect([code, stdout]).toEqual([0, expect.stringContaining(value)]);
    expect(stderr).toMatch(new RegExp(`was not checked against its schema.*${reason}`));
  },
);
