import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RecordedConnection } from '../../../src-main/api/wiring';
import { flowAt } from '../../../src-main/recording/flows/flows';
import { fuzzTest } from '../../../src-main/workflows/test/making/fuzz-test';
import { assertionFor, makeTest } from '../../../src-main/workflows/test/making/make-test';
import { saveTest, testFileText } from '../../../src-main/workflows/test/making/write';
import { planTests } from '../../../src-main/workflows/test/plan';
import { runTests } from '../../../src-main/workflows/test/run';
import { runCli } from '../../support/cli';
import { tempFile } from '../../support/temp';

const SERVERS = join(import.meta.dirname, '../../servers');
const notes = (args = [], env?) => ({
  name: 'notes',
  command: process.execPath,
  args: [join(SERVERS, 'notes-server.js'), ...args],
  env,
});

/** Gives what `make` makes of the recording of `makeCalls`. */
async function record(server, makeCalls, make = (recording, _seqs) => makeTest(recording) as Promise<any>) {
  const connection = new RecordedConnection(server);
  const conversation = await connection.open();
  await conversation.list('tools');
  const seqs = [];
  try {
    await makeCalls(async (name, args = {}) => {
      const call = conversation.call('tools/call', { name, arguments: args });
      seqs.push(call.seq);
      return JSON.stringify((await call.outcome).value);
    });
    return await make(connection.recording, seqs);
  } finally {
    await connection.finish();
  }
}

async function runOn(made, server, env = {}) {
  const file = tempFile('made.wirelens.yaml');
  await saveTest(file, made);
  const [result] = (await runTests(await planTests([file], { server, env }))).tests;
  const deleted = [...readFileSync(result.recording, 'utf8').matchAll(/"deleted: ([^"]*)"/g)].map(
    ([, text]) => text,
  );
  return {
    ...result,
    deleted,
    failures: [...result.failures, ...result.steps.flatMap((step) => step.failures)],
  };
}

const createListDelete = (idKind) => async (call) => {
  await call('create_note', { text: 'oat milk' });
  const [, id] = /(?:id\\?":\\?"?|note )([\w-]+)/.exec(await call('list_notes'));
  await call('delete_note', { id: idKind === 'uuid' ? id : Number(id) });
  await call('list_notes');
};

test.each(
  ['structured', 'json', 'prose', 'quiet'].flatMap((style) => [
    [style, 'uuid'],
    [style, 'counted'],
  ]),
)(
  'a made test passes beside other people’s notes, and deletes only its own (%s, %s)',
  async (style, idKind) => {
    const made = await record(notes([style, idKind]), createListDelete(idKind));
    const run = await runOn(made, notes([style, idKind], { SEED: 'not yours' }));
    expect(run).toMatchObject({ failures: [], status: 'passed', deleted: ['oat milk'] });
  },
);

test('where someone else’s note looks the same, nothing is deleted', async () => {
  const made = await record(notes(['quiet']), createListDelete('uuid'));
  const run = await runOn(made, notes(['quiet'], { SEED: 'oat milk' }));
  expect(run).toMatchObject({ status: 'failed', deleted: [] });
  expect(run.failures[0].message).toContain('matches 2 values');
});

test('an id that only its position tells apart is left unset, so the test does not run', async () => {
  const made = await record(notes(['quiet'], { SEED: 'oat milk' }), createListDelete('uuid'));
  expect(made.notes.join()).toContain('only its position');
  await expect(runOn(made, notes())).rejects.toThrow('${DELETE_NOTE_ID} is not set');
});

test('a made test pins its own data, the shape of ids and times, and that a deleted note is gone', async () => {
  const text = testFileText(await record(notes(), createListDelete('uuid')));
  expect(text).toContain('structuredContent.id: { format: uuid }');
  expect(text).toContain('structuredContent.createdAt: { format: date-time }');
  expect(text).toContain('structuredContent.notes[?@.id == ${noteId}].text: oat milk');
  expect(text).toContain("{ not: { contains: { properties: { id: { const: '${noteId}' } } } } }");
  expect(text).not.toMatch(/notes\[\d/);
});

test('a chosen call brings the call that gave its id, and a chosen value is asserted by a filter', async () => {
  const [alone, picked, assertion] = await record(notes(), createListDelete('uuid'), (recording, seqs) => {
    const path = ['result', 'structuredContent', 'notes', 0, 'createdAt'];
    return Promise.all([
      makeTest(recording, { seqs: [seqs[2]] }),
      makeTest(recording, {
        seqs: [seqs[0]],
        picks: [{ seq: seqs[1], path: ['result', 'structuredContent', 'count'] }],
      }),
      assertionFor(flowAt(recording, seqs[1]), path),
    ]);
  });
  expect(alone.name).toBe('create_note, delete_note');
  expect(testFileText(picked)).toContain('structuredContent.count: 1\n');
  expect(assertion).toEqual({
    path: 'structuredContent.notes[?@.text == "oat milk"].createdAt',
    expected: new Map([['format', 'date-time']]),
  });
});

test('secrets become variables, and other text stays text', async () => {
  const secrets = ['hunter2', `ghp_${'a1B2c3'.repeat(6)}`, 'env-value-93117'];
  const args = {
    password: secrets[0],
    note: `use ${secrets[1]} or ${secrets[2]}`,
    template: '${HOME} $${x}: #1',
  };
  const server = notes([], { API_KEY: secrets[2] });
  const made = await record(
    server,
    (call) => call('echo', args),
    (recording) => makeTest(recording, { known: [[secrets[2], 'env.API_KEY']] }),
  );
  const text = testFileText(made);
  for (const secret of secrets) expect(text).not.toContain(secret);
  expect(text).toContain("env: { API_KEY: '${API_KEY}' }");
  const env = Object.fromEntries(made.secrets.names.map((name) => [name, 'other']));
  expect(await runOn(made, undefined, env)).toMatchObject({ failures: [], status: 'passed' });
});

test('a fuzz failure is a test that fails while the fault is there, and passes on a refusal', async () => {
  const failure = {
    tool: 'delete_note',
    kind: 'crash',
    arguments: '{"id":9007199254740993}',
    message: '',
    seed: 4,
  };
  expect(testFileText(fuzzTest(notes(), failure))).toContain('args: { id: 9007199254740993 }');
  expect((await runOn(fuzzTest(notes(), failure), undefined)).status).toBe('passed');
  expect((await runOn(fuzzTest(notes(), { ...failure, tool: 'missing' }), undefined)).status).not.toBe(
    'passed',
  );
});

test('export --format test writes a file that runs from any folder', async () => {
  const [recording, file] = [tempFile('call.wirelens'), tempFile('call.wirelens.yaml')];
  await runCli(
    ['call', 'create_note', 'text=milk', '--record', recording, '--', process.execPath, 'notes-server.js'],
    { cwd: SERVERS },
  );
  expect(await runCli(['export', recording, '--format', 'test', '-o', file])).toMatchObject({
    code: 0,
    stderr: '',
  });
  expect((await runCli(['test', file])).stdout).toContain('1 passed, 0 failed');
});
