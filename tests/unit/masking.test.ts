import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  hiddenParts,
  maskArguments,
  maskResponseHeaders,
  maskServer,
  maskUrl,
} from '../../src-shared/masking';
import { suggestName } from '../../src-shared/server-name';

test.each([
  ['https://ada:hunter2@example.com/mcp', 'https://***@example.com/mcp'],
  ['https://ada:p@ss@example.com/a@b', 'https://***@example.com/a@b'],
  [
    'https://example.com/mcp?api_key=k&page=2#access_token=t',
    'https://example.com/mcp?api_key=***&page=2#access_token=***',
  ],
  ['https://example.com/mcp?monkey=1&key=k', 'https://example.com/mcp?monkey=1&key=***'],
  ['https://h/mcp?sig=k&sv=2024&X-Amz-Signature=k', 'https://h/mcp?sig=***&sv=2024&X-Amz-Signature=***'],
  ['https://h/mcp?password=a&b&page=2', 'https://h/mcp?password=***&page=2'],
  ['https://h/api/s/Zk3x9QpL7mN2vB8cR4tY6wE1==/mcp', 'https://h/api/s/***/mcp'],
  ['https://h/0b6f3a52-6c1e-4f0a-9d55-2f1f6d7c8a01/sse', 'https://h/***/sse'],
  [
    'https://as/authorize?resource=https%3A%2F%2Fh%2FZk3x9QpL7mN2vB8cR4tY%2Fmcp',
    'https://as/authorize?resource=https%3A%2F%2Fh%2F***%2Fmcp',
  ],
  ['postgres://ada:p/w#d@db/orders', 'postgres://***@db/orders'],
  ['HTTP://Example.com:80/a%20b?x=1+2', 'HTTP://Example.com:80/a%20b?x=1+2'],
])('the URL %s is recorded as %s', (url, masked) => {
  expect(maskUrl(url)).toBe(masked);
});

test.each([
  ['--api-key=k --port=80', '--api-key=*** --port=80'],
  ['--token t --verbose x', '--token *** --verbose x'],
  ['--token --verbose', '--token --verbose'],
  ['-e GITHUB_PAT=k image', '-e GITHUB_PAT=*** image'],
  ['--header Authorization:k', '--header Authorization:***'],
  ['--db=postgres://ada:pw@localhost/orders', '--db=postgres://***@localhost/orders'],
])('the arguments %s are recorded as %s', (line, masked) => {
  expect(maskArguments(line.split(' ')).join(' ')).toBe(masked);
});

test('what the user supplies is masked whatever its name, unless it is known to be harmless', () => {
  const { env, headers } = maskServer({
    name: 'orders',
    url: 'https://example.com/mcp',
    env: { WAREHOUSE: 'k', NODE_ENV: 'test' },
    headers: { 'X-Tenant': 'k', Authorization: 'Bearer k', Accept: '*/*' },
  });
  expect(env).toEqual({ WAREHOUSE: '***', NODE_ENV: 'test' });
  expect(headers).toEqual({ 'X-Tenant': '***', Authorization: 'Bearer ***', Accept: '*/*' });
});

test('a response keeps its headers, less cookies and the secrets in a redirect', () => {
  expect(
    maskResponseHeaders([
      ['Set-Cookie', 'sid=k'],
      ['Location', '/back?code=k&state=s'],
      ['WWW-Authenticate', 'Bearer scope="read"'],
    ]),
  ).toEqual([
    ['Set-Cookie', 'sid=***'],
    ['Location', '/back?code=***&state=s'],
    ['WWW-Authenticate', 'Bearer scope="read"'],
  ]);
});

test.each([
  'https://h/.well-known/oauth-protected-resource/weather-server-v2/2025-11-25-preview/mcp?max_tokens=5&keyword=a',
  'https://login.example/0b6f3a52-6c1e-4f0a-9d55-2f1f6d7c8a01/oauth2/v2.0/token',
  'http://localhost:3000/@scope/server',
  'unix:///tmp/Zk3x9QpL7mN2vB8cR4tY/mcp.sock',
])('the URL %s has no secret', (url) => {
  expect(maskUrl(url)).toBe(url);
});

test.each([
  [['--config', '{"apiKey":"k", "port": 80}'], '{"apiKey":"***", "port": 80}'],
  [
    ['--config={"db":{"passwords":["a b"]},"url":"redis://:k@h"}'],
    '--config={"db":{"passwords":["***"]},"url":"redis://***@h"}',
  ],
  [['-c', '{ "token": "k" }'], '{ "token": "***" }'],
  [['Server=db;User Id=sa;Password=a b&c;Encrypt=true'], 'Server=db;User Id=sa;Password=***;Encrypt=true'],
  [['AccountName=a;AccountKey=k+/==;EndpointSuffix=net'], 'AccountName=a;AccountKey=***;EndpointSuffix=net'],
  [['host=db password=k dbname=orders'], 'host=db password=*** dbname=orders'],
  [['root:k@tcp(db:3306)/orders'], 'root:***@tcp(db:3306)/orders'],
  [
    ['-c', 'KEY=k DB_PASS="a b" node s.js --token t --port 80'],
    'KEY=*** DB_PASS="***" node s.js --token *** --port 80',
  ],
  [
    ['-lc', 'curl -H "Authorization: Token k" x && s a://u:k@h b://u:k@h'],
    'curl -H "Authorization: Token ***" x && s a://***@h b://***@h',
  ],
  [['-e', 'DB_PASS=a b&c'], 'DB_PASS=***'],
  [['--env=OPENAI_KEY=k'], '--env=OPENAI_KEY=***'],
  [['-Dspring.datasource.password=k'], '-Dspring.datasource.password=***'],
  [['-token', 'k'], '***'],
  [['-u', 'ada:k'], 'ada:***'],
  [['gsk_Zk3x9QpL7mN2vB8cR4tY6wE1'], '***'],
])('the last of %j is recorded as %s', (args, masked) => {
  expect(maskArguments(args).at(-1)).toBe(masked);
  expect(maskArguments(maskArguments(args))).toEqual(maskArguments(args));
});

test.each([
  [['--max-tokens', '100', '--max_tokens=5', '--keyword', 'a', '--passenger', 'ann', '--tokenizer', 'bpe']],
  [
    [
      '--key-file',
      'k.pem',
      '--token-url=https://as/token',
      '--no-auth',
      's.js',
      '--sort-key',
      'name',
      '-u',
      '1000:1000',
    ],
  ],
  [
    [
      '-y',
      '@modelcontextprotocol/server-everything@2026.8.31',
      '/tmp/Zk3x9QpL7mN2vB8cR4tY',
      'createOrdersServerFromConfig',
    ],
  ],
  [['img@sha256:0b6f3a526c1e4f0a9d552f1f6d7c8a01', '--tenant', '0b6f3a52-6c1e-4f0a-9d55-2f1f6d7c8a01']],
  [['--config', '{"progressToken":"a","apiKey":"${input:key}"}', '-c', 'API_KEY=$API_KEY node s.js']],
])('the arguments %j have no secret', (args) => {
  expect(maskArguments(args)).toEqual(args);
});

test('a command line typed as the command is masked too', () => {
  expect(maskServer({ name: 'a', command: 'GH_PAT=k node s.js' }).command).toBe('GH_PAT=*** node s.js');
  expect(suggestName({ command: 'orders --token tulip' })).not.toContain('tulip');
});

test('the hidden parts of a value put it together again', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab=&') });
  fc.assert(
    fc.property(fc.array(fc.tuple(text, text)), text, (pairs, tail) => {
      const masked = pairs.map(([shown]) => `${shown}***`).join('') + tail;
      const value = pairs.flat().join('') + tail;
      const parts = hiddenParts(value, masked)!;
      expect(masked.replaceAll('***', () => parts.shift()!)).toBe(value);
      expect(hiddenParts(`${value}!`, `${masked}?`)).toBeUndefined();
    }),
    { seed: 4 },
  );
});
