import {
  client,
  exchange,
  exit,
  handshake,
  initialize,
  initialized,
  modern,
  note,
  server,
} from '../../support/findings';
import type { Cases } from './cases';

const PONG = '{"jsonrpc":"2.0","id":1,"result":{}}';
const ping = [handshake(), client({ id: 1, method: 'ping' })];
const pong = (text = PONG, more?: object) => [ping, server(text, more)];
const withResult = (json: string) => pong(`{"jsonrpc":"2.0","id":1,"result":${json}}`);
const failure = (id: unknown, code: number, more = {}) =>
  server({ id, error: { code, message: 'No', ...more } });
const batch = (version: string) => [
  handshake(version),
  client('[{"jsonrpc":"2.0","id":1,"method":"ping"}]'),
  server(`[${PONG}]`),
];
const log = server({ method: 'notifications/message', params: { level: 'info', data: 1 } });
const UNSUPPORTED = { data: { supported: ['2026-07-28'] } };

const uuid = (n: number) => `00000000-0000-4000-8000-00000000000${n}`;
const gets = (id: number) =>
  client({ id, method: 'tools/call', params: { name: 'a', arguments: { id: uuid(id) } } });
const gives = (id: number, n: number) =>
  server({ id, result: { content: [{ type: 'text', text: uuid(n) }] } });

export const streamCases: Cases = {
  'stdout-not-json': {
    fires: [
      [[server('> orders@1.4.0 start')], '"> orders@1.4.0 start"'],
      [[server('')], 'a blank line'],
      [[server('{"level":"info","msg":"up"}')], 'no JSON-RPC message'],
      [[server('{'), server('  port: 1'), server('}')], '"{"'],
      [[server('{ never closed'), pong()], 'never closed'],
      [[client('hello')], 'the server’s stdin'],
    ],
    silent: [[{ type: 'stderr', text: 'up' }, pong(`${PONG}\r`)]],
  },
  'stdout-text-before-json': {
    fires: [
      [pong(`cache miss${PONG}`), '"cache miss" in front'],
      [pong(`{"jsonrpc":"2.0","method":"x"}${PONG}`), 'two messages'],
    ],
    silent: [pong(`  ${PONG}`)],
  },
  'multiline-json': {
    fires: [
      [
        [
          ping,
          JSON.stringify(JSON.parse(PONG), null, 2)
            .split('\n')
            .map((line) => server(line)),
        ],
        'over 5 lines',
      ],
    ],
    silent: [withResult('{"text":"a\\nb"}')],
  },
  'missing-newline': { fires: [[pong(PONG, { unterminated: true }), 'no newline']], silent: [pong()] },
  'content-length-framing': {
    fires: [
      [[ping, server('Content-Length: 36\r'), server('\r'), server(PONG, { unterminated: true })], 'header'],
    ],
    silent: [withResult('{"text":"Content-Length: 36"}')],
  },
  'invalid-utf8': {
    fires: [
      [
        [
          ping,
          {
            type: 'frame',
            from: 'server',
            base64: Buffer.from(PONG.replace('{}', '{"a":"\xe9"}'), 'latin1').toString('base64'),
          },
        ],
        '0xE9 at offset 39',
      ],
    ],
    silent: [withResult('{"a":"é\ufffd"}')],
  },
  'byte-order-mark': { fires: [[pong(`\ufeff${PONG}`), 'offset 0']], silent: [withResult('{"a":"\ufeff"}')] },
  'frame-too-large': {
    fires: [[withResult(`{"a":"${'x'.repeat(10 * 2 ** 20)}"}`), '10.5 MB']],
    silent: [withResult(`{"a":"${'x'.repeat(10 * 2 ** 20 - 100)}"}`)],
  },
  'nesting-too-deep': {
    fires: [[withResult(`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`), '1,000 levels']],
    silent: [withResult(`{"a":${'['.repeat(990)}${']'.repeat(990)}}`)],
  },

  'invalid-envelope': {
    fires: [
      [pong('{"id":1,"result":{}}'), 'no "jsonrpc"'],
      [pong('{"jsonrpc":2,"id":1,"result":{}}'), 'the string "2.0"'],
      [pong('{"jsonrpc":"2.0","id":1,"result":{},"error":null}'), 'both'],
      [pong('{"jsonrpc":"2.0","id":1}'), 'neither'],
      [withResult('null'), 'has to be an object'],
      [pong('{"jsonrpc":"2.0","id":1,"error":{"code":"1","message":""}}'), 'integer "code"'],
      [[handshake(), client({ id: 1.5, method: 'ping' }), server({ id: 1.5, result: {} })], '1.5 as its id'],
      [[handshake(), server({ method: 'x', params: [] })], 'an array as "params"'],
      [[server('{"jsonrpc":"2.0"}')], 'no request, notification or response'],
    ],
    silent: [[ping, failure(1, -32601)], [failure(null, -32700)], [failure(undefined, -32600)]],
  },
  'batch-not-allowed': { fires: [[batch('2025-06-18'), 'under 2025-06-18']], silent: [batch('2025-03-26')] },
  'unsafe-integer': {
    fires: [
      [
        withResult('{"a":[0,{"id":9007199254740993}]}'),
        '$.result.a[1].id is 9007199254740993, which JavaScript reads as 9007199254740992',
      ],
    ],
    silent: [withResult('{"a":9007199254740991,"b":"x:9007199254740993","c":1234567890123456789.5}')],
  },
  'duplicate-key': {
    fires: [[withResult('{"a":{"b":1,"\\u0062" :2}}'), '$.result.a.b appears twice']],
    silent: [withResult('{"a":{"a":":"},"b":[{"a":1},{"a":"\\"a\\":"}]}')],
  },
  'unknown-response-id': {
    fires: [
      [[ping, server({ id: '1', result: {} })], 'only the type differs'],
      [[ping, server({ id: 4, result: {} }), server(PONG)], 'ping (#4) still waits under id 1'],
    ],
    silent: [[ping, client({ method: 'notifications/cancelled', params: { requestId: 1 } }), server(PONG)]],
  },
  'duplicate-response': {
    fires: [[[pong(), server(PONG)], 'a second time']],
    silent: [[pong(), server({ id: 1, method: 'ping' }), client(PONG)]],
  },
  'crossed-response': {
    fires: [
      [[handshake(), gets(1), gives(1, 1), gets(2), gets(3), gives(2, 3), gives(3, 3)], 'that of the call'],
    ],
    silent: [
      [handshake(), gets(1), gets(2), gives(2, 2), gives(1, 1)],
      // A tool that returns another item, and an item whose call had ended.
      [handshake(), gets(1), gets(2), gives(1, 2), gives(2, 3)],
      [handshake(), gets(1), gives(1, 1), gets(2), gives(2, 1)],
    ],
  },
  'reused-request-id': {
    fires: [
      [[pong(), exchange(1, 'ping', undefined, {})], 'has used it before'],
      [[ping, exchange(1, 'ping', undefined, {})], 'still waiting'],
    ],
    silent: [
      [pong(), note('opening'), pong()],
      [1, 2].map(() => [handshake(), server({ id: 1, method: 'ping' }), client(PONG)]),
      [1, 1].map((id) => [client(modern(id, 'x')), server({ id, result: { resultType: 'complete' } })]),
    ],
  },
  'unanswered-request': {
    fires: [
      [[ping, exit(7)], 'exited with code 7 before it responded to ping'],
      [[ping, note('abandoned', { request: -1, cause: 'timeout', wait: 60_000 })], 'within 60 s'],
      [
        [
          ping,
          client({
            method: 'notifications/cancelled',
            params: { requestId: 1, reason: 'Request timed out' },
          }),
        ],
        'within',
      ],
      [ping, 'before the recording ends'],
    ],
    silent: [
      [ping, note('abandoned', { request: -1, cause: 'cancelled' })],
      [ping, exit(0, { requested: true }), note('closed')],
      [client(modern('d', 'server/discover')), pong()],
    ],
  },
  'response-to-notification': {
    fires: [[[handshake(), failure(null, -32601)], 'notifications/initialized']],
    silent: [[handshake(), failure(null, -32700)]],
  },

  'missing-initialized': {
    fires: [
      [
        [client(initialize()), server(initialized()), exchange(1, 'tools/list', undefined, { tools: [] })],
        'tools/list',
      ],
    ],
    silent: [[client(initialize()), server(initialized()), exchange(1, 'ping', undefined, {})]],
  },
  'request-before-initialize': {
    fires: [
      [exchange(1, 'tools/list', undefined, { tools: [] }), 'neither a handshake'],
      [
        [client(initialize()), exchange(1, 'x', undefined, {}), server(initialized())],
        'before initialize had its response',
      ],
      [
        [client(initialize()), server({ id: 1, method: 'x' }), client(PONG), server(initialized())],
        'The server sent x',
      ],
    ],
    silent: [[exchange(1, 'ping', undefined, {}), handshake()]],
  },
  'version-mismatch': {
    fires: [
      [[client(initialize()), server(initialized('1.0'))], '"1.0"'],
      [[client(initialize()), failure('init', -32022, UNSUPPORTED)], 'speaks only 2026-07-28'],
      [[client(modern('d', 'server/discover')), failure('d', -32601)], 'expects initialize first'],
    ],
    silent: [
      [client(initialize()), server(initialized('2024-11-05'))],
      [client(modern('d', 'server/discover')), failure('d', -32601), handshake()],
    ],
  },
  'undeclared-capability': {
    fires: [
      [[handshake('2025-11-25', {}), log], '"logging"'],
      [
        [handshake('2025-11-25', {}), exchange(1, 'tools/list', undefined, { tools: [] })],
        'serves tools/list',
      ],
      [
        [handshake(), server({ id: 1, method: 'roots/list' }), client({ id: 1, result: { roots: [] } })],
        '"roots"',
      ],
    ],
    silent: [
      [handshake(), log],
      [
        handshake('2024-11-05'),
        exchange(
          1,
          'completion/complete',
          { ref: { type: 'ref/prompt', name: 'a' }, argument: { name: 'a', value: '' } },
          { completion: { values: [] } },
        ),
      ],
    ],
  },
};
