import { expect, test } from 'vitest';
import { understand } from '../../src-main/workflows/host-config/understand';
import { draftOf, serverOf } from '../../src-renderer/features/servers/draft';

const entry = '{ "command": "uvx", "args": ["météo"] }';

test.each([
  `{ "mcpServers": { "météo": ${entry} } }`,
  `\uFEFF// mine\r\n{ "servers": { "météo": ${entry}, }, "inputs": [] }`,
  `"mcpServers": { "météo": ${entry} }`,
  `"météo": ${entry},`,
  `{ "météo": ${entry} }`,
  `${entry},`,
  'uvx météo',
])('%j is the same server', (text) => {
  expect(understand(text)).toMatchObject({
    servers: [{ name: 'météo', command: 'uvx', args: ['météo'] }],
    problems: [],
  });
});

test.each([
  [' https://example.com/mcp\n', 'https://example.com/mcp'],
  ['localhost:3000/mcp', 'http://localhost:3000/mcp'],
  ['unix:///run/a.sock', 'unix:///run/a.sock'],
])('%j is a URL', (text, url) => {
  expect(understand(text)).toMatchObject({ kind: 'url', servers: [{ url }] });
});

test('a quoted Windows path is a command, not a fragment', () => {
  expect(understand('"C:\\My Tools\\srv.exe" -v').servers).toMatchObject([
    { command: 'C:\\My Tools\\srv.exe' },
  ]);
});

test('one bad entry is named and does not block the rest', () => {
  const { servers, problems } = understand(
    '{"mcpServers": {"a": {}, "b": {"type": "sse", "url": "http://h/sse"}}}',
  );
  expect(servers).toEqual([{ name: 'b', url: 'http://h/sse', transport: 'sse' }]);
  expect(problems).toEqual(['"a" has neither a command nor a url.']);
});

test.each([
  ['{\n"a": {"command" "x"}}', 'line 2, column 17: colon expected'],
  ['"a": {"command" "x"}', 'line 1, column 17: colon expected'],
  ['{}', 'no server'],
  ['ftp://example.com', 'must start with one of'],
  ['http://h:port', 'not a valid URL'],
])('%j gets a message with its cause', (text, cause) => {
  expect(understand(text)).toMatchObject({ servers: [], problems: [expect.stringContaining(cause)] });
});

test('a variable that nothing will expand is pointed out', () => {
  expect(understand('node $HOME/s.js').cautions).toEqual([expect.stringContaining('$HOME')]);
});

test('the editor gives every setting back unchanged', () => {
  const server = {
    name: 'all',
    command: 'node',
    args: ['', ' a '],
    env: { A: '' },
    cwd: '/srv',
    minimalEnv: true,
    url: 'https://example.com',
    headers: { 'X-A': 'b' },
    transport: 'sse' as const,
    tls: { caFile: 'ca', certFile: 'cert', keyFile: 'key', skipVerification: true },
    transportModule: 'm.js',
    protocol: '2025-06-18' as const,
    timeoutSeconds: 0.5,
    connectTimeoutSeconds: 9,
    clientName: 'me',
    capabilities: {},
    extensions: { 'a/b': {} },
    meta: { traceparent: 'x' },
    roots: [{ uri: 'file:///a', name: 'a' }, { uri: 'file:///b' }],
    logLevel: 'error' as const,
  };
  expect(serverOf(draftOf(server))).toEqual(server);
});

test.each([
  [{ timeoutSeconds: '1,5' }, 'Request timeout must be a number'],
  [{ meta: '{"id": 9007199254740993}' }, 'Extra _meta: a number is too large'],
  [{ capabilities: '[]' }, 'Capabilities: a JSON object is expected'],
  [
    {
      env: [
        ['A', '1'],
        ['A', '2'],
      ],
    },
    'The variable A is given twice',
  ],
])('the editor refuses %j', (change, message) => {
  expect(() => serverOf({ ...draftOf({ name: 'a', command: 'node' }), ...change })).toThrow(message);
});
