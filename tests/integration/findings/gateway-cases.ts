import {
  client,
  httpHandshake,
  initialize,
  initialized,
  note,
  post,
  type Scripted,
  server,
} from '../../support/findings';
import type { Cases } from './cases';

const CHALLENGE = 'Bearer resource_metadata="http://127.0.0.1/metadata"';
const refused = (status: number, got: Record<string, string>) =>
  post(initialize(), [{ id: 'init', error: { code: -32000, message: 'No' } }], { status, got });
const step = (name: string, details: object) =>
  ({ type: 'oauth', step: name, outcome: 'ok', message: '', details }) as Scripted;
const issuers = (named: string, found: string) => [
  step('resource', { 'Authorization servers': named }),
  step('issuer', { Issuer: found }),
];
const forbidden = (oauth: string, body: string) =>
  [
    {
      type: 'http-request',
      method: 'POST',
      url: 'https://a.test/oauth',
      headers: [],
      oauth,
      body,
    },
    { type: 'http-response', http: -1, status: 403, headers: [] },
  ] as Scripted[];
const strict = (message: string) => [
  client(initialize()),
  server({ id: 'init', error: { code: -32603, message } }),
];

export const gatewayCases: Cases = {
  'session-cookie': {
    fires: [
      [httpHandshake({ 'Mcp-Session-Id': 's', 'Set-Cookie': 'AWSALB=***' }), 'also sets a cookie'],
      [httpHandshake({ 'Set-Cookie': '***' }), 'may not send back'],
    ],
    silent: [httpHandshake({ 'Mcp-Session-Id': 's', 'Set-Cookie': '__cf_bm=***' })],
  },
  'challenge-on-redirect': {
    fires: [[refused(302, { Location: '/sign-in', 'WWW-Authenticate': CHALLENGE }), 'HTTP 302']],
    silent: [refused(401, { 'WWW-Authenticate': CHALLENGE })],
  },
  'renamed-challenge': {
    fires: [
      [refused(401, { 'x-amzn-Remapped-WWW-Authenticate': CHALLENGE }), '"x-amzn-Remapped-WWW-Authenticate"'],
    ],
    silent: [refused(401, { 'x-amzn-Remapped-WWW-Authenticate': CHALLENGE, 'WWW-Authenticate': CHALLENGE })],
  },
  'stale-content-encoding': {
    fires: [[[note('notice', { workaround: 'stale-encoding' })], 'plain text']],
    silent: [[httpHandshake({ 'Content-Encoding': 'gzip' }), note('notice')]],
  },
  'issuer-mismatch': {
    fires: [[issuers('https://a.test', 'https://a.test/'), 'in use is "https://a.test/"']],
    silent: [issuers('https://b.test https://a.test', 'https://a.test')],
  },
  'loopback-redirect-refused': {
    fires: [
      [forbidden('client', '{"redirect_uris":["http://127.0.0.1:1/"]}'), 'HTTP 403', ['deprecated-feature']],
    ],
    silent: [forbidden('token', 'redirect_uri=http://127.0.0.1:1/')],
  },
  'client-forgotten': {
    fires: [[[step('client', { 'Forgotten client': 'c1' })], 'refuses "c1"']],
    silent: [[step('client', { 'Client ID': 'c1' })]],
  },
  'capability-refused': {
    fires: [
      [strict('Unrecognized field "form" (class io.a.McpSchema$ClientCapabilities$Elicitation)'), '"form"'],
    ],
    silent: [strict('Out of memory'), [client(initialize()), server(initialized())]],
  },
};
