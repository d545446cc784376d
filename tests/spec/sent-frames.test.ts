// Every frame that Wirelens words itself, against the official schema of the protocol version in force.
import { describe, expect, test } from 'vitest';
import { applyLogLevel } from '../../src-main/connect/client/log-level';
import { Watcher } from '../../src-main/connect/client/watcher';
import { MODERN_VERSION, type ProtocolVersion, PROTOCOL_VERSIONS } from '../../src-shared/protocol-versions';
import { connected } from '../support/connection';
import { everythingStdio, legacyTasksStdio, sdkStdio } from '../support/servers';
import { specChecker } from '../support/spec-schema';

const INPUT_RESULTS: Record<string, string> = {
  'roots/list': 'ListRootsResult',
  'elicitation/create': 'ElicitResult',
  'sampling/createMessage': 'CreateMessageResult',
};

function problemsIn(version: ProtocolVersion, sent: any[], received: string[]): string[] {
  const asked = new Map(
    received
      .map((text) => JSON.parse(text))
      .filter(({ method }) => method)
      .map(({ id, method }) => [id, method]),
  );
  const checkers = { own: specChecker(version), probe: specChecker(MODERN_VERSION) };
  return sent.flatMap((frame) => {
    const check = frame.method === 'server/discover' ? checkers.probe : checkers.own;
    // The tasks extension has a schema of its own, so the core schema checks only its envelope.
    const extension = version === MODERN_VERSION && frame.method?.startsWith('tasks/');
    const shape = frame.method
      ? extension
        ? check('RequestParams', frame.params)
        : check('id' in frame ? 'ClientRequest' : 'ClientNotification', frame)
      : frame.error
        ? []
        : check(INPUT_RESULTS[asked.get(frame.id)] ?? 'EmptyResult', frame.result);
    return [...check('JSONRPCMessage', frame), ...shape].map(
      (problem) => `${JSON.stringify(frame)}: ${problem}`,
    );
  });
}

describe.each(PROTOCOL_VERSIONS)('in %s', (protocol) => {
  test('everything that the client sends is valid', async () => {
    const watcher = new Watcher();
    const settings = {
      protocol,
      logLevel: 'info' as const,
      roots: [{ uri: 'file:///project', name: 'project' }],
    };
    const { connection, conversation, call, sent, texts, methods } = await connected(
      sdkStdio('both', settings),
      {
        onReady: (ready) => watcher.begin(ready),
      },
    );
    await applyLogLevel(conversation, 'info');
    const [resource]: any[] = (await connection.list('resources')).items.map(({ value }) => value);
    const [prompt]: any[] = (await connection.list('prompts')).items.map(({ value }) => value);
    await watcher.subscribe(conversation, resource.uri, true);
    await watcher.subscribe(conversation, resource.uri, false);
    await connection.request('resources/read', { uri: resource.uri });
    await connection.request('prompts/get', { name: prompt.name, arguments: {} });
    for (const tool of ['roots', 'elicit', 'elicit_url', 'sample', 'two_rounds'])
      await call(tool).catch(() => {});
    if (protocol === MODERN_VERSION) await call('task_ask');
    const slow = conversation.call('tools/call', { name: 'slow', arguments: {} });
    slow.cancel();

    expect(methods()).toEqual(
      expect.arrayContaining([
        'tools/list',
        'resources/templates/list',
        'tools/call',
        'notifications/cancelled',
      ]),
    );
    expect(JSON.stringify(sent())).toContain('file:///project');
    expect(problemsIn(protocol, sent(), texts('server'))).toEqual([]);
  });
});

test('the probe and the fall-back are valid', async () => {
  const { sent, texts, methods } = await connected(everythingStdio());
  expect(methods()).toEqual(['server/discover', 'initialize', 'notifications/initialized']);
  expect(problemsIn('2025-11-25', sent(), texts('server'))).toEqual([]);
});

test('the task requests of 2025-11-25 are valid', async () => {
  const { conversation, sent, texts, methods } = await connected(legacyTasksStdio());
  const start = (name: string) => conversation.call('tools/call', { name, arguments: {}, task: {} });
  await start('task_ask').outcome;
  const forever = start('task_forever');
  await expect.poll(() => forever.cancelTask).toBeDefined();
  forever.cancel();
  await forever.outcome.catch(() => {});
  expect(methods()).toEqual(expect.arrayContaining(['tasks/get', 'tasks/result', 'tasks/cancel']));
  expect(problemsIn('2025-11-25', sent(), texts('server'))).toEqual([]);
});

test('a frame that breaks the schema is caught', () => {
  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'echo' } };
  expect(problemsIn('2025-11-25', [call], [])).toEqual([]);
  expect(problemsIn(MODERN_VERSION, [call], [])).not.toEqual([]);
});
