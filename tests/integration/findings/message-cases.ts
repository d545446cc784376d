import { META } from '../../../src-shared/protocol-versions';
import {
  client,
  COMPLETE,
  discovery,
  exchange,
  handshake,
  modern,
  server,
  task,
  tool,
  WITH_TASKS,
} from '../../support/findings';
import type { Cases } from './cases';

const TEXT = [{ type: 'text', text: 'a' }];
const ask = (method: string, result: object, params = {}, meta = {}) => [
  discovery,
  client(modern(1, method, params, meta)),
  server({ id: 1, result }),
];
export const lists = (...tools: object[]) => [handshake(), exchange(1, 'tools/list', undefined, { tools })];
export const listsModern = (...tools: object[]) => ask('tools/list', { ...COMPLETE, tools });
export const withSchema = (more: object) => tool({ inputSchema: { type: 'object', ...more } });
export const call = (result: object, version?: string) => [
  handshake(version),
  exchange(2, 'tools/call', { name: 'a' }, result),
];
export const output = (result: object) => [
  lists(totalling),
  exchange(2, 'tools/call', { name: 'a' }, { content: TEXT, ...result }),
];
const totalling = tool({ outputSchema: { type: 'object', required: ['total'] } });
export const oldTask = (result: object, taskId = 't') => [
  handshake('2025-11-25', { tools: {}, tasks: { requests: { tools: { call: {} } } } }),
  exchange(1, 'tools/list', undefined, { tools: [{ ...totalling, execution: { taskSupport: 'optional' } }] }),
  exchange(2, 'tools/call', { name: 'a', task: {} }, { task: task() }),
  exchange(3, 'tasks/result', { taskId }, { ...result, _meta: { [META.relatedTask]: { taskId } } }),
];
export const modernTask = (result: object) => [
  listsModern(totalling),
  client(modern(2, 'tools/call', { name: 'a' }, WITH_TASKS)),
  server({ id: 2, result: { resultType: 'task', taskId: 't', status: 'working' } }),
  client(modern(3, 'tasks/get', { taskId: 't' })),
  server({ id: 3, result: { resultType: 'complete', taskId: 't', status: 'completed', result } }),
];
export const notifiedTask = (result: object, status = 'completed') => [
  modernTask(result).slice(0, 3),
  client(modern(3, 'subscriptions/listen', { notifications: { taskIds: ['t'] } })),
  ...[
    { method: 'notifications/subscriptions/acknowledged', params: { notifications: { taskIds: ['t'] } } },
    { method: 'notifications/tasks', params: { taskId: 't', status, result } },
  ].map(({ method, params }) =>
    server({ method, params: { ...params, _meta: { 'io.modelcontextprotocol/subscriptionId': 3 } } }),
  ),
  client({ method: 'notifications/cancelled', params: { requestId: 3 } }),
];
/** Written as text, since the numbers are more than JavaScript can hold. */
const outputOf = (schema: string, value: string) => [
  handshake(),
  client({ id: 1, method: 'tools/list' }),
  server(
    `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"a","description":"A.","inputSchema":{"type":"object"},"outputSchema":{"type":"object","properties":{"n":${schema}}}}]}}`,
  ),
  client({ id: 2, method: 'tools/call', params: { name: 'a' } }),
  server(
    `{"jsonrpc":"2.0","id":2,"result":{"content":[{"type":"text","text":"a"}],"structuredContent":{"n":${value}}}}`,
  ),
];
export const TOTAL = { content: TEXT, structuredContent: { total: 1 } };
const templates = (uriTemplate: string) => [
  handshake(),
  exchange(1, 'resources/templates/list', undefined, { resourceTemplates: [{ name: 'a', uriTemplate }] }),
];
const page = (id: number, cursor: string | undefined, name: string, nextCursor?: string) =>
  exchange(id, 'tools/list', { cursor }, { tools: [tool({ name })], nextCursor });
const slow = [
  handshake(),
  client({ id: 1, method: 'tools/call', params: { name: 'a', _meta: { progressToken: 7 } } }),
];
const progress = (value: number, progressToken: unknown = 7) =>
  server({ method: 'notifications/progress', params: { progressToken, progress: value } });
const done = server({ id: 1, result: { content: [] } });

export const messageCases: Cases = {
  'invalid-message': {
    fires: [
      [call({}), '$.result.content is missing'],
      [notifiedTask({ ...TOTAL, content: 'a' }), 'In notifications/tasks, $.params.result.content'],
      [oldTask({ ...TOTAL, content: 'a' }), 'In tasks/result, $.result.content'],
      [modernTask({ ...TOTAL, content: 'a' }), 'In tasks/get, $.result.result.content'],
      [
        call({ content: [{ type: 'text', text: 3 }] }),
        '$.result.content[0].text is 3, but has to be a string',
      ],
      [call({ content: [{ type: 'json' }] }), '"text", "image"'],
      [call({ content: TEXT, structuredContent: [] }), 'structuredContent is an array'],
      [
        call({ content: [{ type: 'audio', data: '', mimeType: 'a/b' }] }, '2024-11-05'),
        'only with 2025-03-26',
      ],
      [
        [handshake(), exchange(1, 'tools/list', undefined, { tools: [], nextCursor: null })],
        'nextCursor is null',
      ],
      [
        [handshake(), exchange(1, 'prompts/get', { name: 'a', arguments: { n: 1 } }, { messages: [] })],
        '$.params.arguments.n',
      ],
    ],
    silent: [
      call({ content: [], extra: null }),
      call({ task: task() }),
      ask('tools/call', { ...COMPLETE, content: TEXT, structuredContent: [] }, { name: 'a' }),
    ],
  },
  'invalid-tool-schema': {
    fires: [
      [
        lists(tool({ name: 'b' }), tool({ inputSchema: {} })),
        '$.result.tools[1].inputSchema.type is missing',
      ],
      [lists(tool({ inputSchema: undefined })), 'inputSchema is missing'],
      [lists(withSchema({ properties: { a: { type: 'str' } } })), '"str"'],
      [lists(withSchema({ properties: { a: { required: true } } })), 'a.required is true'],
      [lists(withSchema({ properties: { a: 'string' } })), 'has to be a schema'],
      [lists(withSchema({ properties: { a: { $ref: '#/$defs/A' } } })), 'points to #/$defs/A'],
      [lists(withSchema({ properties: { a: { items: [{}] } } })), 'prefixItems'],
      [lists(tool({ outputSchema: { type: 'array' } })), 'outputSchema.type'],
      [
        lists(withSchema({ properties: { a: true } })),
        'a is true, but before 2026-07-28 has to be an object',
      ],
      [lists(tool({ outputSchema: { type: 'object', properties: { a: false } } })), 'a is false'],
      [lists(withSchema({ $schema: 'https://example.com/draft-07' })), 'a known dialect'],
      [lists(withSchema({ anyOf: [] })), 'anyOf is empty'],
      [lists(withSchema({ required: ['a', 'a'] })), 'the same item twice'],
      [lists(withSchema({ properties: { a: { multipleOf: 0 } } })), 'above 0'],
      [lists(withSchema({ properties: { a: { $ref: '#gone' } } })), 'points to #gone'],
    ],
    silent: [
      lists(
        withSchema({
          properties: {
            type: { type: ['string', 'null'], default: { type: 1 } },
            a: { $ref: '#/$defs/a~1b' },
          },
          $defs: { 'a/b': true },
        }),
      ),
      lists(
        withSchema({
          $schema: 'http://json-schema.org/draft-07/schema#',
          properties: { a: { items: [{}] } },
        }),
      ),
      listsModern(tool({ outputSchema: { type: 'array' } })),
      listsModern(withSchema({ properties: { a: true } })),
      lists(
        withSchema({
          properties: { a: { properties: { b: true } }, c: { $ref: '#d' }, d: { $anchor: 'd' } },
        }),
      ),
    ],
  },
  'external-ref': {
    fires: [
      [
        lists(withSchema({ properties: { a: { $ref: 'https://example.com/a.json' } } })),
        'https://example.com/a.json',
      ],
    ],
    silent: [
      lists(
        withSchema({
          properties: { a: { $ref: 'urn:a' }, b: { $ref: '#' } },
          $defs: { a: { $id: 'urn:a' } },
        }),
      ),
    ],
  },
  'duplicate-name': {
    fires: [[[handshake(), page(1, undefined, 'a', '2'), page(2, '2', 'a')], '"a" more than once']],
    silent: [
      [
        handshake(),
        page(1, undefined, 'a', '2'),
        page(2, '2', 'b'),
        page(3, '2', 'b'),
        page(4, undefined, 'a'),
      ],
    ],
  },
  'invalid-tool-name': {
    fires: [
      [lists(tool({ name: 'a b' })), 'a space'],
      [lists(tool({ name: 'a'.repeat(129) })), '129 characters'],
    ],
    silent: [lists(tool({ name: 'admin.get_user-2' }))],
  },
  'missing-description': { fires: [[lists(tool({ description: ' ' })), '"a"']], silent: [lists(tool())] },
  'invalid-uri-template': {
    fires: [
      [templates('file:///{path'), 'a { without its }'],
      [templates('a://{{id}}'), 'a { without its }'],
      [templates('a://{}'), '"{}", which is not an expression'],
      [templates('a://{id:int}'), '"{id:int}"'],
      [templates('a://{user-id}'), '"-" where RFC 6570 forbids it'],
      [templates('a://b c/{id}'), '" " where'],
    ],
    silent: ['file:///{+path}', 'a://é/%20{id:3}{/rest*}{?x,y.z}{#f}', 'a://plain'].map(templates),
  },
  'cursor-loop': {
    fires: [[[handshake(), page(1, undefined, 'a', 'x'), page(2, 'x', 'b', 'x')], '"x" again']],
    silent: [[handshake(), page(1, undefined, 'a', 'x'), page(2, 'x', 'b'), page(3, undefined, 'a', 'x')]],
  },
  'output-schema-mismatch': {
    fires: [
      [output({ structuredContent: { why: 'x' } }), '$.total'],
      [output({}), 'no structuredContent'],
      [notifiedTask({ ...TOTAL, structuredContent: {} }), '"a" breaks its schema: $.total'],
      [outputOf('{"const":0.10000000000000000001}', '0.1'), 'must be 0.10000000000000000001'],
      [
        outputOf('{"type":"number","nullable":true}', 'null'),
        'must be a number, not null',
        ['nullable-keyword'],
      ],
      [outputOf('{"format":"date"}', '"today"'), 'does not have the format that its schema names: $.n'],
      [oldTask({ content: TEXT, structuredContent: {} }), '"a" breaks its schema: $.total'],
      [modernTask({ content: TEXT, structuredContent: {} }), '"a" breaks its schema: $.total'],
      [modernTask({ content: [] }), 'no structuredContent'],
    ],
    silent: [
      output({ structuredContent: { total: 1 } }),
      oldTask(TOTAL),
      oldTask({ content: [], isError: true }),
      oldTask({}, 'of no known call'),
      modernTask(TOTAL),
      notifiedTask(TOTAL),
      notifiedTask({}, 'working'),
      outputOf('{"multipleOf":0.01}', '1234567.89'),
      outputOf('{"exclusiveMaximum":0.10000000000000000001}', '0.1'),
      output({ isError: true, structuredContent: { why: 'x' } }),
    ],
  },
  'progress-not-increasing': {
    fires: [[[slow, progress(2), progress(2), done], 'from 2 to 2']],
    silent: [[slow, progress(0), progress(0.5), done]],
  },
  'unknown-progress-token': {
    fires: [
      [[slow, progress(1, '7'), done], '"7"'],
      [[slow, done, progress(1)], 'after its response'],
    ],
    silent: [
      [slow, client({ method: 'notifications/cancelled', params: { requestId: 1 } }), progress(1)],
      [slow, server({ id: 1, result: { task: task() } }), progress(1)],
    ],
  },
};
