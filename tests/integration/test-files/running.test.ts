import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { planTests } from '../../../src-main/workflows/test/plan';
import { runTests } from '../../../src-main/workflows/test/run';
import { runCli, startCli } from '../../support/cli';
import { tempDir, tempFile } from '../../support/temp';

const TESTS = join(import.meta.dirname, '../..');
const serverOf = (file, ...args) => ({
  command: process.execPath,
  args: [join(TESTS, 'servers', file), ...args],
});
const NOTES = serverOf('notes-server.js');
const FAULTS = {
  command: process.execPath,
  args: [
    '--input-type=module',
    '-e',
    `import * as line from ${JSON.stringify(new URL('../../servers/line-server.js', import.meta.url))};
    const ok = line.textResult('ok');
    line.serveLines(line.toolHandlers({
      ok: { run: () => ok },
      crash: { run: () => process.exit(1) },
      silent: { run: () => line.NO_RESPONSE },
      print: { run: () => (console.log('debug'), ok) },
      ask: { run: async () => line.textResult((await line.request('elicitation/create', { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } })).result.action) },
    }));`,
  ],
};

const fileOf = (server, ...tests) =>
  tempFile(
    'a.wirelens.yaml',
    JSON.stringify(
      {
        version: 1,
        server,
        vars: { id: 'of-someone-else' },
        tests: tests.map((each) => ({ name: 'a', ...each })),
      },
      null,
      1,
    ),
  );
const run = async (server, written, options = {}) =>
  (await runTests(await planTests([fileOf(server, written)]), options)).tests[0];
const statuses = ({ steps }) => steps.map(({ status }) => status);
const CREATE = { call: 'create_note', args: { text: 'milk' }, save: { id: 'structuredContent.id' } };
const DELETE = { call: 'delete_note', args: { id: '${id}' } };

test('the version 1 sample passes, with progress on the way and coverage at the end', async () => {
  const events = [];
  const planned = await planTests([join(TESTS, 'samples')], { environment: 'seeded' });
  const { tests, coverage } = await runTests(planned, { onEvent: ({ type }) => events.push(type) });
  expect(tests).toMatchObject([{ status: 'passed' }]);
  expect(events).toEqual(['test-start', ...Array(6).fill('step-end'), 'test-end']);
  expect(coverage).toEqual({ tools: 4, untested: ['echo'], unsentArguments: [], unlisted: [] });
});

test('after a failed assertion the steps are skipped, and the cleanup has the saved id', async () => {
  const result = await run(NOTES, {
    steps: [{ ...CREATE, expect: { 'structuredContent.text': 'eggs' } }, CREATE],
    cleanup: [DELETE],
  });
  expect(statuses(result)).toEqual(['failed', 'skipped', 'passed']);
  expect(result.steps[0].failures).toMatchObject([{ expected: '"eggs"', actual: '"milk"' }]);
});

test('a cleanup whose id was not saved is not sent with another value of that name', async () => {
  const result = await run(NOTES, {
    steps: [{ ...CREATE, save: { id: 'nowhere' } }],
    cleanup: [DELETE, { call: 'list_notes' }],
  });
  expect(statuses(result)).toEqual(['failed', 'skipped', 'passed']);
  expect(result.steps[1].skipReason).toBe('${id} was not saved.');
});

test('an error fails a step unless it is expected, and a result fails one that expects an error', async () => {
  const cleanup = [
    DELETE,
    { ...DELETE, error: true },
    { call: 'list_notes', error: true },
    { call: 'none', error: 'allowed' },
  ];
  const result = await run(NOTES, { steps: [{ call: 'list_notes' }], cleanup });
  expect(result.steps.map(({ failures }) => failures[0]?.message.slice(0, 42))).toEqual([
    undefined,
    'The response is an error: There is no note',
    undefined,
    'It did not fail',
    expect.stringContaining('The response is an error'),
  ]);
});

test('a cleanup runs after a crash, on a new process', async () => {
  const result = await run(FAULTS, { steps: [{ call: 'crash', error: true }], cleanup: [{ call: 'ok' }] });
  expect([result.status, ...statuses(result)]).toEqual(['error', 'error', 'passed']);
});

test('a stop cancels the call, runs its cleanup and starts no further test', async () => {
  const stop = new AbortController();
  const written = { steps: [{ call: 'ok' }, { call: 'silent' }], cleanup: [{ call: 'ok' }] };
  const onEvent = ({ type }) => type === 'step-end' && setTimeout(() => stop.abort());
  const { tests, stopped } = await runTests(await planTests([fileOf(FAULTS, written, written)]), {
    signal: stop.signal,
    onEvent,
  });
  expect([stopped, tests.length, tests[0].status, ...statuses(tests[0])]).toEqual([
    true,
    1,
    'stopped',
    'passed',
    'skipped',
    'passed',
  ]);
});

test('an input request takes the step’s answer, and fails a step that has none', async () => {
  const accepting = {
    call: 'ask',
    answer: { action: 'accept', content: {} },
    expect: { 'content[0].text': 'accept', 'questions[0].message': 'Sure?' },
  };
  const result = await run(FAULTS, { steps: [accepting, { call: 'ask' }] });
  expect(statuses(result)).toEqual(['passed', 'failed']);
  expect(result.steps[1].failures[0].message).toContain('no "answer"');
});

test('an error finding fails the step that it came in, unless findings are off or muted', async () => {
  const written = { steps: [{ call: 'ok' }, { call: 'print' }, { call: 'ok' }] };
  const result = await run(FAULTS, written);
  expect(statuses(result)).toEqual(['passed', 'failed', 'passed']);
  for (const options of [{ failOn: 'never' }, { mute: [result.steps[1].failures[0].rule] }])
    expect((await run(FAULTS, written, options)).status).toBe('passed');
});

test('a whole frame is sent as it is, and its response is checked', async () => {
  const steps = [
    { send: '{"jsonrpc": oops', error: true, expect: { 'error.code': -32700 } },
    { send: { jsonrpc: '2.0', id: 'mine', method: 'ping' }, expect: { id: 'mine' } },
  ];
  expect(await run(NOTES, { steps })).toMatchObject({ status: 'passed' });
});

test('reports show a server’s text as text, and a secret variable by its name', async () => {
  const file = fileOf(NOTES, {
    steps: [
      { call: 'echo', args: { a: '<b>\u001b[2J ${API_TOKEN}' }, expect: { 'structuredContent.a': 'x' } },
    ],
  });
  const [html, recordings] = [tempFile('report.html'), tempDir()];
  const { code, stdout } = await runCli(['test', file, '--html', html, '--record', recordings], {
    env: { API_TOKEN: 'swordfish' },
  });
  expect(stdout).toContain('actual:   "<b>\\u001b[2J ${API_TOKEN}"');
  expect(readFileSync(html, 'utf8')).toContain('&lt;b&gt;\\u001b[2J ${API_TOKEN}');
  expect([code, readdirSync(recordings)]).toEqual([1, ['1-a.wirelens']]);
});

test('a run that could check nothing is exit 2, and a server that does not start is exit 3', async () => {
  const file = fileOf(NOTES, { steps: [{ call: 'list_notes' }] });
  for (const [args, code, text] of [
    [[tempDir()], 2, 'There is no test'],
    [[file, '--grep', 'zebra'], 2, 'no test with "zebra"'],
    [[file, '--junit', file], 2, 'would overwrite a test file'],
    [[file, '--', process.execPath, '-e', 'console.error("no config"); process.exit(1)'], 3, 'no config'],
  ] as const) {
    const result = await runCli(['test', ...args]);
    expect([result.code, result.stdout + result.stderr]).toEqual([code, expect.stringContaining(text)]);
  }
});

test('--watch waits out a mistake, and runs again when the file changes', async () => {
  const file = fileOf(NOTES, { steps: [{ cal: 'list_notes' }] });
  const { child, output, done } = startCli(['test', dirname(file), '--watch']);
  await expect.poll(() => output.stderr, { timeout: 30_000 }).toMatch(/Unknown key "cal"[^]*Waiting/);
  writeFileSync(file, readFileSync(file, 'utf8').replace('"cal"', '"call"'));
  await expect.poll(() => output.stdout, { timeout: 30_000 }).toContain('1 passed');
  child.kill('SIGINT');
  await done;
});
