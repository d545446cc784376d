import { describe, expect, test } from 'vitest';
import { planSteps } from '../../../src-main/analysis/diff/plan';
import { outcomeText } from '../../../src-main/connect/client/outcome';
import { counts } from '../../../src-main/analysis/diff/classify';
import { OpenedRecording } from '../../../src-main/recording/store/opened-recording';
import type { Recording } from '../../../src-main/recording/store/recording';
import { Replay } from '../../../src-main/workflows/replay/replay';
import type { ServerConfig } from '../../../src-shared/server-config';
import { client, connected, scripted } from '../../support/connection';
import { frame, writeRecording } from '../../support/log-samples';
import { legacyTasksStdio, sdkStdio, startSdkHttp } from '../../support/servers';

async function replayed(baseline: Recording, server: ServerConfig, ignored: string[] = []) {
  const live = client(server);
  const steps = planSteps(baseline);
  const replay = new Replay(baseline, steps, live.connection);
  replay.ignore(ignored);
  for (const step of steps) await replay.run(step);
  const outline = () =>
    [...replay.results.values()].map(({ step, status, differences }) =>
      [step.name || step.method, status, ...differences.filter(counts).map(({ path }) => path)].join(' '),
    );
  return { ...live, replay, outline };
}

const onInputRequest = async ({ method }: { method: string }) =>
  method === 'elicitation/create'
    ? '{"action":"accept","content":{"name":"Grace"}}'
    : '{"role":"assistant","content":{"type":"text","text":"Rain."},"model":"m"}';

describe.each(['legacy', 'modern'] as const)('a session of the %s era', (era) => {
  test('replays over another transport and in the other era, with its responses and a new handle', async () => {
    const { connection, recording, call } = await connected(
      sdkStdio(era, { roots: [{ uri: 'file:///a' }] }),
      { onInputRequest },
    );
    for (const name of ['two_rounds', 'sample', 'failing']) await call(name);
    await call('header', { region: 'Malmö' });
    await call('slow', { steps: 2, stepMs: 1 });
    const { handle } = JSON.parse(outcomeText(await call('create_handle'))).structuredContent;
    await call('use_handle', { handle });
    await connection.list('resources');

    for (const target of ['both', era === 'legacy' ? 'modern' : 'legacy'] as const) {
      const {
        outline,
        replay,
        connection: live,
      } = await replayed(recording, (await startSdkHttp(target)).config);
      const modern = live.conversation?.sender.modern;
      expect(modern).toBe((target === 'both' ? era : target) === 'modern');
      const header = modern ? 'header different $.result.content[0].text.header' : 'header same';
      const expected = (created: string) => [
        'two_rounds same',
        'sample same',
        'failing same',
        header,
        'slow same',
        `create_handle ${created}`,
        'use_handle same',
        'resources/list same',
      ];
      expect(outline()).toEqual(
        expected('different $.result.content[0].text.handle $.result.structuredContent.handle'),
      );
      replay.ignore(['$.result.structuredContent.handle']);
      expect(outline()).toEqual(expected('same'));
    }
  });

  test('follows its tasks under their new ids, and leaves out a call that was cancelled', async () => {
    const server = era === 'modern' ? sdkStdio(era) : legacyTasksStdio();
    const { conversation, recording } = await connected(server, { onInputRequest });
    const start = (name: string) =>
      conversation.call('tools/call', { name, arguments: {}, task: era === 'legacy' ? {} : undefined });
    for (const name of ['task_ask', 'task_fail']) await start(name).outcome;
    const forever = start('task_forever');
    await expect.poll(() => forever.cancelTask).toBeDefined();
    forever.cancel();
    await forever.outcome.catch(() => {});

    const { outline, texts } = await replayed(recording, server);
    expect(outline()).toEqual(['task_ask same', 'task_fail same', 'task_forever skipped']);
    expect(texts('server').join()).toContain('Hello, Grace');
  });
});

test('pages are turned by the new cursors, and a moved item is no difference but a changed digit is', async () => {
  const server = (names: string[], pageSize: number, result: string) =>
    scripted(`
      const tools = ${JSON.stringify(names)}.map((name) => ({ name, inputSchema: { type: 'object' } }));
      const cursors = new Map();
      serveLines({
        'tools/list'({ cursor }) {
          const from = cursor ? cursors.get(cursor) : 0;
          const nextCursor = from + ${pageSize} < tools.length ? String(Math.random()) : undefined;
          cursors.set(nextCursor, from + ${pageSize});
          return { tools: tools.slice(from, from + ${pageSize}), nextCursor };
        },
        'tools/call': (_, { id }) => (writeLine('{"jsonrpc":"2.0","id":' + JSON.stringify(id) + ',"result":${result}}'), NO_RESPONSE),
      });`);
  const { conversation, recording } = await connected(
    server(['a', 'b', 'c'], 2, '{"n":9007199254740993,"x":1.0}'),
  );
  await conversation.list('tools');
  const params = '{"name":"a","arguments":{"n":9007199254740993,"x":1.0},"_meta":{"tenant":7.0}}';
  await conversation.sendRaw(`{"jsonrpc":"2.0","id":"z","method":"tools/call","params":${params}}`).call
    ?.outcome;

  const same = await replayed(recording, server(['c', 'a', 'b'], 1, '{"x":1,"n":9007199254740993}'));
  expect(same.outline()).toEqual(['tools/list same', 'a same']);
  expect(same.texts('client').at(-1)).toMatch(/"arguments":\{"n":9007199254740993,"x":1\.0\}.*"tenant":7\.0/);
  const changed = await replayed(
    recording,
    server(['d', 'a', 'b', 'c'], 3, '{"n":9007199254740992,"x":1.0}'),
  );
  expect(changed.outline()).toEqual(['tools/list different $.result.tools.d', 'a different $.result.n']);
});

test('a restart is repeated, a crash fails its step alone, and a new input request is a difference', async () => {
  const server = (broken: boolean) =>
    scripted(`
      let count = 0;
      serveLines(toolHandlers({
        count: { run: () => textResult(String(++count)) },
        risky: { run: () => (${broken} ? process.exit(7) : textResult('fine')) },
        quiet: { run: async () => (${broken} && (await request('elicitation/create', { message: 'Sure?' })), textResult('done')) },
      }));`);
  const { connection, recording, call } = await connected(server(false));
  await call('count');
  await connection.open();
  for (const name of ['count', 'risky', 'quiet']) await call(name);

  const { outline, replay } = await replayed(recording, server(true));
  expect(outline()).toEqual(['count same', 'count same', 'risky failed', 'quiet different $.questions']);
  expect(replay.results.get(3)?.message).toMatch(/7/);
});

test('a host’s traffic replays as that host: its name, protocol version, capabilities, roots and batches', async () => {
  const hello = { protocolVersion: '2025-03-26', capabilities: { roots: { listChanged: true } } };
  const roots = (id: number, uri: string) => [
    frame('server', { id, method: 'roots/list' }),
    frame('client', { id, result: { roots: [{ uri }] } }),
  ];
  const request = (id: string) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'seen' } });
  const seen = (id: string, uri: string) => ({
    jsonrpc: '2.0',
    id,
    result: { host: 'editor', ...hello, uri },
  });
  const recording = await OpenedRecording.read(
    writeRecording([
      frame('client', { id: 0, method: 'initialize', params: { ...hello, clientInfo: { name: 'editor' } } }),
      frame('server', { id: 0, result: { protocolVersion: '2025-03-26', capabilities: {} } }),
      frame('client', { method: 'notifications/initialized' }),
      ...roots(0, 'file:///one'),
      frame('client', request('a')),
      frame('server', seen('a', 'file:///one')),
      frame('client', { method: 'notifications/roots/list_changed' }),
      ...roots(1, 'file:///two'),
      frame('client', JSON.stringify([request('b'), { jsonrpc: '2.0', id: 'c', method: 'ping' }])),
      frame('server', JSON.stringify([{ jsonrpc: '2.0', id: 'c', result: {} }, seen('b', 'file:///two')])),
    ]),
  );
  const server = scripted(`
    let hello, roots;
    const ask = () => void (roots = request('roots/list'));
    serveLines({
      initialize: (params) => initializeAs('s')((hello = params)),
      'notifications/initialized': ask,
      'notifications/roots/list_changed': ask,
      async 'tools/call'() {
        const { clientInfo, ...rest } = hello;
        return { host: clientInfo.name, ...rest, uri: (await roots).result.roots[0].uri };
      },
    });`);
  expect((await replayed(recording, server)).outline()).toEqual(['seen same', 'seen same', 'ping same']);
  await recording.close();
});
