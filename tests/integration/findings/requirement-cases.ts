import { META } from '../../../src-shared/protocol-versions';
import {
  client,
  COMPLETE,
  DISCOVERED,
  discovery,
  exchange,
  handshake,
  modern,
  post,
  server,
  task,
  TASKS,
  tool,
} from '../../support/findings';
import type { Cases } from './cases';

const ask = (method: string, result: object, params = {}, meta = {}, id = 1) => [
  client(modern(id, method, params, meta)),
  server({ id, result: { ...COMPLETE, ...result } }),
];
const called = (result: object) => [discovery, ask('tools/call', { content: [], ...result }, { name: 'a' })];
const resource = (more: object) => [
  discovery,
  ask('resources/list', { resources: [{ name: 'a', uri: 'a:b', ...more }] }),
];
const error = (code: number, data?: object, id = 1) => ({ id, error: { code, message: 'No', data } });
export const inputRequest = (
  method: string,
  params: object,
  capabilities: object = { sampling: {}, elicitation: { form: {}, url: {} } },
) => [
  discovery,
  ask(
    'tools/call',
    { resultType: 'input_required', inputRequests: { a: { method, params } } },
    { name: 'a' },
    { [META.clientCapabilities]: capabilities },
  ),
];
const form = (name: string) =>
  inputRequest('elicitation/create', {
    message: '',
    requestedSchema: { type: 'object', properties: { [name]: { type: 'string' } } },
  });
const sampling = (...messages: object[]) => [
  client({
    id: 0,
    method: 'initialize',
    params: {
      protocolVersion: '2025-11-25',
      capabilities: { sampling: {} },
      clientInfo: { name: 'a', version: '1' },
    },
  }),
  server({
    id: 0,
    result: { protocolVersion: '2025-11-25', capabilities: {}, serverInfo: { name: 'a', version: '1' } },
  }),
  client({ method: 'notifications/initialized' }),
  server({ id: 1, method: 'sampling/createMessage', params: { maxTokens: 1, messages } }),
  client(error(-1)),
];
const USE = { role: 'assistant', content: { type: 'tool_use', id: 'u', name: 'a', input: {} } };
const RESULT = { type: 'tool_result', toolUseId: 'u', content: [] };
const user = (...content: object[]) => ({ role: 'user', content });
const retry = (params: object) => [
  discovery,
  ask('tools/call', { resultType: 'input_required', requestState: 's' }, { name: 'a' }),
  ask('tools/call', { content: [] }, { name: 'a', ...params }, {}, 2),
];
const pages = (cacheScope: string) => [
  discovery,
  ask('tools/list', { tools: [], nextCursor: '2' }),
  ask('tools/list', { tools: [], cacheScope }, { cursor: '2' }, {}, 2),
];
const failing = (method: string, code: number, params?: object) => [
  handshake(),
  client({ id: 1, method, params }),
  server(error(code)),
];
const started = (status?: string) => [
  handshake('2025-11-25', TASKS),
  exchange(1, 'tools/call', { name: 'a', task: {} }, { task: task(status) }),
];
const polled = (id: number, status: string, method = 'tasks/get') =>
  exchange(id, method, { taskId: 't' }, task(status));
const supporting = (taskSupport: string, params: object, result: object) => [
  handshake('2025-11-25', TASKS),
  exchange(1, 'tools/list', undefined, { tools: [tool({ execution: { taskSupport } })] }),
  exchange(2, 'tools/call', { name: 'a', ...params }, result),
];
const cancel = (requestId: unknown) => ({ method: 'notifications/cancelled', params: { requestId } });
const withToken = (id: number) => client({ id, method: 'ping', params: { _meta: { progressToken: 1 } } });
const pong = (id: number) => server({ id, result: {} });

export const requirementCases: Cases = {
  'list-failed': {
    fires: [
      [failing('tools/list', -32603), 'declares "tools", but tools/list failed: No (-32603)'],
      [failing('resources/templates/list', -32601), 'resources/templates/list failed'],
      [
        [
          handshake(),
          exchange(0, 'tools/list', {}, { tools: [], nextCursor: '2' }),
          client({ id: 1, method: 'tools/list', params: { cursor: '2' } }),
          server(error(-32602)),
        ],
        'failed',
      ],
    ],
    silent: [failing('tools/list', -32602, { cursor: 'made up' })],
  },
  'invalid-uri': {
    fires: [
      [resource({ uri: 'not a uri' }), 'begins with a scheme'],
      [resource({ uri: 'file:///a b' }), 'percent-encode'],
      [resource({ icons: [{ src: 'javascript:1' }] }), 'icons[0].src'],
      [inputRequest('elicitation/create', { mode: 'url', message: '', url: 'not a url' }), 'has to be a URL'],
    ],
    silent: [resource({ uri: 'file:///a%20b?c=[d]#e', icons: [{ src: 'https://example.com/a.png' }] })],
  },
  'invalid-mime-type': {
    fires: [[resource({ mimeType: 'png' }), 'is "png"']],
    silent: [resource({ mimeType: 'text/html;profile=mcp-app' }), resource({ mimeType: 'image/svg+xml' })],
  },
  'invalid-meta': {
    fires: [
      [called({ _meta: { '9 bad/ key!': 1 } }), 'malformed key'],
      [called({ _meta: { traceparent: 'junk' } }), 'W3C traceparent'],
      [called({ _meta: { baggage: 'junk' } }), 'W3C baggage'],
      [
        ask('server/discover', { ...DISCOVERED.result, capabilities: { extensions: { noprefix: {} } } }),
        '"noprefix"',
      ],
    ],
    silent: [
      called({
        _meta: {
          'com.example/a_b.c': 1,
          'ui/': 1,
          plain: 1,
          tracestate: 'a=1, b@c=2',
          traceparent: `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`,
        },
      }),
      [handshake('2025-03-26'), exchange(1, 'tools/list', undefined, { tools: [], _meta: { _any: 1 } })],
    ],
  },
  'mixed-cache-scope': {
    fires: [[pages('public'), 'the one before it is "private"']],
    silent: [pages('private')],
  },
  'unmatched-tool-use': {
    fires: [
      [sampling(USE, user(RESULT, { type: 'text', text: '' })), 'messages[1] mixes'],
      [sampling(user(RESULT)), 'did not use'],
      [sampling(USE), 'the result of the tool use "u"'],
    ],
    silent: [sampling(USE, user(RESULT))],
  },
  'sensitive-elicitation': {
    fires: [[form('github_api_key'), '"github_api_key"']],
    silent: [form('password_hint')],
  },
  'invalid-retry': {
    fires: [
      [retry({ requestState: 'S' }), 'did not give'],
      [retry({ inputResponses: {} }), 'lacks the requestState'],
    ],
    silent: [retry({ requestState: 's' }), retry({})],
  },
  'invalid-task-state': {
    fires: [
      [started('completed'), 'began as "completed"'],
      [[started(), polled(2, 'failed'), polled(3, 'working')], 'from "failed" to "working"'],
      [[started(), polled(2, 'working', 'tasks/cancel')], 'has to make it "cancelled"'],
      [[started(), polled(2, 'completed'), polled(3, 'cancelled', 'tasks/cancel')], 'the error -32602'],
      [[started(), exchange(2, 'tasks/result', { taskId: 't' }, { content: [] })], 'does not name its task'],
      [[started(), exchange(2, 'tools/call', { name: 'a', task: {} }, { task: task() })], 'given before'],
    ],
    silent: [
      [
        started(),
        polled(2, 'input_required'),
        polled(3, 'cancelled', 'tasks/cancel'),
        polled(4, 'cancelled'),
      ],
    ],
  },
  'task-support-ignored': {
    fires: [
      [supporting('forbidden', { task: {} }, { task: task() }), 'was called as a task'],
      [supporting('required', {}, { content: [] }), 'did not get the error -32601'],
    ],
    silent: [
      supporting('optional', {}, { content: [] }),
      supporting('required', { task: {} }, { task: task() }),
    ],
  },
  'invalid-cancellation': {
    fires: [
      [[called({}), server(cancel(1))], 'tools/call, which is no subscription'],
      [[handshake(), client(cancel('init'))], 'for initialize'],
      [[handshake(), client(cancel(9))], 'no request of the client has'],
      [[started(), client(cancel(1))], 'had become a task'],
    ],
    silent: [
      [called({}), client(cancel(1))],
      [discovery, client(modern(1, 'subscriptions/listen', { notifications: {} })), server(cancel(1))],
    ],
  },
  'duplicate-progress-token': {
    fires: [[[handshake(), withToken(1), withToken(2), pong(1), pong(2)], 'still using']],
    silent: [[handshake(), withToken(1), pong(1), withToken(2), pong(2)]],
  },
};

const mirrors = (method: string) => ({ 'MCP-Protocol-Version': '2026-07-28', 'Mcp-Method': method });
const refused = (status: number, code: number, data?: object) => [
  post(modern('d', 'server/discover'), [DISCOVERED], { sent: mirrors('server/discover') }),
  post(modern(1, 'x'), [error(code, data)], { sent: mirrors('x'), status }),
];

/** Over HTTP. */
export const errorCases: Cases = {
  'invalid-error': {
    fires: [
      [refused(200, -32050), 'which the specification reserves'],
      [refused(400, -32021), 'lacks data.requiredCapabilities'],
      [refused(400, -32022), 'lacks data.supported'],
      [refused(200, -32601), 'has to come with HTTP 404'],
      [failing('tools/call', -32042, { name: 'a' }), 'lacks data.elicitations'],
    ],
    silent: [
      refused(400, -32021, { requiredCapabilities: {} }),
      refused(200, -32019),
      failing('tools/call', -32050, { name: 'a' }),
    ],
  },
};
