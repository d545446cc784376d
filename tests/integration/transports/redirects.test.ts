import { describe, expect, test } from 'vitest';
import { type Authorizer, ConnectionError } from '../../../src-main/connect/transports/transport';
import { serveHttp } from '../../servers/transports/http-fixture';
import { respondedWith, open, startFailure } from './harness';

const RESPONSE = '{"jsonrpc":"2.0","id":1,"result":{"n":9007199254740993,"f":1.0}}';
const ERROR = '{"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"No"}}';

describe('redirects and credentials', () => {
  const bearer = (token: () => string, challenged: Authorizer['challenged']): Authorizer => ({
    headers: async () => ({ Authorization: `Bearer ${token()}` }),
    challenged,
  });

  test('credentials follow a redirect within the origin, but not out of it', async () => {
    const other = await serveHttp((_, response) =>
      response.writeHead(200, { 'Mcp-Session-Id': 'theirs' }).end(RESPONSE),
    );
    const own = await serveHttp(({ url }, response) =>
      response.writeHead(307, { Location: url === '/mcp' ? '/mcp/' : other.url }).end(),
    );
    const link = await open(
      { url: own.url, headers: { 'X-Key': 'k' } },
      bearer(
        () => 't',
        async () => false,
      ),
    );
    await link.send('body', { headers: { 'Mcp-Method': 'ping', 'X-Once': 'o' } });
    expect(own.seen[1]).toMatchObject({ url: '/mcp/', headers: { 'x-key': 'k', authorization: 'Bearer t' } });
    expect(other.seen[0]).toMatchObject({ method: 'POST', body: 'body', headers: { 'mcp-method': 'ping' } });
    expect(Object.keys(other.seen[0]!.headers).filter((name) => /^x-|authorization/.test(name))).toEqual([]);
    expect(link.all('http-response').map(({ status }) => status)).toEqual([307, 307, 200]);
    await link.send('again');
    expect([own, other].map(({ seen }) => seen.at(-1)?.headers['mcp-session-id'])).toEqual([
      undefined,
      'theirs',
    ]);
  });

  test.each([
    ['/mcp', /more than 10 times/],
    ['file:///nowhere', /not HTTP/],
  ])('a redirect to %s ends in a failure', async (Location, message) => {
    expect((await respondedWith(302, { Location }, '')).delivery.failure?.message).toMatch(message);
  });

  test('a challenge is retried with the new token, and its error body is no response', async () => {
    const server = await serveHttp(({ headers }, response) =>
      headers.authorization === 'Bearer new' ? response.end(RESPONSE) : response.writeHead(401).end(ERROR),
    );
    let token = 'old';
    const link = await open(
      { url: server.url },
      bearer(
        () => token,
        async () => Boolean((token = 'new')),
      ),
    );
    expect((await link.send('{}')).status).toBe(200);
    expect(link.texts()).toEqual([RESPONSE]);
    expect(link.all('http-body')[0]?.text).toBe(ERROR);
  });

  test('an authorizer can explain a refusal, and cannot retry for ever', async () => {
    const server = await serveHttp((_, response) => response.writeHead(403).end());
    const eager = await open(
      { url: server.url },
      bearer(
        () => 't',
        async () => true,
      ),
    );
    expect((await eager.send('{}')).failure?.stage).toBe('authorization');
    expect(server.seen.length).toBe(6);
    const failure = { stage: 'authorization', message: 'Log in first.' } as const;
    const wise = await open(
      { url: server.url },
      bearer(
        () => 't',
        () => Promise.reject(new ConnectionError(failure)),
      ),
    );
    expect(await wise.send('{}')).toMatchObject({ status: 403, failure });
  });

  test.each([{ 'X-Key: hunter2': '' }, { 'X-Key': 'hunter2\r\nX: y' }, { 'X-Key': 'hunter2…' }])(
    'the header %j is refused without showing its secret',
    async (headers) => {
      const server = await serveHttp((_, response) => response.end());
      const failure = await startFailure({ url: server.url, headers: headers as Record<string, string> });
      expect(failure).toMatchObject({ stage: 'config', message: expect.stringContaining('X-Key') });
      expect(JSON.stringify(failure)).not.toContain('hunter2');
    },
  );

  test('a header that the HTTP client forbids fails that send alone', async () => {
    const server = await serveHttp((_, response) => response.end(RESPONSE));
    const link = await open({ url: server.url });
    expect((await link.send('{}', { headers: { 'Transfer-Encoding': 'chunked' } })).failure?.stage).toBe(
      'config',
    );
    expect((await link.send('{}')).status).toBe(200);
  });
});
