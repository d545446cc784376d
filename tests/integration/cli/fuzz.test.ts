import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { runCli, startCli } from '../../support/cli';
import { fixturePath } from '../../support/servers';
import { tempDir } from '../../support/temp';

const fragile = (tools: string) => [
  '--',
  process.execPath,
  fixturePath('fragile-server.js'),
  ...tools.split(' '),
];

async function fuzz(tools: string, ...options: string[]) {
  const result = await runCli(['fuzz', '--json', ...options, ...fragile(tools)]);
  return { ...result, report: JSON.parse(result.stdout) };
}

const verdicts = ({ tools }) => Object.fromEntries(tools.map(({ name, verdict }) => [name, verdict]));
const callsIn = ({ recording }) =>
  readFileSync(recording, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ from, text }) => from === 'client' && text?.includes('tools/call'))
    .map(({ text }) => JSON.parse(text).params);

test('each kind of fault is found at the default number of runs, and shrunk', async () => {
  const { code, report } = await fuzz(
    'page threshold caught hang ratio chatty late strict',
    '--timeout',
    '1.5',
  );
  expect(report.failures).toMatchObject([
    { tool: 'page', kind: 'crash', stderr: ['RangeError: no such page'] },
    { tool: 'threshold', kind: 'internal-error' },
    { tool: 'caught', kind: 'internal-error' },
    { tool: 'hang', kind: 'timeout' },
    { tool: 'ratio', kind: 'output-mismatch' },
    { tool: 'chatty', kind: 'finding', rule: 'stdout-not-json' },
    { tool: 'late', kind: 'crash', message: expect.stringContaining('It had responded') },
  ]);
  expect(report.failures.map((failure) => failure.arguments)).toEqual([
    { query: '', limit: 7321 },
    { n: 1234 },
    { words: [] },
    { n: 9 },
    { n: 0 },
    { text: '\n' },
    { n: 500 },
  ]);
  expect(verdicts(report).strict).toBe('ok');
  expect(code).toBe(1);
});

test('a tool that may write is left out with the reason, and accepted input is only a note', async () => {
  const { code, report } = await fuzz('sound lax refusing write delete_all');
  expect(verdicts(report)).toEqual({ sound: 'ok', lax: 'ok', refusing: 'incomplete' });
  expect(report.skipped).toEqual([
    { tool: 'write', reason: 'It is not marked read-only.' },
    { tool: 'delete_all', reason: 'It is marked read-only, but its name says "delete".' },
  ]);
  expect(new Set(callsIn(report).map(({ name }) => name))).toEqual(new Set(['sound', 'lax', 'refusing']));
  expect(report.notes).toMatchObject([{ tool: 'lax', message: expect.stringContaining('was accepted') }]);
  expect(code).toBe(0);
});

test('a run that calls nothing does not pass', async () => {
  const none = await runCli(['fuzz', ...fragile('write')]);
  expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining('No tool was called') });
  expect(none.stdout).toContain('write: It is not marked read-only.');
  const typo = await runCli(['fuzz', '--tool', 'wirte', ...fragile('write')]);
  expect(typo).toMatchObject({ code: 2, stderr: expect.stringContaining('no tool named "wirte"') });
});

test('a named tool is called whatever its annotations, at most --runs times', async () => {
  const { report } = await fuzz('sound write', '--tool', 'write', '--runs', '3');
  expect(callsIn(report).map(({ name }) => name)).toEqual(['write', 'write', 'write']);
  expect(report.tools).toMatchObject([{ verdict: 'incomplete', boundaries: { sent: 3 } }]);
});

test('a seed gives the same calls again', async () => {
  const { report } = await fuzz('refusing');
  const again = await fuzz('refusing', '--seed', String(report.seed));
  const sent = (run) => callsIn(run).map((params) => params.arguments);
  expect(sent(again.report)).toEqual(sent(report));
});

test('neither endless progress nor a costly pattern holds the run up, and neither is ok', async () => {
  const { code, report } = await fuzz('endless pattern', '--timeout', '1');
  expect(verdicts(report)).toEqual({ endless: 'incomplete', pattern: 'incomplete' });
  expect(report.tools[1].omissions).toContainEqual(expect.stringContaining('could not all be validated'));
  expect(code).toBe(0);
});

test.skipIf(process.platform === 'win32')('an interrupted run reports what it has found', async () => {
  const { child, output, done } = startCli(['fuzz', ...fragile('caught hang sound')]);
  await expect.poll(() => output.stderr, { timeout: 30_000 }).toContain('[2/3] hang');
  child.kill('SIGINT');
  const { code, stdout } = await done;
  expect(stdout).toContain('caught: internal-error');
  expect(stdout).toContain('sound: The run was stopped.');
  expect(code).toBe(130);
});

test('over HTTP, a 500 is an internal error, a 413 is a refusal, and a server that goes away ends the run', async () => {
  const tool = (name: string) => ({
    name,
    annotations: { readOnlyHint: true },
    inputSchema: { type: 'object', properties: { n: { type: 'integer', minimum: 0, maximum: 9 } } },
  });
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (id === undefined) return void response.writeHead(202).end();
    const { n } = params?.arguments ?? {};
    if (params?.name === 'second') return void server.close().closeAllConnections();
    if (n === 9 || n === 10) return void response.writeHead(n === 9 ? 500 : 413).end('No.');
    const result = {
      initialize: {
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 's', version: '1' },
      },
      'tools/list': { tools: ['first', 'second', 'third'].map(tool) },
      'tools/call': { content: [] },
    }[method];
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const { code, stdout } = await runCli(['fuzz', '--json', '--protocol', '2025-11-25', '--url', url]);
  expect(JSON.parse(stdout)).toMatchObject({
    failures: [
      { tool: 'first', kind: 'internal-error', arguments: { n: 9 } },
      { tool: 'second', kind: 'crash' },
    ],
    skipped: [{ tool: 'third', reason: expect.stringContaining('did not come back') }],
  });
  expect(code).toBe(1);
});

test('--save writes each failure as a test that fails while its fault is there', async () => {
  const folder = join(tempDir(), 'found');
  const tools = 'page threshold caught ratio chatty late';
  const { report } = await fuzz(tools, '--save', folder, '--runs', '12');
  expect(report.failures.map(({ tool }) => tool).join(' ')).toBe(tools);
  const { stdout } = await runCli(['test', folder, '--json']);
  const statuses = Object.fromEntries(JSON.parse(stdout).tests.map(({ file, status }) => [file, status]));
  expect(report.failures.map(({ file }) => statuses[file])).toEqual(['error', ...Array(5).fill('failed')]);

  const [{ file }] = report.failures;
  writeFileSync(file, '# edited');
  await fuzz('page', '--save', folder, '--runs', '12');
  expect(readFileSync(file, 'utf8')).toBe('# edited');
  expect(await runCli(['fuzz', '--save', file, ...fragile('page')])).toMatchObject({ code: 2 });
});
