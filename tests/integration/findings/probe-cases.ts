import { PROBE } from '../../../src-main/analysis/rules/checks/probe-requests';
import { META } from '../../../src-shared/protocol-versions';
import {
  client,
  COMPLETE,
  discovery,
  exchange,
  exit,
  handshake,
  httpHandshake,
  initialize,
  initialized,
  modern,
  note,
  post,
  server,
  tool,
} from '../../support/findings';
import type { Cases } from './cases';

const PING = { id: 1, method: 'ping' };
const PONG = { id: 1, result: {} };
const error = (code: number, data?: object) => ({ id: 1, error: { code, message: 'No', data } });
const probe = (name: string) => note('probe', { probe: name });
const unknown = [handshake(), probe('unknown-method'), client({ id: 1, method: PROBE.method })];
const order = (...passes: string[]) => [
  handshake(),
  passes.map((names, id) =>
    exchange(id, 'tools/list', undefined, { tools: [...names].map((name) => tool({ name })) }),
  ),
];
const died = [client(modern('d', 'server/discover')), exit(1), note('fallback', { reset: true })];
const reading = (response: object) => [
  discovery,
  probe('unknown-resource'),
  client(modern(1, 'resources/read', { uri: PROBE.resource })),
  server(response),
];
const pinging = (name: string, response: object) => [
  handshake(),
  probe(name),
  client(PING),
  server(response),
];

export const probeCases: Cases = {
  'unknown-resource-accepted': {
    fires: [
      [reading({ id: 1, result: { ...COMPLETE, contents: [] } }), 'got a result'],
      [reading(error(-32603)), 'has to get the error -32602'],
    ],
    silent: [reading(error(-32602))],
  },
  'ping-failed': {
    fires: [
      [pinging('ping', error(-32601)), 'A ping got the error No (-32601)'],
      [pinging('ping', { id: 1, result: { pong: true } }), 'an empty result'],
    ],
    silent: [pinging('ping', PONG)],
  },
  'batch-refused': {
    fires: [[pinging('batch', error(-32600)), 'in a batch']],
    silent: [pinging('batch', PONG)],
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

/** A probe over HTTP. Without `response` the HTTP response has no body. */
const posted = (name: string, request: object, status: number, response?: object) => [
  probe(name),
  post(request, response ? [response] : [], { status }),
  response ? [] : note('abandoned', { request: -3, cause: 'transport' }),
];
const legacy = (name: string, status: number, response?: object) => [
  httpHandshake(),
  posted(name, PING, status, response),
];
const stateless = (name: string, status: number, response?: object) =>
  posted(name, modern(1, 'tools/list'), status, response);
const future = (status: number, response: object) =>
  posted(
    'unknown-version',
    modern(1, 'tools/list', {}, { [META.protocolVersion]: PROBE.version }),
    status,
    response,
  );
const offering = (response: object) => [
  probe('unknown-version'),
  client(initialize(PROBE.version)),
  server(response),
];
const SUPPORTED = { supported: ['2026-07-28'] };

export const httpProbeCases: Cases = {
  'origin-not-checked': {
    fires: [
      [legacy('origin', 200, PONG), 'got HTTP 200 and a result'],
      [legacy('origin', 400), 'got HTTP 400. It has to get HTTP 403'],
    ],
    silent: [legacy('origin', 403), legacy('origin', 403, error(-32000)), legacy('origin', 429)],
  },
  'unknown-method-accepted': {
    fires: [
      [[unknown, server(PONG)], 'got a result'],
      [[unknown, server(error(-32603))], 'has to get the error -32601'],
      [stateless('unknown-method', 200, error(-32601)), 'has to get HTTP 404 and the error -32601'],
      [[unknown, note('abandoned', { request: -1, cause: 'timeout' })], 'got no response'],
      [[unknown, exit(1)], 'made the server exit'],
    ],
    silent: [[unknown, server(error(-32601))], stateless('unknown-method', 404, error(-32601))],
  },
  'unknown-version-accepted': {
    fires: [
      [offering(initialized(PROBE.version)), 'a protocol version that the server supports'],
      [offering({ ...error(-32603), id: 'init' }), '(-32603)'],
      [future(200, PONG), 'a result'],
      [future(200, error(-32022, SUPPORTED)), 'got HTTP 200'],
      [future(400, error(-32603, SUPPORTED)), '(-32603)'],
      [future(400, error(-32022)), 'data.supported'],
    ],
    silent: [offering(initialized()), future(400, error(-32022, SUPPORTED))],
  },
  'wrong-header-accepted': {
    fires: [
      [legacy('wrong-version-header', 200, PONG), 'MCP-Protocol-Version'],
      [stateless('wrong-method-header', 400, error(-32600)), 'differs from its body'],
      [stateless('missing-method-header', 200, PONG), 'without the Mcp-Method header'],
    ],
    silent: [legacy('wrong-version-header', 400), stateless('wrong-method-header', 400, error(-32020))],
  },
  'missing-meta-accepted': {
    fires: [[stateless('missing-meta', 200, error(-32602)), 'has to get HTTP 400']],
    silent: [stateless('missing-meta', 400, error(-32602))],
  },
  'ended-session-accepted': {
    fires: [[legacy('ended-session', 400), 'has to get HTTP 404']],
    silent: [legacy('ended-session', 404)],
  },
};
