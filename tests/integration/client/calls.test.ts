import { describe, expect, test } from 'vitest';
import { applyLogLevel } from '../../../src-main/connect/client/log-level';
import { outcomeText } from '../../../src-main/connect/client/outcome';
import { Findings } from '../../../src-main/analysis/rules/findings';
import { flowAt } from '../../../src-main/recording/flows/flows';
import { RawJson } from '../../../src-shared/json/exact';
import { EVENT_STREAM, serveHttp } from '../../servers/transports/http-fixture';
import { client, connected, firstText, scripted } from '../../support/connection';
import { legacyTasksStdio, rawStdio, sdkStdio, startSdkHttp } from '../../support/servers';

const accept = async () => '{"action":"accept","content":{"name":"Grace"}}';
const withTool = (run: string, overrides = {}) =>
  scripted(`serveLines(toolHandlers({ t: { run: ${run} } }))`, overrides);

describe.each([
  ['legacy', 'stdio'],
  ['modern', 'stdio'],
  ['legacy', 'HTTP'],
  ['modern', 'HTTP'],
] as const)('in the %s era over %s', (era, transport) => {
  const server = async (settings = {}) => ({
    ...(transport === 'stdio' ? sdkStdio(era) : (await startSdkHttp(era)).config),
    ...settings,
  });

  test('input requests get results over two rounds, and are declined without a handler’s result', async () => {
    const roots = [{ uri: 'file:///project' }];
    const results = [await accept(), undefined];
    const { call } = await connected(await server({ roots }), {
      onInputRequest: async () => results.shift(),
    });
    expect(JSON.parse(firstText(await call('two_rounds')))).toEqual({
      form: { action: 'accept', content: { name: 'Grace' } },
      roots: { roots },
    });
    expect(firstText(await call('elicit'))).toBe('{"action":"decline"}');
  });

  test('a cancelled call stops on the server, told the way that this transport has', async () => {
    const { conversation, call, methods, texts } = await connected(await server());
    const slow = conversation.call('tools/call', { name: 'slow', arguments: { steps: 500, stepMs: 20 } });
    await expect.poll(() => texts('server').join()).toContain('notifications/progress');
    slow.cancel();
    await expect(slow.outcome).rejects.toThrow('cancelled');
    await expect.poll(async () => firstText(await call('cancellations'))).toBe('1');
    expect(methods().includes('notifications/cancelled')).toBe(!(era === 'modern' && transport === 'HTTP'));
  });

  test('the log level and extra _meta reach the server', async () => {
    const meta = { traceparent: '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01' };
    const { conversation, call, texts, sent } = await connected(await server({ logLevel: 'warning', meta }));
    await applyLogLevel(conversation, 'warning');
    await call('log');
    await expect
      .poll(() =>
        texts('server')
          .join()
          .match(/\w+(?= message")/g),
      )
      .toEqual(['warning', 'error']);
    expect(sent().at(-1).params._meta).toMatchObject(meta);
  });
});

test('an argument is mirrored into its header, in base64 where it has to be', async () => {
  const { connection, call } = await connected((await startSdkHttp('modern')).config);
  await connection.list('tools');
  const header = async (region: string) => JSON.parse(firstText(await call('header', { region }))).header;
  expect(await header('eu')).toBe('eu');
  expect(await header('Malmö')).toBe('=?base64?TWFsbcO2?=');
});

test('numbers keep their digits on the way out and back', async () => {
  const { call } = await connected(rawStdio());
  const outcome = await call('exact', { id: new RawJson('9007199254740993'), ratio: new RawJson('1.0') });
  expect(outcomeText(outcome)).toContain('"structuredContent":{"id":9007199254740993,"ratio":1.0}');
});

describe('a call ends in a clear state, and the connection goes on,', () => {
  test('when the server asks for input forever', async () => {
    const { call, methods } = await connected(sdkStdio('modern'));
    await expect(call('ask_forever')).rejects.toThrow('Stopped after 25 rounds');
    expect(methods().filter((method) => method === 'tools/call')).toHaveLength(26);
    expect(firstText(await call('echo', { message: 'on' }))).toBe('Echo: on');
  });

  test('when a legacy server asks again after every refusal', async () => {
    const { call, texts } = await connected(
      withTool(`async () => {
        for (let n = 0; n < 200; n++) await request('elicitation/create', { message: 'Sure?' });
        return textResult('gave up');
      }`),
    );
    await expect(call('t')).rejects.toThrow('Stopped after 25 rounds');
    expect(texts('client').join()).toContain('notifications/cancelled');
    expect(texts('client').filter((text) => text.includes('"decline"'))).toHaveLength(25);
  });

  test.each([
    [
      'only pings',
      `setInterval(() => request('ping'), 20).unref()`,
      /^No response or progress came for [^.]+\.$/,
    ],
    [
      'responds under another id',
      `send({ id: id + 50, result: {} })`,
      /responded with id \d+, but tools\/call waits/,
    ],
    [
      'sends an error with no id',
      `send({ id: null, error: { code: 1, message: 'oops' } })`,
      /without an id: oops/,
    ],
  ])('when the server %s', async (_, action, message) => {
    const { connection, call } = await connected(withTool(`(_, { id }) => (${action}, NO_RESPONSE)`));
    connection.server.timeoutSeconds = 1;
    await expect(call('t')).rejects.toThrow(message);
  });

  test('when the server never responds', async () => {
    const { connection, call, sent } = await connected(rawStdio());
    connection.server.timeoutSeconds = 0.2;
    await expect(call('hang')).rejects.toThrow('No response or progress');
    expect(sent().at(-1)).toMatchObject({ method: 'notifications/cancelled' });
    connection.server.timeoutSeconds = 30;
    expect(firstText(await call('stray'))).toBe('responded after the stray line');
  });

  test('when the stream drops in mid-call', async () => {
    const { url } = await serveHttp(({ body }, response) => {
      const { id, method } = JSON.parse(body);
      const event = (message: object) => `data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;
      response.writeHead(200, EVENT_STREAM);
      if (method !== 'tools/call')
        return response.end(event({ id, result: { supportedVersions: ['2026-07-28'], capabilities: {} } }));
      const progress = { method: 'notifications/progress', params: { progressToken: id, progress: 1 } };
      return response.write(event(progress), () => response.destroy());
    });
    const { connection, call, texts } = await connected({ name: 'dropping', url });
    await expect(call('any')).rejects.toMatchObject({ failure: { stage: 'lost' } });
    expect(texts('server').at(-1)).toContain('notifications/progress');
    expect((await connection.request('tools/list')).field).toBe('result');
  });

  test.each([
    [
      'is indented',
      `(_, { id }) => writeLine(JSON.stringify({ jsonrpc: '2.0', id, result: {} }, null, 2)).then(() => NO_RESPONSE)`,
      /one line/,
    ],
    [
      'has its id as a string',
      `(_, { id }) => send({ id: String(id), result: {} }).then(() => NO_RESPONSE)`,
      /id/,
    ],
    [
      'holds NaN',
      `(_, { id }) => writeLine('{"jsonrpc":"2.0","id":' + id + ',"result":{"mean":NaN}}').then(() => NO_RESPONSE)`,
      /not valid JSON/,
    ],
    [
      'has its id last, and log text after it',
      `(_, { id }) => writeLine('{"result":{"id":99},"jsonrpc":"2.0","id":' + id + '}done').then(() => NO_RESPONSE)`,
      /not valid JSON/,
    ],
  ])('when the response %s', async (_, run, cause) => {
    const { connection, call } = await connected(withTool(run));
    const error = await call('t').catch((thrown) => thrown);
    expect(JSON.stringify(error.failure)).toMatch(cause);
    expect((await connection.request('ping')).field).toBe('result');
  });
});

test('a response with log text glued in front still ends the call', async () => {
  const { call, texts } = await connected(
    withTool(`() => (process.stdout.write('cache miss'), textResult('found'))`),
  );
  expect(firstText(await call('t'))).toBe('found');
  expect(texts('server').at(-1)).toMatch(/^cache miss\{/);
});

test('a debug print of the response, just before the real one, does not end the call', async () => {
  const { call } = await connected(
    withTool(`async (_, { id }) => {
      await writeLine(JSON.stringify({ jsonrpc: '2.0', id, result: {} }, null, 2));
      await new Promise((resolve) => setTimeout(resolve, 5));
      return textResult('real');
    }`),
  );
  expect(firstText(await call('t'))).toBe('real');
});

test('progress moves the deadline, and an open input request stops it', async () => {
  const { conversation, texts } = await connected(sdkStdio('legacy'), {
    onInputRequest: () => new Promise(() => {}),
  });
  const slow = conversation.call('tools/call', { name: 'slow', arguments: { steps: 500, stepMs: 20 } });
  const first = slow.deadline.at!;
  await expect.poll(() => slow.deadline.at).toBeGreaterThan(first);
  const eliciting = conversation.call('tools/call', { name: 'elicit' });
  await expect.poll(() => texts('server').join()).toContain('elicitation/create');
  expect(eliciting.deadline.at).toBeUndefined();
  slow.cancel();
});

test('a response that comes after its call was cancelled is in the log, and is no fault', async () => {
  const { connection, recording, texts } = client(
    scripted(`serveLines({
      'tools/call': () => NO_RESPONSE,
      'notifications/cancelled': ({ requestId }) => send({ id: requestId, result: textResult('late') }),
    })`),
  );
  const findings = new Findings(recording);
  const call = (await connection.open()).call('tools/call', { name: 't' });
  call.cancel();
  await expect.poll(() => texts('server').at(-1)).toContain('late');
  expect(flowAt(recording, call.seq)?.outcome).toBe('cancelled');
  expect(findings.list()).toEqual([]);
});

test.each([
  ['elicitation/create', { result: { action: 'cancel' } }],
  ['sampling/createMessage', { error: { code: -1 } }],
])('cancelling a call responds to its open %s', async (method, response) => {
  const { conversation, sent, texts } = await connected(
    withTool(`() => request('${method}', {}).then(() => NO_RESPONSE)`),
    {
      onInputRequest: () => new Promise(() => {}),
    },
  );
  const call = conversation.call('tools/call', { name: 't' });
  await expect.poll(() => texts('server').join()).toContain(method);
  call.cancel();
  await expect
    .poll(() => sent().slice(-2))
    .toMatchObject([{ method: 'notifications/cancelled' }, { id: 'server-1', ...response }]);
});

test('a result with an unknown resultType fails its call', async () => {
  const { call } = await connected(
    scripted(`serveLines({
      'server/discover': () => ({ resultType: 'complete', supportedVersions: ['2026-07-28'], capabilities: {} }),
      'tools/call': (params) => ({ ...params.arguments, ...textResult('done') }),
    })`),
  );
  await expect(call('t', { resultType: 'partial' })).rejects.toThrow('resultType "partial"');
  await expect(call('t', { resultType: 'task' })).rejects.toThrow('resultType "task"');
  expect(firstText(await call('t'))).toBe('done');
});

test('a task is followed though its first result has content too', async () => {
  const { connection } = await connected(
    scripted(`const task = (status) => ({ taskId: 'a', status, createdAt: '2026-01-01T00:00:00Z', pollInterval: 1 });
    serveLines({
      'tools/call': () => ({ task: task('working'), ...textResult('created') }),
      'tasks/get': () => task('completed'),
      'tasks/result': () => ({ task: task('completed'), ...textResult('finished') }),
    })`),
  );
  expect(firstText(await connection.request('tools/call', { name: 't', task: {} }))).toBe('finished');
});

test('a crash fails the call at once and leaves stderr and the exit code', async () => {
  const { connection, call, ofType } = await connected(rawStdio());
  await expect(call('crash')).rejects.toMatchObject({ failure: { stage: 'exit' } });
  expect(ofType('process-exit')).toMatchObject([{ code: 7 }]);
  expect(ofType('stderr')[0].text).toContain('the warehouse is on fire');
  expect(connection.status).toBe('failed');
});

test('a list keeps bad items and stops at a repeated cursor', async () => {
  const { connection } = await connected(
    scripted(`serveLines({ 'tools/list': () => ({ tools: [{ name: 'a' }, 7], nextCursor: 'again' }) })`),
  );
  const listing = await connection.list('tools');
  expect(listing.items.map(({ text }) => text)).toEqual(['{"name":"a"}', '7', '{"name":"a"}', '7']);
  expect(listing.problem).toContain('"again" twice');
});

test('closing in mid-handshake ends the server and the wait', async () => {
  const { connection, ofType } = client(scripted('process.stdin.resume()'));
  const connecting = connection.open().catch((error) => error);
  await expect.poll(() => ofType('process-start')).toHaveLength(1);
  await connection.close();
  expect(await connecting).toBeInstanceOf(Error);
  expect([connection.status, ofType('process-exit').length]).toEqual(['closed', 1]);
});

describe.each([
  ['2025-11-25', legacyTasksStdio(), { task: {} }],
  ['2026-07-28', sdkStdio('modern'), {}],
])('a task in %s', (_, server, asTask) => {
  test('is followed to its result, takes input and can be cancelled', async () => {
    const { conversation, methods } = await connected(server, { onInputRequest: accept });
    const start = (name: string) => conversation.call('tools/call', { name, arguments: {}, ...asTask });
    expect(firstText(await start('task_count').outcome)).toBe('counted to 3');
    expect(firstText(await start('task_ask').outcome)).toBe('Hello, Grace');
    const forever = start('task_forever');
    await expect.poll(() => forever.cancelTask).toBeDefined();
    forever.cancel();
    await expect(forever.outcome).rejects.toThrow('The task was cancelled.');
    expect(methods()).toContain('tasks/cancel');
  });
});
