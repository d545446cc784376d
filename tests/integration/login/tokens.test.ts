import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { SavedAuthorizations } from '../../../src-main/connect/auth/saved-authorizations';
import { factsOf } from '../../../src-main/connect/auth/token-facts';
import { recordedServer } from '../../../src-main/workflows/replay/recorded-server';
import { json, quirky } from '../../servers/oauth/quirky';
import { client } from '../../support/connection';
import { ROOT } from '../../support/paths';
import { visitor } from './harness';

async function loggedIn(...settings: [login?: object, guide?: object, more?: object]) {
  const server = await quirky();
  const made = visitor(server, ...settings);
  const grants = () => server.asked('token').map(({ grant_type }) => grant_type);
  return {
    server,
    ...made,
    grants,
    conversation: await made.connection.open(),
    tokens: made.connection.login!.tokens,
  };
}

test.each(['the server', 'the clock'])(
  'when %s ends a token, parallel calls share one refresh',
  async (who) => {
    const { server, call, grants, tokens, steps, file } = await loggedIn();
    if (who === 'the clock') await tokens.expire();
    server.accepted.clear();
    await Promise.all([call('a'), call('a'), call('a')]);
    expect(grants()).toEqual(['authorization_code', 'refresh_token']);
    expect(server.ran).toEqual(['a', 'a', 'a']);
    expect(steps().at(-1)).toBe('refresh');
    expect(file()).not.toMatch(/secret-(access|refresh|code)/);
  },
);

test('two connections with one saved authorization do not both spend its refresh token', async () => {
  const { server, call, grants } = await loggedIn();
  const other = client({ name: 'other', url: server.url });
  await other.connection.open();
  server.accepted.clear();
  await Promise.all([call('a'), other.call('a')]);
  expect(grants()).toEqual(['authorization_code', 'refresh_token']);
});

test('an outage of the issuer keeps the refresh token, and a refusal leads to a new authorization', async () => {
  const { server, call, saved, offers } = await loggedIn();
  const issue = server.routes['/oauth/token']!;
  server.accepted.clear();
  server.routes['/oauth/token'] = (_, response) => response.writeHead(503).end('<h1>Down</h1>');
  await expect(call('a')).rejects.toThrow('neither a token nor an OAuth error');
  expect((await saved()).grant?.refreshToken).toBeDefined();

  server.routes['/oauth/token'] = (request, response) =>
    request.body.includes('refresh_token')
      ? json(response, { error: 'invalid_grant' }, 400)
      : issue(request, response);
  await call('a');
  expect(offers).toHaveLength(2);
});

test.each([
  [200, { error: 'bad_refresh_token' }, false],
  [403, { error: 'access_denied' }, false],
  [400, { error: 'invalid_scope' }, false],
  [401, { message: 'No.' }, false],
  [400, { error: 'temporarily_unavailable' }, true],
  [429, { error: 'rate_limited' }, true],
  [503, { error: 'Service Unavailable' }, true],
  [404, {}, true],
])('after a refresh that gets %d %j, keeping the token is %s', async (status, body, kept) => {
  const { server, tokens, saved } = await loggedIn();
  server.routes['/oauth/token'] = (_, response) => json(response, body, status);
  await tokens.renew().catch(() => {});
  expect((await saved()).grant !== undefined).toBe(kept);
});

test('a 403 starts an authorization for the scopes held and the one that is missing, and no others', async () => {
  const { server, call, offers } = await loggedIn();
  await call('b');
  expect(offers.at(-1)).toEqual({ issuer: server.origin, scope: 'a b', moreScope: true });
  expect(server.asked('authorize').map(({ scope }) => scope)).toEqual(['a', 'a b']);
});

test('a scope that is never granted is asked for once', async () => {
  const { server, call, offers } = await loggedIn();
  server.token = { access_token: 'narrow-token', scope: 'a' };
  server.accepted.set('narrow-token', 'a');
  await expect(call('b')).rejects.toThrow('another authorization would not add it');
  await expect(call('b')).rejects.toThrow('another authorization would not add it');
  expect(offers).toHaveLength(2);
});

test('a server that refuses every token gets one authorization', async () => {
  const server = await quirky();
  server.token = { access_token: 'unknown-token' };
  const { failure, offers } = visitor(server);
  expect((await failure()).message).toBe('The server refuses the token that was just issued.');
  expect(offers).toHaveLength(1);
});

test.each(['2026-07-28', '2025-11-25'])(
  'in %s, cancelling a call ends the login that it waits for',
  async (protocol) => {
    const ended = vi.fn();
    const offer = vi.fn(({ moreScope }) => (moreScope ? new Promise(() => {}) : Promise.resolve()));
    const { server, conversation, call } = await loggedIn({}, { offer, ended }, { protocol });
    const waiting = conversation.call('tools/call', { name: 'b' });
    await vi.waitUntil(() => offer.mock.calls.length === 2, 20_000);
    await call('a');
    waiting.cancel();
    await vi.waitUntil(() => ended.mock.calls.length === 2, 20_000);
    expect(server.ran).toEqual(['a']);
  },
);

test('a client from the settings is not shown to an issuer that the server names later', async () => {
  const { server, call } = await loggedIn({
    clientId: 'mine',
    clientSecret: 'shh',
    method: 'client-credentials',
  });
  const other = await quirky();
  server.resource.authorization_servers = [other.origin];
  server.routes['/mcp'] = (_, response) => response.writeHead(401, { 'WWW-Authenticate': 'Bearer' }).end();
  await expect(call('a')).rejects.toThrow(`The client mine belongs to ${server.origin}`);
  expect(other.asked('token')).toEqual([]);
});

test('a saved authorization is passed over when the settings ask for another', async () => {
  const { server, grants } = await loggedIn();
  await visitor(server).connection.open();
  expect(grants()).toHaveLength(1);
  await visitor(server, { scope: 'c' }).connection.open();
  expect(grants()).toHaveLength(2);
});

test.each([
  ['client-credentials', { params: { audience: 'two' } }],
  ['client-credentials', { clientSecret: 'two' }],
  ['jwt-bearer', { token: 'two' }],
])('the token of %s is not used again for %j', async (method, change) => {
  const login = { method, clientId: 'mine', clientSecret: 'one', token: 'one', params: { audience: 'one' } };
  const { server, grants } = await loggedIn(login);
  await visitor(server, structuredClone(login) as object).connection.open();
  expect(grants()).toHaveLength(1);
  await visitor(server, { ...login, ...change } as object).connection.open();
  expect(grants()).toHaveLength(2);
});

test('credentials of the user’s own are sent as they are, and their refusal starts no authorization', async () => {
  const { server, conversation, grants } = await loggedIn();
  const raw = conversation.sendRaw('{"jsonrpc":"2.0","id":"x","method":"ping"}', { Authorization: null });
  expect((await raw.sent.delivery).status).toBe(401);
  for (const made of [
    visitor(server, { token: 'mine' }),
    visitor(server, {}, {}, { headers: { authorization: 'Bearer mine' } }),
  ]) {
    expect((await made.failure()).message).toContain('wants valid credentials');
    expect(server.seen.at(-1)!.headers.authorization).toBe('Bearer mine');
  }
  expect(grants()).toHaveLength(1);
});

test('an authorization made elsewhere is picked up on a restart', async () => {
  const server = await quirky();
  const { connection } = client(server.config);
  await expect(connection.open()).rejects.toThrow('The server needs authorization.');
  await visitor(server).connection.open();
  await connection.open();
  expect(server.asked('token')).toHaveLength(1);
});

test('a token that the server quotes in its refusal is masked, even across chunks', async () => {
  const server = await quirky();
  server.routes['/mcp'] = (_, response) => {
    response.writeHead(401, { 'WWW-Authenticate': 'Bearer error_description="my-long-token is bad"' });
    response.write('Not valid: my-long', () => setTimeout(() => response.end('-token.'), 20));
  };
  const { failure, file } = visitor(server, { token: 'my-long-token' });
  expect((await failure()).evidence).toContain('Not valid: ***.');
  expect(file()).not.toContain('my-long');
});

test.each([
  [400, 'http'],
  [401, 'http'],
  [404, 'http'],
  [500, 'http'],
  [401, 'ws'],
])('a key in a header or the URL is masked where a %d over %s quotes it', async (status, scheme) => {
  const server = await quirky();
  server.routes = {
    '/mcp': ({ url, headers }, response) =>
      response.writeHead(status).end(`${url} ${headers['x-api-key']} ${headers['x-tenant']}`),
  };
  const headers = { 'X-Api-Key': 'my-long-key', 'X-Tenant': 'production' };
  const { failure, file } = visitor(
    server,
    {},
    {},
    { headers, url: `${server.url.replace('http', scheme)}?key=my-long%2Bkey` },
  );
  expect(JSON.stringify(await failure())).not.toContain('my-long');
  expect(file()).toContain('/mcp?key=*** *** production');
  expect(file()).not.toContain('my-long');
});

test('a recording that is run again cannot choose the endpoints or the key of an authorization', async () => {
  const login = { clientId: 'mine', tokenEndpoint: 'http://127.0.0.1:1/token', clientKeyFile: 'key.pem' };
  const { recording } = visitor(await quirky(), login);
  expect((await recordedServer(recording.header))?.server.login).toEqual({ clientId: 'mine' });
});

test('an authorization saved in version 1 is read', async () => {
  copyFileSync(join(ROOT, 'tests/samples/login-v1.json'), join(process.env.WIRELENS_HOME!, 'secrets.json'));
  const { grant, clients } = await new SavedAuthorizations(new URL('https://orders.example/mcp')).read();
  expect(clients).toMatchObject([{ issuer: 'https://id.example', client_id: 'sample' }]);
  expect(factsOf(grant!)).toMatchObject({
    scope: 'orders:read',
    refreshable: true,
    expires: '2026-12-01T09:00:00.000Z',
  });
});
