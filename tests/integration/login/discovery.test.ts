import { expect, test } from 'vitest';
import { json, type Quirky, quirky } from '../../servers/oauth/quirky';
import { visitor } from './harness';

const RESOURCE = '/.well-known/oauth-protected-resource/mcp';
const ISSUER = '/.well-known/oauth-authorization-server';

test('an issuer with a path is tried in every form, and each attempt is recorded', async () => {
  const server = await quirky();
  server.metadata.issuer = server.resource.authorization_servers[0] = `${server.origin}/t/a`;
  server.move(ISSUER, '/t/a/.well-known/openid-configuration');
  server.routes[`${ISSUER}/t/a`] = (_, response) => response.end('<!doctype html>');
  const { connection, ofType, steps } = visitor(server);
  await connection.open();

  expect(steps()).toEqual(['start', 'resource', 'issuer', 'client', 'authorize', 'callback', 'token']);
  const attempts = ofType('oauth')[2].requests.map((seq: number) => [
    ofType('http-request')
      .find((request) => request.seq === seq)
      .url.replace(server.origin, ''),
    ofType('http-response').find(({ http }) => http === seq).status,
  ]);
  expect(attempts).toEqual([
    [`${ISSUER}/t/a`, 200],
    ['/.well-known/openid-configuration/t/a', 404],
    ['/t/a/.well-known/openid-configuration', 200],
  ]);
});

test('metadata at an address from the settings is used in place of discovery', async () => {
  const server = await quirky();
  server.metadata.issuer = `${server.origin}/tenant`;
  server.move(ISSUER, '/elsewhere');
  const { connection, steps } = visitor(server, { issuerMetadataUrl: `${server.origin}/elsewhere` });
  await connection.open();
  expect(steps()).toEqual(['start', 'resource', 'issuer', 'client', 'authorize', 'callback', 'token']);
  expect(server.paths()).not.toContain(ISSUER);
});

test('the address in the challenge goes first, even behind another scheme', async () => {
  const server = await quirky();
  server.challenge = `Basic realm="a, b", Bearer resource_metadata="${server.origin}/svc/meta"`;
  server.move(RESOURCE, '/svc/meta');
  await visitor(server).connection.open();
  expect(server.paths()[0]).toBe('/svc/meta');
  expect(server.asked('authorize')[0].scope).toBe('a b c');
});

test.each(['/broken', 'file:///meta'])(
  'the address %s in the challenge is not final, and is the failure if no guess helps',
  async (address) => {
    const server = await quirky();
    server.challenge = `Bearer resource_metadata="${address}"`;
    server.routes['/broken'] = (_, response) => response.destroy();
    const { connection, steps } = visitor(server);
    await connection.open();
    expect(steps()).toContain('resource warning');

    await connection.login!.tokens.logOut();
    server.routes[RESOURCE] = undefined;
    const failed = visitor(server);
    await failed.failure();
    expect(failed.steps()).toContain('resource failed');
  },
);

test('a guess that is refused is not final', async () => {
  const server = await quirky();
  server.missing = 401;
  server.move(RESOURCE, '/.well-known/oauth-protected-resource');
  await visitor(server).connection.open();
  expect(server.paths().slice(0, 2)).toEqual([RESOURCE, '/.well-known/oauth-protected-resource']);
});

test.each([
  [undefined, (origin: string) => origin],
  ['urn:orders', () => 'urn:orders'],
  ['none', () => undefined],
])(
  'with the resource setting %s, one spelling goes to authorize, token and refresh',
  async (resource, sent) => {
    const server = await quirky();
    server.resource.resource = server.origin;
    const { connection } = visitor(server, { resource });
    await connection.open();
    await connection.login!.tokens.renew();
    const requests = [...server.asked('authorize'), ...server.asked('token')];
    expect(requests.map((request) => request.resource)).toEqual(Array(3).fill(sent(server.origin)));
  },
);

test('with no registration the failure gives the redirect URI, and a client ID fixes it', async () => {
  const server = await quirky();
  delete server.metadata.registration_endpoint;
  expect((await visitor(server).failure()).advice).toMatch(/redirect URI http:\/\/127.0.0.1:\d+\/callback/);
  await visitor(server, { clientId: 'mine', clientSecret: 'a:b c' }).connection.open();
  expect(server.seen.find(({ url }) => url === '/oauth/token')!.headers.authorization).toBe(
    `Basic ${btoa('mine:a%3Ab%20c')}`,
  );
});

test.each([{}, { clientId: 'mine', clientSecret: 'shh' }])(
  'the client %j sends its secret in the way that the issuer lists first',
  async (login) => {
    const server = await quirky();
    server.metadata.token_endpoint_auth_methods_supported = ['client_secret_post', 'client_secret_basic'];
    server.routes['/oauth/register'] = ({ body }, response) =>
      json(response, { ...JSON.parse(body), client_id: 'mine', client_secret: 'shh' }, 201);
    await visitor(server, login).connection.open();
    expect(server.asked('token')).toMatchObject([{ client_id: 'mine', client_secret: 'shh' }]);
  },
);

test('endpoints, scopes and parameters from the settings replace metadata that is wrong', async () => {
  const server = await quirky();
  const { authorization_endpoint: authorizationEndpoint, token_endpoint: tokenEndpoint } = server.metadata;
  server.metadata = { issuer: `${server.origin}/{tenant}` };
  const login = {
    authorizationEndpoint,
    tokenEndpoint,
    clientId: 'mine',
    scope: 'c',
    params: { audience: 'api' },
  };
  await visitor(server, login).connection.open();
  expect(server.asked('authorize')).toMatchObject([{ scope: 'c', audience: 'api' }]);
  expect(server.asked('token')).toMatchObject([{ client_id: 'mine', audience: 'api' }]);
});

test('nulls in a token response, and an issuer that differs by a slash, are borne', async () => {
  const server = await quirky();
  server.metadata.issuer += '/';
  server.token = { refresh_token: null, scope: null, expires_in: '600' };
  const { connection, steps } = visitor(server);
  await connection.open();
  expect(steps()).toContain('issuer warning');
});

test('a token without a type, or with its scopes in an array, is used with a warning', async () => {
  const server = await quirky();
  server.token = { token_type: undefined, scope: ['a', 'b'] };
  const { connection, ofType } = visitor(server);
  await connection.open();
  expect(ofType('oauth').at(-1)).toMatchObject({
    outcome: 'warning',
    message: expect.stringMatching(/no "token_type".+"scope" is an array/),
    token: { type: 'Bearer', scope: 'a b' },
  });
});

test.each<[string, (server: Quirky) => unknown, RegExp]>([
  ['no PKCE', (it) => delete it.metadata.code_challenge_methods_supported, /supports PKCE/],
  ['another resource', (it) => (it.resource.resource = `${it.origin}/other`), /for another resource/],
  ['another issuer', (it) => (it.metadata.issuer += '/other'), /for another issuer/],
  [
    'a script as its login page',
    (it) => (it.metadata.authorization_endpoint = 'javascript:void 0'),
    /not safe/,
  ],
  ['a file as its login page', (it) => (it.metadata.authorization_endpoint = 'file:///login'), /not safe/],
  ['a file as its issuer', (it) => (it.resource.authorization_servers = ['file:///issuer']), /not safe/],
  ['no token endpoint', (it) => delete it.metadata.token_endpoint, /names no token endpoint/],
  [
    'a huge document',
    (it) => (it.routes[ISSUER] = (_, response) => json(response, 'x'.repeat(2 ** 21))),
    /limit/,
  ],
])('metadata with %s stops the login before anyone is asked', async (_name, spoil, message) => {
  const server = await quirky();
  spoil(server);
  const { failure, offers, opened } = visitor(server);
  expect(await failure()).toMatchObject({ stage: 'authorization', message: expect.stringMatching(message) });
  expect([...offers, ...opened]).toEqual([]);
});

test('the fix for metadata without PKCE works', async () => {
  const server = await quirky();
  delete server.metadata.code_challenge_methods_supported;
  const { fix } = await visitor(server).failure();
  await visitor(server, fix.change.login).connection.open();
  expect(server.asked('authorize')[0].code_challenge_method).toBe('S256');
});

test.each([undefined, 'Bearer'])(
  'a 401 with the challenge %s and no metadata asks for a header',
  async (challenge) => {
    const server = await quirky();
    Object.assign(server, { challenge, routes: { '/mcp': server.routes['/mcp'] } });
    const { failure, offers } = visitor(server);
    expect(await failure()).toMatchObject({
      message: 'The server wants credentials, but offers no OAuth metadata.',
      advice: expect.stringContaining('Authorization: Bearer'),
    });
    expect(server.paths()).toEqual([...new Set(server.paths())]);
    expect(offers).toEqual([]);
  },
);

test.each([
  ['on a redirect to a sign-in page', 302, 'WWW-Authenticate', 'Cloudflare-Access'],
  ['under another name', 401, 'x-amzn-Remapped-WWW-Authenticate', 'Bearer'],
])('a challenge %s is followed', async (_, status, header, scheme) => {
  const server = await quirky();
  server.move('/.well-known/oauth-protected-resource/mcp', '/metadata');
  const served = server.routes['/mcp']!;
  const headers = {
    Location: '/sign-in',
    [header]: `${scheme} resource_metadata="${server.origin}/metadata"`,
  };
  server.routes['/mcp'] = (request, response) =>
    request.headers.authorization ? served(request, response) : response.writeHead(status, headers).end();
  expect(await visitor(server, { method: 'none' }).failure()).toMatchObject({
    stage: 'authorization',
    evidence: expect.arrayContaining([expect.stringContaining(`${header}: ${scheme}`)]),
  });
  await visitor(server).connection.open();
  expect(server.paths()[0]).toBe('/metadata');
  expect(server.paths()).not.toContain('/sign-in');
});

test('the server’s own headers stay away from its issuer', async () => {
  const server = await quirky();
  await visitor(server, {}, {}, { headers: { 'X-Key': 'k' } }).connection.open();
  expect(new Set(server.seen.filter(({ headers }) => headers['x-key']).map(({ url }) => url))).toEqual(
    new Set(['/mcp']),
  );
});
