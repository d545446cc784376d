import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { quirky } from '../../servers/oauth/quirky';
import { runCli } from '../../support/cli';
import { cliLogin, holdersOf } from '../../support/login';
import { listening } from '../../support/serving';
import { tempDir } from '../../support/temp';

const CALL = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a"}}';

test('a tap uses the saved token only when told to, renews it, and records no token', async () => {
  const server = await quirky();
  const home = tempDir();
  const target = ['--url', server.url];
  expect((await cliLogin([...target, '--redirect-uri', 'http://127.0.0.1:0/callback'], { home })).code).toBe(
    0,
  );
  const bridged = async (...flags) =>
    JSON.parse((await runCli(['tap', ...flags, ...target], { home, input: CALL })).stdout);
  const proxied = async (...flags) => {
    const tap = await listening(['tap', ...flags, ...target], { home });
    const response = await fetch(tap.url, { method: 'POST', body: CALL });
    await response.text();
    await tap.stop();
    return response;
  };

  expect(await bridged()).toMatchObject({ id: 1, error: { message: expect.stringContaining('401') } });
  const refused = await proxied();
  expect([refused.status, refused.headers.get('www-authenticate')]).toEqual([401, server.challenge]);
  expect(server.ran).toEqual([]);

  server.accepted.clear();
  expect(await bridged('--login')).toHaveProperty('result');
  server.accepted.clear();
  expect((await proxied('--login')).status).toBe(200);
  expect(server.ran).toEqual(['a', 'a']);
  expect(holdersOf(['secret-access-', 'secret-refresh-'], `${home}/recordings`)).toEqual([]);
});

test('the host gets what a server quotes of its credentials, and the recording does not', async () => {
  const server = await quirky();
  const back = 'http://127.0.0.1:1/back?code=secret-code';
  server.routes = {
    '/mcp': ({ headers }, response) =>
      response
        .writeHead(401, {
          'WWW-Authenticate': `Bearer error="${headers.authorization}"`,
          'Content-Encoding': 'gzip',
        })
        .end(gzipSync(`No ${headers.authorization}`)),
    '/token': ({ body }, response) => response.writeHead(400).end(`No ${body}`),
    '/authorize': (_, response) => response.writeHead(302, { Location: back }).end(`See ${back}`),
  };
  const home = tempDir();
  const tap = await listening(['tap', '--url', server.url], { home });
  const ask = async (path, init) => (await fetch(new URL(path, tap.url), init)).text();
  const headers = { Authorization: 'Bearer secret-access' };
  expect(await ask('/mcp', { method: 'POST', headers, body: CALL })).toBe('No Bearer secret-access');
  expect(await ask('/token', { method: 'POST', body: 'refresh_token=secret-refresh' })).toBe(
    'No refresh_token=secret-refresh',
  );
  expect(await ask('/authorize', { redirect: 'manual' })).toBe(`See ${back}`);
  await tap.stop();
  expect(holdersOf(['secret-'], home)).toEqual([]);
  for (const kept of ['No Bearer ***', 'No refresh_token=***', 'See http'])
    expect(holdersOf([kept], home)).toHaveLength(1);
});

test('a proxy that is to use a saved token and has none says so once', async () => {
  const server = await quirky();
  const tap = await listening(['tap', '--login', '--url', server.url], { home: tempDir() });
  for (const body of [CALL, CALL]) expect((await fetch(tap.url, { method: 'POST', body })).status).toBe(401);
  expect((await tap.stop()).stderr.match(/Run "wirelens login"/g)).toHaveLength(1);
});
