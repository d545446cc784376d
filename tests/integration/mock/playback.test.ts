import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openScript } from '../../../src-main/proxy/mock/open-script';
import { Playback } from '../../../src-main/proxy/mock/playback';
import { payloadOf } from '../../../src-main/recording/store/payload';
import { runCli } from '../../support/cli';
import { legacyTasksStdio, sdkStdio, serverArgs } from '../../support/servers';
import { cliServer } from '../../support/serving';
import { tempFile } from '../../support/temp';

const HEADER = {
  format: 'wirelens',
  version: 1,
  started: '2026-01-01T00:00:00.000Z',
  source: 'client',
  server: { name: 's', transport: 'stdio' },
};
const rpc = (fields) => JSON.stringify({ jsonrpc: '2.0', ...fields });
const call = (id, name, more = {}) => rpc({ id, method: 'tools/call', params: { name, ...more } });
const result = (id, value) => rpc({ id, result: { value } });

/** Frames as `[from, bytes, t]`, and other records as they are. */
function recordingText(frames) {
  const records = frames.map((frame, at) => {
    if (!Array.isArray(frame)) return frame;
    const [from, bytes, t = 0] = frame;
    return { seq: at + 1, t, type: 'frame', from, ...payloadOf(Buffer.from(bytes)) };
  });
  return [HEADER, ...records].map((record) => `${JSON.stringify(record)}\n`).join('');
}

async function mockOf(frames, timing = false) {
  const script = await openScript(tempFile('a.wirelens', recordingText(frames)));
  const sent = [];
  const playback = new Playback(
    { script, timing, log: { record: () => 0 } },
    { send: (frame) => sent.push(frame.toString('latin1')) },
  );
  onTestFinished(() => playback.close().then(() => script.recording.close()));
  const send = (text) => playback.receive(Buffer.from(text));
  const ask = async (text) => {
    send(text);
    await playback.settled();
    return sent.splice(0);
  };
  return { send, sent, ask };
}

test('a response keeps every byte but its id, whatever the order of keys and the _meta', async () => {
  const responseTo = (id) =>
    `{ "result":{"n":1.0,"n":9007199254740993,"id":4,"raw":"\xff"} , "id":${id},"jsonrpc":"2.0"}`;
  const { ask } = await mockOf([
    ['client', call(4, 'exact', { arguments: { a: 1, b: [2] }, _meta: { traceparent: 'one' } })],
    ['server', 'a stray log line'],
    ['server', Buffer.from(responseTo(4), 'latin1')],
  ]);
  const params = '{"_meta":{"other":1},"arguments":{"b":[2.0],"a":1},"name":"exact"}';
  for (const id of ['"z"', '9007199254740993'])
    expect(await ask(`{"method":"tools/call","params":${params},"id":${id},"jsonrpc":"2.0"}`)).toEqual([
      responseTo(id),
    ]);
});

test.each([
  // Recorded request, recorded response, the host's request, the mock's response.
  ['2025-11-25', '2025-11-25', '2025-03-26', '2025-03-26'],
  ['2025-03-26', '2025-03-26', '2025-11-25', '2025-11-25'],
  ['2025-11-25', '2025-03-26', '2024-11-05', '2024-11-05'],
  ['2025-11-25', '2025-03-26', '2025-06-18', '2025-03-26'],
  ['2025-11-25', '2025-11-25', '1999-01-01', '2025-11-25'],
])('a server that met %s with %s meets %s with %s', async (asked, agreed, wanted, offered) => {
  const initialize = (protocolVersion) => rpc({ id: 1, method: 'initialize', params: { protocolVersion } });
  const response = (protocolVersion) => rpc({ id: 1, result: { protocolVersion, capabilities: {} } });
  const { ask } = await mockOf([
    ['client', initialize(asked)],
    ['server', response(agreed)],
  ]);
  expect(await ask(initialize(wanted))).toEqual([response(offered)]);
});

test('an unknown call names the nearest recorded one', async () => {
  const { ask } = await mockOf([
    ['client', call(1, 'create_order')],
    ['server', result(1, 'a')],
    [
      'client',
      '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"search","arguments":{"n":9007199254740993}}}',
    ],
    ['server', result(2, 'b')],
    ['client', call(3, 'cut_off')],
  ]);
  const error = async (text) => JSON.parse((await ask(text))[0]).error;
  expect(await error(call(1, 'serch'))).toMatchObject({
    code: -32602,
    data: { nearest: { params: { name: 'search' } } },
  });
  expect((await error(call(1, 'search', { arguments: { n: 9007199254740992 } }))).message).toContain(
    'differs at $.arguments.n',
  );
  expect((await error(rpc({ id: 1, method: 'prompts/list' }))).code).toBe(-32601);
  expect((await error(call(1, 'cut_off'))).message).toContain('but no response');
  expect((await error('{"half')).code).toBe(-32700);
  expect(
    await ask(`[${rpc({ id: 1, method: 'ping' })},${call(2, 'create_order', { arguments: {} })}]`),
  ).toEqual([`[${rpc({ id: 1, result: {} })},${result(2, 'a')}]`]);
});

test('a notice that a list changed plays once, so a host that lists again comes to rest', async () => {
  const changed = rpc({ method: 'notifications/tools/list_changed' });
  const list = rpc({ id: 1, method: 'tools/list' });
  const { ask } = await mockOf([
    ['client', list],
    ['server', changed],
    ['server', result(1, [])],
  ]);
  expect([await ask(list), await ask(list)]).toEqual([[changed, result(1, [])], [result(1, [])]]);
});

test('with timing a response waits for its recorded delay, and a cancelled call gets none', async () => {
  const frames = [
    ['client', call(1, 'hour'), 0],
    ['client', call(2, 'brief'), 1_000_000],
    ['server', result(2, 'brief'), 1_000_050],
    ['server', result(1, 'hour'), 3_600_000],
  ];
  expect(await (await mockOf(frames)).ask(call(7, 'hour'))).toEqual([result(7, 'hour')]);
  const { send, sent, ask } = await mockOf(frames, true);
  send(call(7, 'hour'));
  send(call(8, 'brief'));
  await vi.waitFor(() => expect(sent).toEqual([result(8, 'brief')]), 10_000);
  expect(await ask(rpc({ method: 'notifications/cancelled', params: { requestId: 7 } }))).toEqual([
    result(8, 'brief'),
  ]);
});

test('with timing, the time for which a tap held a request is left out', async () => {
  const resumed = { seq: 2, t: 3_600_000, type: 'intercept', frame: 1, action: 'resume', message: '' };
  const { ask } = await mockOf(
    [['client', call(1, 'held'), 0], resumed, ['server', result(1, 'held'), 3_600_020]],
    true,
  );
  expect(await ask(call(7, 'held'))).toEqual([result(7, 'held')]);
});

test.each([
  ['an input round, whatever its result', 'elicit', sdkStdio('modern')],
  ['a modern task', 'task_ask', sdkStdio('modern')],
  ['an old task', 'task_ask', legacyTasksStdio()],
])('Wirelens’s own recording of %s plays back', async (_, tool, server) => {
  const file = tempFile('a.wirelens');
  const accepting = (name) => ['--answer', JSON.stringify({ action: 'accept', content: { name } })];
  const live = await runCli([
    'call',
    tool,
    '--json',
    ...accepting('Ada'),
    '--record',
    file,
    ...serverArgs(server),
  ]);
  const mocked = await runCli([
    'call',
    tool,
    '--json',
    ...accepting('Grace'),
    ...serverArgs(cliServer(['mock', file])),
  ]);
  expect([live.code, mocked.code, mocked.stdout]).toEqual([0, 0, live.stdout]);
});

test('a file with a BOM, CRLF and a cut-off end is served, and is never overwritten', async () => {
  const clean = recordingText([
    ['client', call(1, 'a')],
    ['server', result(1, 'é')],
  ]);
  const content = `\uFEFF${clean.replaceAll('\n', '\r\n')}{"seq":3,"t`;
  const file = tempFile('a.wirelens', content);
  expect(await runCli(['mock', file], { input: call(5, 'a') })).toMatchObject({
    code: 0,
    stdout: `${result(5, 'é')}\n`,
    stderr: expect.stringContaining('cut off'),
  });
  expect((await runCli(['mock', file, '--record', file])).code).toBe(2);
  expect(readFileSync(file, 'utf8')).toBe(content);
  const empty = await runCli(['mock', tempFile('b.wirelens', recordingText([]))]);
  expect([empty.code, empty.stderr]).toEqual([2, expect.stringContaining('nothing to serve')]);
});
