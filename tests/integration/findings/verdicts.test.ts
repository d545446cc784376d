import { describe, expect, test } from 'vitest';
import {
  client,
  COMPLETE,
  discovery,
  exchange,
  handshake,
  httpHandshake,
  findingsIn,
  modern,
  note,
  post,
  rulesOf,
  type Scripted,
  server,
  task,
  TASKS,
} from '../../support/findings';
import { inputRequest } from './requirement-cases';

const HTTP = { transport: 'http', source: 'client' };
const ping = (id: number) => ({ jsonrpc: '2.0', id, method: 'ping' });
const pong = (id: number) => ({ jsonrpc: '2.0', id, result: {} });
const lines = (...messages: object[]) => messages.map((message) => JSON.stringify(message)).join('\n');
const abandoned = (request: number) => note('abandoned', { request, cause: 'transport' });

describe('a finding names the right cause', () => {
  const cut = server('{"jsonrpc":"2.0","id":1,"res');

  test('a body that a reset cut off is a broken stream, and a whole one that is not JSON is invalid', async () => {
    const reset = { type: 'http-end', by: 'error', code: 'ECONNRESET' } as Scripted;
    const broken = await findingsIn([httpHandshake(), post(ping(1), [cut, reset]), abandoned(-5)], HTTP);
    expect(rulesOf(broken)).toEqual(['stream-broken']);
    const whole = await findingsIn([httpHandshake(), post(ping(1), [cut]), abandoned(-4)], HTTP);
    expect(rulesOf(whole)).toEqual(['invalid-envelope']);
  });

  test('JSON lines in an HTTP body get no advice about stdout', async () => {
    const body = server(lines({ jsonrpc: '2.0', method: 'x' }, pong(1)));
    expect((await findingsIn([httpHandshake(), post(ping(1), [body])], HTTP)).list()).toMatchObject([
      { rule: 'invalid-envelope', fix: expect.stringContaining('text/event-stream') },
    ]);
  });

  test('a server that sends 404 for a lost session is not told to send 404', async () => {
    const sent = { 'Mcp-Session-Id': 's' };
    const lost = post(ping(2), [{ id: 2, error: { code: -32001, message: 'Gone' } }], { sent, status: 404 });
    const findings = await findingsIn([httpHandshake(sent), post(ping(1), [pong(1)], { sent }), lost], HTTP);
    expect(findings.list()).toMatchObject([
      { rule: 'session-lost', fix: expect.not.stringContaining('404') },
    ]);
  });

  test('the server is not blamed for the lines of a frame that was written by hand', async () => {
    const two = await findingsIn([
      handshake(),
      client(lines(ping(1), ping(2))),
      server(pong(1)),
      server(pong(2)),
    ]);
    expect(two.list()).toEqual([]);
    const timeout = note('abandoned', { request: -1, cause: 'timeout' });
    const indented = await findingsIn([handshake(), client(JSON.stringify(ping(1), null, 2)), timeout]);
    expect(indented.list()).toMatchObject([{ rule: 'multiline-json', side: 'client' }]);
  });
});

const call = (result: object) => [
  discovery,
  client(modern(1, 'tools/call', { name: 'a' })),
  server({ id: 1, result }),
];
const FORM = { message: '', requestedSchema: { type: 'object', properties: {} } };

test.each([
  ['missing-result-type', '"pending"', call({ resultType: 'pending', content: [] })],
  ['undeclared-capability', 'a task', call({ ...COMPLETE, resultType: 'task', ...task() })],
  [
    'undeclared-capability',
    'elicitation.url',
    inputRequest(
      'elicitation/create',
      { mode: 'url', message: '', url: 'https://example.com/' },
      { elicitation: {} },
    ),
  ],
  [
    'undeclared-capability',
    'elicitation.form',
    inputRequest('elicitation/create', FORM, { elicitation: { url: {} } }),
  ],
  [
    'undeclared-capability',
    'sampling.tools',
    inputRequest('sampling/createMessage', { messages: [], maxTokens: 1, tools: [] }),
  ],
  ['invalid-envelope', 'must have no id', [handshake(), exchange(1, 'notifications/x', {}, {})]],
  [
    'invalid-message',
    'createdAt',
    [handshake(), exchange(1, 'tasks/get', { taskId: 't' }, { ...task(), createdAt: 1 })],
  ],
  [
    'invalid-message',
    'has 101 items',
    [
      handshake('2024-11-05'),
      exchange(
        1,
        'completion/complete',
        { ref: { type: 'ref/prompt', name: 'a' }, argument: { name: 'a', value: '' } },
        { completion: { values: Array(101).fill('') } },
      ),
    ],
  ],
  [
    'unknown-progress-token',
    'after its task had ended',
    [
      handshake('2025-11-25', TASKS),
      exchange(1, 'tools/call', { name: 'a', task: {}, _meta: { progressToken: 1 } }, { task: task() }),
      exchange(2, 'tasks/get', { taskId: 't' }, task('completed')),
      server({ method: 'notifications/progress', params: { progressToken: 1, progress: 1 } }),
    ],
  ],
])('%s is an error that says %s', async (rule, says, script) => {
  expect((await findingsIn(script)).list().filter(({ severity }) => severity !== 'info')).toMatchObject([
    { rule, severity: 'error', message: expect.stringContaining(says) },
  ]);
});
