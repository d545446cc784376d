import { META } from '../../../src-shared/protocol-versions';
import {
  client,
  COMPLETE,
  DISCOVERED,
  discovery,
  exchange,
  handshake,
  initialize,
  initialized,
  modern,
  note,
  server,
  tool,
} from '../../support/findings';
import type { Cases } from './cases';

const ask = (method: string, result: object, params = {}, meta = {}) => [
  discovery,
  client(modern(1, method, params, meta)),
  server({ id: 1, result }),
];
const lists = (...tools: object[]) => [handshake(), exchange(1, 'tools/list', undefined, { tools })];
const listsModern = (...tools: object[]) => ask('tools/list', { ...COMPLETE, tools });
const withSchema = (more: object) => tool({ inputSchema: { type: 'object', ...more } });
const call = (result: object, version?: string) => [
  handshake(version),
  exchange(2, 'tools/call', { name: 'a' }, result),
];
const log = server({ method: 'notifications/message', params: { level: 'info', data: 1 } });
const logging = (meta: object) => [
  discovery,
  client(modern(1, 'x', {}, meta)),
  log,
  server({ id: 1, result: COMPLETE }),
];
const listen = (notifications: object) => [
  discovery,
  client(modern(5, 'subscriptions/listen', { notifications })),
];
const tagged = (method: string, params = {}) =>
  server({ method, params: { ...params, _meta: { [META.subscriptionId]: 5 } } });
const acknowledged = tagged('notifications/subscriptions/acknowledged', { notifications: {} });
const changed = tagged('notifications/tools/list_changed');
const refusal = (code: number) => server({ id: 1, error: { code, message: 'No' } });
const zone = (type: string) => withSchema({ properties: { zone: { type, 'x-mcp-header': 'Zone' } } });

export const modernCases: Cases = {
  'missing-request-meta': {
    fires: [
      [
        [discovery, exchange(1, 'x', undefined, COMPLETE)],
        `no ${META.protocolVersion} and no ${META.clientCapabilities}`,
      ],
    ],
    silent: [ask('x', COMPLETE)],
  },
  'missing-result-type': {
    fires: [
      [ask('tools/call', { content: [] }, { name: 'a' }), 'no resultType'],
      [ask('x', { resultType: 'input_required' }), 'asks for input'],
    ],
    // A legacy server that responds to anything is not held to the new rules.
    silent: [
      [client(modern('d', 'server/discover')), server({ id: 'd', result: {} }), call({ content: [] })],
    ],
  },
  'missing-cache-fields': {
    fires: [
      [ask('tools/list', { resultType: 'complete', tools: [] }), 'ttlMs or cacheScope'],
      [ask('tools/list', { ...COMPLETE, ttlMs: -1, tools: [] }), 'no valid ttlMs.'],
    ],
    silent: [
      listsModern(),
      lists(),
      ask('resources/read', { resultType: 'input_required', requestState: 'x' }, { uri: 'a:b' }),
    ],
  },
  'removed-feature': {
    fires: [
      [ask('ping', COMPLETE), 'ping'],
      [ask('logging/setLevel', COMPLETE, { level: 'info' }), 'logging/setLevel'],
      [ask('resources/unsubscribe', COMPLETE, { uri: 'a:b' }), 'resources/unsubscribe'],
      [
        [
          ask('x', COMPLETE),
          client(initialize()),
          server({ id: 'init', error: { code: -32601, message: 'No' } }),
        ],
        'initialize',
      ],
      [
        [discovery, server({ id: 1, method: 'roots/list' }), client({ id: 1, result: { roots: [] } })],
        'no requests from the server',
      ],
      [[discovery, client(modern(1, 'x')), refusal(-32002)], '-32002'],
    ],
    silent: [
      [handshake(), client({ id: 1, method: 'ping' }), refusal(-32002)],
      [discovery, handshake()],
      // A slow starter gets both handshakes before it responds to either.
      ...[
        { id: 'init', error: { code: -32022, message: 'No', data: { supported: ['2026-07-28'] } } },
        initialized(),
      ].flatMap((response) =>
        [
          [DISCOVERED, response],
          [response, DISCOVERED],
        ].map((responses) => [
          client(modern('d', 'server/discover')),
          note('fallback'),
          client(initialize()),
          responses.map((each) => server(each)),
          note('ready', { protocolVersion: '2026-07-28' }),
          client(modern(1, 'x')),
          server({ id: 1, result: COMPLETE }),
        ]),
      ),
    ],
  },
  'invalid-header-annotation': {
    fires: [[listsModern(zone('number')), 'not a string, an integer or a boolean']],
    silent: [listsModern(zone('string')), lists(zone('number'))],
  },
  'unrequested-log': {
    fires: [[logging({}), 'no open request', ['deprecated-feature']]],
    silent: [[handshake(), log]],
  },
  'subscription-order': {
    fires: [
      [[listen({ toolsListChanged: true }), changed], 'before its subscription was acknowledged'],
      [[listen({}), acknowledged, changed], 'did not ask'],
      [[discovery, server({ method: 'notifications/tools/list_changed' })], 'no subscription id'],
      [[discovery, changed], 'never opened'],
    ],
    silent: [[listen({ toolsListChanged: true }), acknowledged, changed]],
  },
  'deprecated-feature': {
    fires: [
      [logging({ [META.logLevel]: 'info' }), 'Logging'],
      [
        ask(
          'tools/call',
          { resultType: 'input_required', inputRequests: { a: { method: 'roots/list' } } },
          { name: 'a' },
          { [META.clientCapabilities]: { roots: {} } },
        ),
        'Roots',
      ],
      [[{ type: 'sse', http: 9, kind: 'event', event: 'endpoint', text: '/m' }], 'HTTP+SSE'],
      [
        [
          {
            type: 'http-request',
            method: 'POST',
            url: 'http://127.0.0.1/r',
            headers: [],
            oauth: 'registration',
            body: '{"redirect_uris":[]}',
          } as never,
        ],
        'registration',
      ],
    ],
    silent: [[handshake(), log]],
  },
};
