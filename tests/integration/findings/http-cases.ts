import {
  COMPLETE,
  DISCOVERED,
  httpHandshake,
  initialize,
  modern,
  note,
  post,
  type Script,
  type Scripted,
  server,
  tool,
} from '../../support/findings';
import type { Cases } from './cases';

const PING = { id: 1, method: 'ping' };
const PONG = { id: 1, result: {} };
const SESSION = { 'Mcp-Session-Id': 's' };
const STREAM = { got: { 'Content-Type': 'text/event-stream' } };
const refusal = (message: string) => ({ id: null, error: { code: -32000, message } });
const ping = (options?: object, responses: object[] = [PONG]) => [
  httpHandshake(),
  post(PING, responses, options),
];
const mirrors = (method: string, more = {}) => ({
  sent: { 'MCP-Protocol-Version': '2026-07-28', 'Mcp-Method': method, ...more },
});
const zoned = tool({
  inputSchema: { type: 'object', properties: { zone: { type: 'string', 'x-mcp-header': 'Zone' } } },
});
const callZone = (headers: object) => [
  post(modern('d', 'server/discover'), [DISCOVERED], mirrors('server/discover')),
  post(modern(1, 'tools/list'), [{ id: 1, result: { ...COMPLETE, tools: [zoned] } }], mirrors('tools/list')),
  post(
    modern(2, 'tools/call', { name: 'a', arguments: { zone: 'Malmö' } }),
    [{ id: 2, result: { ...COMPLETE, content: [] } }],
    mirrors('tools/call', headers),
  ),
];
const event = (wait: number) =>
  server({ method: 'notifications/message', params: { level: 'info', data: 1 } }, { wait });
const end = (by: string) => ({ type: 'http-end', by }) as Scripted;
const sse = (more: object) => ({ type: 'sse', kind: 'event', text: '', ...more }) as Scripted;
const refused = (status: number, headers: Record<string, string>, response = refusal('No')) =>
  post(initialize(), [response], { status, got: headers });

const used = [httpHandshake(SESSION), post({ ...PING, id: 2 }, [{ ...PONG, id: 2 }], { sent: SESSION })];
const gone = (id: number) => post({ ...PING, id }, [refusal('Gone')], { sent: SESSION, status: 404 });
const bare = (method: string, status: number, headers: object): Script => [
  { type: 'http-request', method, url: 'http://127.0.0.1/mcp', headers: Object.entries(headers) },
  { type: 'http-response', http: -1, status, headers: Object.entries(STREAM.got) },
];
const deletion = (status: number) => bare('DELETE', status, SESSION);
const get = (status: number, headers = {}) =>
  bare('GET', status, { Accept: 'text/event-stream', ...headers });
const pongOnGet = (headers = {}) => [
  ping(STREAM, [sse({ id: '1' })]),
  get(200, headers),
  server(PONG, { http: -2 }),
];
const withEventIds = (...ids: string[]) => [
  httpHandshake(),
  ids.map((id, at) => post({ ...PING, id: at }, [server({ ...PONG, id: at }, { sse: { id } })], STREAM)),
];

export const httpCases: Cases = {
  'get-stream-refused': {
    fires: [[[httpHandshake(), get(404)], 'got HTTP 404']],
    silent: [
      [httpHandshake(), get(405)],
      [httpHandshake(), get(200)],
      [httpHandshake(SESSION), get(404, SESSION)],
    ],
  },
  'response-on-get-stream': {
    fires: [[pongOnGet(), 'ping came on the GET stream']],
    silent: [pongOnGet({ 'Last-Event-ID': '1' })],
  },
  'missing-accept': {
    fires: [[ping({ sent: { Accept: 'application/json' } }), 'lacks text/event-stream']],
    silent: [ping()],
  },
  'invalid-session-id': {
    fires: [[httpHandshake({ 'Mcp-Session-Id': 'a b' }), 'the character " "']],
    silent: [httpHandshake({ 'Mcp-Session-Id': '!a~' })],
  },
  'duplicate-event-id': {
    fires: [[withEventIds('1', '1'), 'on two streams']],
    silent: [withEventIds('1', '2')],
  },
  'header-mismatch': {
    fires: [
      [callZone({ 'Mcp-Name': 'a' }), 'without the header Mcp-Param-Zone: =?base64?TWFsbcO2?='],
      [callZone({ 'Mcp-Name': 'b', 'Mcp-Param-Zone': '=?base64?TWFsbcO2?=' }), 'Mcp-Name says "b"'],
      [ping({ sent: { 'MCP-Protocol-Version': '2025-06-18' } }), 'settled on 2025-11-25'],
    ],
    silent: [callZone({ 'mcp-name': '=?base64?YQ==?=', 'Mcp-Param-Zone': '=?base64?TWFsbcO2?=' })],
  },
  'wrong-content-type': {
    fires: [[ping({ got: { 'Content-Type': 'text/plain' } }), '"text/plain"']],
    silent: [ping({ got: { 'Content-Type': 'Application/JSON; charset=utf-8' } }), ping(STREAM)],
  },
  'notification-status': {
    fires: [
      [[httpHandshake(), post({ method: 'x' }, [], { status: 204 })], 'HTTP 204'],
      [[httpHandshake(), post({ method: 'x' }, [], { got: { 'Content-Length': '2' } })], 'with a body'],
    ],
    silent: [httpHandshake()],
  },
  'session-lost': {
    fires: [
      [
        [
          httpHandshake(SESSION),
          post({ ...PING, id: 2 }, [{ ...PONG, id: 2 }], { sent: SESSION }),
          post(PING, [refusal('Gone')], { sent: SESSION, status: 404 }),
        ],
        'no longer knows',
      ],
      [
        [
          httpHandshake(SESSION),
          post(PING, [refusal('No valid session ID')], { sent: SESSION, status: 400 }),
        ],
        'keeps no state',
      ],
      ...[200, 401, 410, 500].map((status): [Script, string] => [
        [
          used,
          post(PING, [{ ...refusal('Session not found'), id: 1 }], {
            sent: SESSION,
            status,
            got: { 'WWW-Authenticate': 'Bearer' },
          }),
        ],
        `HTTP ${status}, where the specification asks for 404`,
      ]),
      [[used, post(PING, [], { sent: SESSION, status: 404 }), note('closed')], 'no longer knows'],
      [[used, deletion(405), gone(1)], 'no longer knows'],
      [[used, gone(1), gone(3)], 'goes on using a session'],
      [ping({ sent: SESSION }), 'stateless and never gave one'],
    ],
    silent: [
      [httpHandshake(SESSION), post(PING, [refusal('Bad cursor')], { sent: SESSION, status: 400 })],
      [used, deletion(200), gone(1)],
      [used, post(PING, [{ id: 1, error: { code: -32601, message: 'No' } }], { sent: SESSION, status: 404 })],
    ],
  },
  'missing-session-id': {
    fires: [
      [
        [httpHandshake(SESSION), post(PING, [refusal('Missing session ID')], { status: 400 })],
        'ping went out without',
      ],
    ],
    silent: [
      [
        post(modern('d', 'server/discover'), [refusal('Missing session ID')], {
          ...mirrors('server/discover'),
          status: 400,
        }),
        httpHandshake(SESSION),
      ],
    ],
  },
  redirected: {
    fires: [[refused(307, { Location: '/mcp/' }), 'redirects to /mcp/', ['unanswered-request']]],
    silent: [ping()],
  },
  'bare-401': {
    fires: [[refused(401, {}), 'no WWW-Authenticate']],
    silent: [refused(401, { 'WWW-Authenticate': 'Bearer' })],
  },
  'buffered-stream': {
    fires: [[ping(STREAM, [event(3000), event(1), PONG]), 'silent for 3 s, and then its 3 messages']],
    silent: [
      ping(STREAM, [event(1000), event(1000), PONG]),
      ping(STREAM, [event(3000), PONG]),
      ping(STREAM, [event(1), event(1), PONG]),
      ping(STREAM, [sse({ kind: 'comment' }), event(3000), event(1), PONG]),
    ],
  },
  'stream-broken': {
    fires: [[[ping(STREAM, [end('server')]), note('closed')], 'The stream of ping was closed']],
    silent: [
      ping(STREAM, [PONG, end('server')]),
      ping(STREAM, [end('client')]),
      [ping(STREAM, [sse({ id: '1' }), end('server')]), server(PONG)],
    ],
  },
  'malformed-event': {
    fires: [
      [ping(STREAM, [server(PONG, { sse: {}, unterminated: true })]), 'blank line'],
      [ping(STREAM, [sse({ kind: 'stray', text: 'hello' }), PONG]), '"hello"'],
    ],
    silent: [ping(STREAM, [sse({ kind: 'comment', text: 'hi' }), server(PONG, { sse: {} })])],
  },
};
