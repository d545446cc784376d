import { PROBE } from '../../../src-main/analysis/rules/checks/probes';
import {
  client,
  COMPLETE,
  DISCOVERED,
  exchange,
  exit,
  handshake,
  httpHandshake,
  initialize,
  initialized,
  modern,
  note,
  post,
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
const ping = (options?: object, replies: object[] = [PONG]) => [
  httpHandshake(),
  post(PING, replies, options),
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
const refused = (status: number, headers: Record<string, string>, reply = refusal('No')) =>
  post(initialize(), [reply], { status, got: headers });

export const httpCases: Cases = {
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
    fires: [[[httpHandshake(), post({ method: 'x' }, [], { status: 204 })], 'HTTP 204']],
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
      [ping({ sent: SESSION }), 'stateless and never gave one'],
    ],
    silent: [[httpHandshake(SESSION), post(PING, [refusal('Bad cursor')], { sent: SESSION, status: 400 })]],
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
  'origin-not-checked': {
    fires: [[ping({ sent: { Origin: PROBE.origin } }), 'foreign Origin']],
    silent: [
      ping({ sent: { Origin: PROBE.origin }, status: 403 }, [refusal('No')]),
      ping({ sent: { Origin: 'http://localhost' } }),
    ],
  },
};

const probe = (name: string) => note('probe', { probe: name });
const unknown = [handshake(), probe('unknown-method'), client({ id: 1, method: PROBE.method })];
const order = (...passes: string[]) => [
  handshake(),
  passes.map((names, id) =>
    exchange(id, 'tools/list', undefined, { tools: [...names].map((name) => tool({ name })) }),
  ),
];
const died = [client(modern('d', 'server/discover')), exit(1), note('fallback', { reset: true })];

export const probeCases: Cases = {
  'unknown-method-accepted': {
    fires: [
      [[unknown, server(PONG)], 'with a result'],
      [[unknown, note('abandoned', { request: -1, cause: 'timeout' })], 'did not answer'],
      [[unknown, exit(1)], 'exited on'],
    ],
    silent: [[unknown, server({ id: 1, error: { code: -32601, message: 'No' } })]],
  },
  'unknown-version-accepted': {
    fires: [
      [
        [probe('unknown-version'), client(initialize(PROBE.version)), server(initialized(PROBE.version))],
        'agreed',
      ],
      [
        [
          probe('unknown-version'),
          client(modern(1, 'tools/list', {}, { 'io.modelcontextprotocol/protocolVersion': PROBE.version })),
          server(PONG),
        ],
        'served',
      ],
    ],
    silent: [[probe('unknown-version'), client(initialize(PROBE.version)), server(initialized())]],
  },
  'unstable-list-order': {
    fires: [[order('ab', 'ba'), 'another order']],
    silent: [order('ab', 'ab', 'bac')],
  },
  'ignores-stdin-close': {
    fires: [[[probe('stdin-close'), exit(0, { requested: true, wait: 3005 })], 'still running 3 s']],
    silent: [[probe('stdin-close'), exit(0, { requested: true, wait: 900 })]],
  },
  'discover-breaks-server': {
    fires: [[[died, handshake()], 'exited after server/discover']],
    silent: [died],
  },
};
