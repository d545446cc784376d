import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { flowAt, flowOf, flows, latestFlows } from '../../../src-main/recording/flows/flows';
import { stderrSeqsOf } from '../../../src-main/recording/flows/stderr';
import { OpenedRecording } from '../../../src-main/recording/store/opened-recording';
import { summaries } from '../../../src-main/recording/store/summaries';
import type { Entry } from '../../../src-shared/records';
import { frame, writeRecording } from '../../support/log-samples';
import { ROOT } from '../../support/paths';

async function open(source: string | Entry[]) {
  const path = Array.isArray(source)
    ? writeRecording(source)
    : join(ROOT, `tests/samples/flows/${source}.wirelens`);
  const recording = await OpenedRecording.read(path);
  onTestFinished(() => recording.close());
  return recording;
}

async function sampleCall(name: string) {
  const [flow] = latestFlows(await open(name), 'tools/call');
  return flow;
}

const CALL = frame('client', { id: 1, method: 'tools/call', params: { name: 'job' } });
const STARTED = frame('server', { id: 1, result: { resultType: 'task', taskId: 't', status: 'working' } });
const CLOSED: Entry = { type: 'connection', event: 'closed', message: 'Disconnected.' };
const about = (id: number, method: string, response: object) => [
  frame('client', { id, method, params: { taskId: 't' } }),
  frame('server', { id, ...response }),
];
const poll = (id: number, result: object) => about(id, 'tasks/get', { result: { taskId: 't', ...result } });
const cancel = (from: 'client' | 'server', requestId: unknown, reason?: string) =>
  frame(from, { method: 'notifications/cancelled', params: { requestId, reason } });
const DONE = { status: 'completed', result: { content: [] } };
const BROKEN = { error: { code: -32603, message: 'broken' } };

test('a response after a timeout is kept, and is not the outcome', async () => {
  const flow = await sampleCall('late-response');
  expect(flow).toMatchObject({ outcome: 'timeout', response: undefined, interruption: { cause: 'timeout' } });
  expect(flow.lateResponse?.json).toContain('too late');
  expect(flow.firstResponseMs).toBeGreaterThan(flow.durationMs!);
});

test('a task gives its call its outcome and its time', async () => {
  const flow = await sampleCall('legacy-task');
  expect(flow).toMatchObject({ outcome: 'tool-error', task: { taskId: 'job-1', status: 'failed' } });
  expect(flow.response?.text).toBe('{"content":[{"type":"text","text":"The job broke."}],"isError":true}');
  expect(flow.taskRequests.map(({ outcome }) => outcome)).toEqual(['ok', 'tool-error', 'ok']);
  expect(flow.durationMs).toBeGreaterThan(flow.firstResponseMs! + 100);
  expect(flowOf(flow.recording, flow.response!.seq)?.seq).toBe(flow.seq);
});

test.each([
  ['rounds', 2],
  ['legacy-http-elicitation', 1],
  ['http-task', 1],
])('an elicitation reads alike in %s', async (name, rounds) => {
  const flow = await sampleCall(name);
  expect(flow.outcome).toBe('ok');
  expect(flow.rounds).toHaveLength(rounds);
  expect(flow.inputRequests).toMatchObject([
    { method: 'elicitation/create', response: { text: '{"action":"accept","content":{"name":"Ada"}}' } },
  ]);
  expect(flow.response?.value).toMatchObject({ content: [{ text: expect.stringContaining('Ada') }] });
});

test('a cancelled call keeps its progress, and a lost one its stderr', async () => {
  const cancelled = await sampleCall('http-cancelled');
  expect(cancelled).toMatchObject({
    outcome: 'cancelled',
    httpStatus: 200,
    progress: { progress: 2, total: 50 },
  });
  expect(cancelled.notifications).toHaveLength(2);
  const lost = await sampleCall('crash');
  expect(lost).toMatchObject({ outcome: 'lost', interruption: { cause: 'failed' } });
  expect(lost.recording.read(stderrSeqsOf(lost)[0])).toMatchObject({
    text: 'Error: the warehouse is on fire',
  });
});

test.each<[string, string, Entry[]]>([
  ['a task that works on', 'pending', [STARTED, ...poll(2, { status: 'working', result: {} })]],
  ['a task whose connection ends', 'lost', [STARTED, CLOSED]],
  ['a task that is polled after a reconnection', 'ok', [STARTED, CLOSED, ...poll(2, DONE)]],
  ['a task that is lost twice', 'lost', [STARTED, CLOSED, ...poll(2, { status: 'working' }), CLOSED]],
  ['a task that fails', 'rpc-error', [STARTED, ...poll(2, { status: 'failed', ...BROKEN })]],
  ['a task that cannot be polled', 'rpc-error', [STARTED, ...about(2, 'tasks/get', BROKEN)]],
  ['a task with one failed poll', 'ok', [STARTED, ...about(2, 'tasks/get', BROKEN), ...poll(3, DONE)]],
  [
    'a task that expires once it is done',
    'ok',
    [STARTED, ...poll(2, DONE), ...about(3, 'tasks/get', BROKEN)],
  ],
  [
    'a cancelled task',
    'cancelled',
    [STARTED, ...poll(2, { status: 'cancelled' }), ...about(3, 'tasks/result', BROKEN)],
  ],
  ['a task whose poll is cancelled', 'pending', [STARTED, poll(2, {})[0], cancel('client', 2)]],
  ['a host’s cancellation', 'cancelled', [cancel('client', 1), frame('server', { id: 1, result: {} })]],
  ['a host’s timeout', 'timeout', [cancel('client', 1, 'Request timed out')]],
  [
    'an elicitation that the server withdraws',
    'pending',
    [frame('server', { id: 1, method: 'elicitation/create' }), cancel('server', 1)],
  ],
  ['a request whose id was taken over', 'lost', [CALL, frame('server', { id: 1, result: {} }), CLOSED]],
])('%s is %s', async (_, outcome, entries) => {
  expect(flowAt(await open([CALL, ...entries]), 1)?.outcome).toBe(outcome);
});

test('a flow follows the horizon, unless it is given its own', async () => {
  const recording = await open([CALL, STARTED, ...poll(2, DONE)]);
  const [following, whole] = [flowAt(recording, 1), flowAt(recording, 1, Infinity)];
  recording.horizon = 3;
  expect(following).toMatchObject({ outcome: 'pending', durationMs: undefined, firstResponseMs: 100 });
  expect(whole).toMatchObject({
    outcome: 'ok',
    durationMs: 300,
    response: { path: ['result'], text: '{"content":[]}' },
  });
  expect([...summaries(recording, { kinds: ['request'], newestFirst: true })].map(({ seq }) => seq)).toEqual([
    3, 1,
  ]);
});

test('each request of a batch is a flow of its own', async () => {
  const batch = (from: 'client' | 'server', members: object[]) =>
    frame(from, JSON.stringify(members.map((member) => ({ jsonrpc: '2.0', ...member }))));
  const recording = await open([
    batch('client', [
      { method: 'notifications/initialized' },
      ...[1, 2, 3, 4].map((id) => ({ id, method: 'ping' })),
    ]),
    batch('server', [
      { id: 2, ...BROKEN },
      { id: 1, result: {} },
    ]),
    frame('server', { id: 3, result: { third: true } }),
    CLOSED,
  ]);
  expect([...flows(recording)].map(({ id, outcome, response }) => [id, outcome, response?.text])).toEqual([
    ['1', 'ok', '{}'],
    ['2', 'rpc-error', '{"code":-32603,"message":"broken"}'],
    ['3', 'ok', '{"third":true}'],
    ['4', 'lost', undefined],
  ]);
});
