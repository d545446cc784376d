import fc from 'fast-check';
import { expect, test } from 'vitest';
import { frame } from '../support/log-samples';
import { masked, redact } from '../support/redaction';

/** Made here, so that no scanner takes this file for a leak. */
const filler = (length: number) => 'a1B2'.repeat(length).slice(0, length);
const base64 = (text: string) => Buffer.from(text).toString('base64');

test.each([
  ['{"apiKey": "k", "n": 9007199254740993, "r": 1.0}', '{"apiKey": "***", "n": 9007199254740993, "r": 1.0}'],
  ['{"password":"a","password":"b"}', '{"password":"***","password":"***"}'],
  ['{"pass\\u0077ord":123456,"note":"caf\\u00e9"}', '{"pass\\u0077ord":"***","note":"caf\\u00e9"}'],
  ['{"api_keys":["a","b"]}', '{"api_keys":["***","***"]}'],
  ['{"auth":{"type":"basic","user":"u"}}', '{"auth":{"type":"basic","user":"***"}}'],
  ['{"Authorization":"Bearer abc"}', '{"Authorization":"Bearer ***"}'],
  [
    '[{"name":"DB_PASSWORD","value":"x"},{"name":"TZ","value":"UTC"}]',
    '[{"name":"DB_PASSWORD","value":"***"},{"name":"TZ","value":"UTC"}]',
  ],
  ['{"text":"{\\n \\"token\\": \\"x\\"}"}', '{"text":"{\\n \\"token\\": \\"***\\"}"}'],
  [
    '{"properties":{"token":{"type":"string","default":"x"}}}',
    '{"properties":{"token":{"type":"string","default":"***"}}}',
  ],
  [`{"blob":"${base64('API_KEY=x1')}"}`, `{"blob":"${base64('API_KEY=***')}"}`],
  ['cut off {"client_secret":"two words', 'cut off {"client_secret":"***'],
  ['DB_PASSWORD=hunter2 PORT=80', 'DB_PASSWORD=*** PORT=80'],
  ["{ token: 'x' } password: hunter2", "{ token: '***' } password: ***"],
  ['postgres://app:p@ss@db/x?access_token=t&page=2', 'postgres://app:***@db/x?access_token=***&page=2'],
  [`Authorization: Bearer ${filler(12)}`, 'Authorization: Bearer ***'],
  [`a eyJ${filler(12)}.${filler(12)}.${filler(9)} b`, 'a *** b'],
  [
    `ghp_${filler(36)} sk-proj-${filler(30)} AKIA${filler(16).toUpperCase()} xoxb-${filler(20)}`,
    '*** *** *** ***',
  ],
  [`-----BEGIN ${'PRIVATE'} KEY-----\n${filler(64)}\n-----END ${'PRIVATE'} KEY----- end`, '*** end'],
  ['Authorization: Token abc', 'Authorization: Token ***'],
  ['authorization: SSWS 00abc1 sent', 'authorization: SSWS *** sent'],
  ['Authorization: Digest username="a", response="b1"', 'Authorization: Digest ***'],
  [
    'OPENAI_KEY=a GH_PAT=b SECRET_KEY_BASE=c DB_PASS=d',
    'OPENAI_KEY=*** GH_PAT=*** SECRET_KEY_BASE=*** DB_PASS=***',
  ],
  [
    `{"OPENAI_KEY":"a","AccountKey":"b","openaiKey":"${filler(20)}"}`,
    '{"OPENAI_KEY":"***","AccountKey":"***","openaiKey":"***"}',
  ],
  ['AccountName=a;AccountKey=k+/==;Suffix=net', 'AccountName=a;AccountKey=***;Suffix=net'],
  [
    'https://h/f?sv=1&sig=a%2Fb&X-Amz-Credential=c&X-Amz-Signature=d e',
    'https://h/f?sv=1&sig=***&X-Amz-Credential=***&X-Amz-Signature=*** e',
  ],
  [
    "[(b'host', b'h'), (b'authorization', b'Token abc'), ('x-api-key', 'k')]",
    "[(b'host', b'h'), (b'authorization', b'Token ***'), ('x-api-key', '***')]",
  ],
  [
    '<user>ann</user><wsse:Password>a b</wsse:Password>',
    '<user>ann</user><wsse:Password>***</wsse:Password>',
  ],
  ['curl -s -u ann:pw1 https://h', 'curl -s -u ann:*** https://h'],
  [`DSN https://${'0a1b'.repeat(8)}@h/1`, 'DSN https://***@h/1'],
  ['Cookie: a=1; b=2\nHost: h', 'Cookie: ***\nHost: h'],
  ['password=a&b c user=ann', 'password=*** user=ann'],
  ['password: correct horse battery', 'password: ***'],
  ['https://h/?password=a&b&page=2', 'https://h/?password=***&page=2'],
  ["{ \x1b[1mtoken\x1b[0m: \x1b[32m'abc'\x1b[39m }", "{ \x1b[1mtoken\x1b[0m: \x1b[32m'***'\x1b[39m }"],
  ['API_KEY=\x1b[33mab\x1b[1mc\x1b[0m ok', 'API_KEY=\x1b[33m***\x1b[0m ok'],
  [
    '<html><script>a={token:e,apiKey:"k",secret:hvs.a1B2,url:"/?token=ab;"}</script>',
    '<html><script>a={token:e,apiKey:"***",secret:***,url:"/?token=***"}</script>',
  ],
  ['token:e, credentials="include me"', 'token:***, credentials="***"'],
  ['run s --api-key k1 --port 80', 'run s --api-key *** --port 80'],
  ['{"argv":["--token","t","--port","80"]}', '{"argv":["--token","***","--port","80"]}'],
  [
    `secretlint-disable gsk_${filler(52)} lin_api_${filler(40)} glpat-${filler(20)} npm_${filler(36)}`,
    'secretlint-disable *** *** *** ***',
  ],
])('%s is masked, and nothing else changes', async (text, expected) => {
  expect(await masked(text)).toBe(expected);
});

test.each([
  '{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"Invalid params"}}',
  '{"_meta":{"progressToken":"abc123"},"maxTokens":100,"nextPageToken":"abc123","tokens":12}',
  '{"key":"colour","token_type":"Bearer","token_endpoint":"https://example.com/token","PWD":"/srv"}',
  '{"properties":{"password":{"type":"string","description":"token: the one to use"}},"required":["password"]}',
  'Bearer authentication is required. Basic realm="orders" task-management-for-all-the-teams',
  '{"max_tokens":"100","keyword":"a","passenger":"ann","bypass":"b","issueKey":"ORD-1","signature":"f(x)","code":"x"}',
  'max_tokens=100 prompt_tokens: 12 passenger=ann --key-file k.pem, or pass --token to log in',
  "<code>x</code><tokens>12</tokens> ('user', 'password') docker run -u 1000:1000 https://ann@h curl -u ann:$PW",
  '<!DOCTYPE html><script>i.credentials="include",e.jwt=o=>l({access_token:a(),password:!0,token:e.token},`token: ${f(e)}`)</script>',
  'password: The password to use\napi_key: Your key for the API',
  'https://h/0b6f3a52-6c1e-4f0a-9d55-2f1f6d7c8a01?code=SE&key=colour http://localhost:3000/@scope/x',
])('%s has no secret', async (text) => {
  expect(await masked(text)).toBe(text);
});

test('a value that is secret anywhere is masked everywhere, earlier records and bytes that are not UTF-8 too', async () => {
  const { texts, records, preview } = await redact([
    { type: 'stderr', text: 'trying s3cr3t!' },
    frame('client', { id: 1, method: 'tools/call', params: { arguments: { password: 's3cr3t!' } } }),
    { type: 'frame', from: 'server', base64: Buffer.from('\xe9 s3cr3t!', 'latin1').toString('base64') },
    {
      type: 'http-request',
      method: 'POST',
      url: 'http://h/?q=s3cr3t!',
      headers: [['Mcp-Param-P', `=?base64?${base64('é s3cr3t!')}?=`]],
    },
  ]);
  expect(texts[0]).toBe('trying ***');
  expect(Buffer.from(records[2].base64, 'base64').toString('latin1')).toBe('\xe9 ***');
  expect(records[3]).toMatchObject({
    url: 'http://h/?q=***',
    headers: [['Mcp-Param-P', `=?base64?${base64('é ***')}?=`]],
  });
  expect(preview).toMatchObject({
    places: 5,
    masked: [{ reason: 'key', label: 'password', count: 5, seq: 1 }],
  });
  expect(JSON.stringify(preview)).not.toContain('s3cr');
});

test('no known value is left, whatever its characters and however deep in JSON text it lies', async () => {
  const secret = fc.string({ unit: fc.constantFrom(...'qz"\\/é😀 &+.($\n'), minLength: 6, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(secret, fc.nat(3), async (core, depth) => {
      const value = `Q${core}Z`;
      const wrap = (text: string, levels: number) =>
        levels < 0 ? text : wrap(JSON.stringify({ v: text }), levels - 1);
      const text = `a ${value} b ${encodeURIComponent(value)} c`;
      expect(await masked(wrap(text, depth), { known: [[value, 'env.KEY']] })).toBe(
        wrap('a *** b *** c', depth),
      );
    }),
    { seed: 3, numRuns: 100 },
  );
});

test('JSON stays JSON under any pattern, and a message keeps its id', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.jsonValue(),
      fc.constantFrom('.', '\\d+', '"', '\\\\', 'x*'),
      async (result, pattern) => {
        const message = JSON.parse(
          await masked(JSON.stringify({ jsonrpc: '2.0', id: 12, result }), { patterns: [pattern] }),
        );
        expect(message).toMatchObject({ jsonrpc: '2.0', id: 12 });
      },
    ),
    { seed: 9, numRuns: 60 },
  );
});

test('the user’s patterns mask text and numbers, and a value that they keep stays', async () => {
  const text = '{"mail":"ann@example.com","card":4111111111111111,"token":"visible"}';
  expect(await masked(text, { patterns: ['\\w+@example\\.com', '\\d{16}'], keepLabel: 'token' })).toBe(
    '{"mail":"***","card":"***","token":"visible"}',
  );
});

test('each cookie, and the first word of a password, is masked where it stands alone', async () => {
  const lines = ['Cookie: theme=light; sid=s3ss10n', 'password=hunter2 refused', 'light s3ss10n hunter2'];
  const { texts } = await redact(lines.map((text) => ({ type: 'stderr', text })));
  expect(texts[2]).toBe('light *** ***');
});

test('a private key over several lines of stderr is masked, behind a prefix and between frames', async () => {
  const lines = [
    `-----BEGIN ${'PRIVATE'} KEY-----`,
    filler(64),
    `x${filler(63)}`,
    'Qz9w',
    `-----END ${'PRIVATE'} KEY-----`,
    'ready',
  ];
  const { texts } = await redact(
    lines.flatMap((line) => [
      { type: 'stderr', text: `[info] ${line}` },
      frame('server', { id: 1, result: {} }),
    ]),
  );
  expect(texts.filter((_, at) => at % 2 === 0).slice(1)).toEqual(
    ['***', '***', '***', lines[4], 'ready'].map((line) => `[info] ${line}`),
  );
});
