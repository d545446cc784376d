import { once } from 'node:events';
import { get } from 'node:http';
import { expect, test, vi } from 'vitest';
import { json, quirky } from '../../servers/oauth/quirky';
import { browse } from '../../support/login';
import { visitor } from './harness';

const redirectOf = (url: string) => new URL(url).searchParams.get('redirect_uri')!;

test.each([
  [{ error: 'access_denied', error_description: 'No' }, 'The authorization was refused: access_denied (No).'],
  [{ state: 'forged' }, 'The callback is not from this authorization: its state is wrong.'],
  [
    { state: 'forged', error: 'call_this_number' },
    'The callback is not from this authorization: its state is wrong.',
  ],
  [{ iss: 'urn:other', error: 'call_this_number' }, 'The callback is from another issuer: "urn:other".'],
  [{ code: '' }, 'The callback has neither a code nor an error.'],
])('the callback %j ends the login with nothing asked for or saved', async (callback, message) => {
  const server = await quirky();
  server.callback = callback;
  const { failure, saved, ofType } = visitor(server);
  expect((await failure()).message).toBe(message);
  expect(ofType('oauth').at(-1)).toMatchObject({
    step: 'callback',
    outcome: 'failed',
    expected: expect.any(String),
  });
  expect(server.asked('token')).toEqual([]);
  expect((await saved()).grant).toBeUndefined();
});

test('a cancelled authorization ends, and frees its port', async () => {
  const openBrowser = vi.fn();
  const { failure, saved } = visitor(await quirky(), { waitSeconds: 0.05 }, { openBrowser });
  expect((await failure()).message).toMatch(/^The browser did not come back/);
  expect((await saved()).grant).toBeUndefined();
  await expect(fetch(redirectOf(openBrowser.mock.calls[0][0]))).rejects.toThrow();
});

test('the listener turns away a foreign Host or Origin, and goes on waiting', async () => {
  const server = await quirky();
  const openBrowser = vi.fn();
  const connecting = visitor(server, {}, { openBrowser }).connection.open();
  const url = await vi.waitUntil(() => openBrowser.mock.calls[0]?.[0], 20_000);
  const forged = `${redirectOf(url)}?code=x&state=${new URL(url).searchParams.get('state')}`;
  const statusOf = async (address: string, headers = {}) =>
    (await once(get(address, { headers }), 'response'))[0].statusCode;
  expect(await statusOf(forged, { Host: 'rebound.test' })).toBe(403);
  expect(await statusOf(forged, { Origin: 'https://page.test' })).toBe(403);
  expect(await statusOf(new URL('/favicon.ico', forged).href)).toBe(404);
  expect((await browse(url)).text).toContain('You can close this tab.');
  await connecting;
  expect(server.asked('token')).toMatchObject([{ code: 'the-secret-code' }]);
});

test('a port that is taken is named', async () => {
  const server = await quirky();
  const { message } = await visitor(server, { redirectUri: `${server.origin}/callback` }).failure();
  expect(message).toBe(`Port ${new URL(server.origin).port} is not free for the authorization callback.`);
});

test('a refusal that quotes the code and the secret is masked', async () => {
  const server = await quirky();
  server.routes['/oauth/token'] = ({ body }, response) =>
    json(response, { error: 'invalid_grant', error_description: `${body} with the-client-secret` }, 400);
  const { failure, file } = visitor(server, { clientId: 'mine', clientSecret: 'the-client-secret' });
  const told = JSON.stringify(await failure());
  expect(told).toContain('invalid_grant');
  for (const secret of ['the-secret-code', 'the-client-secret', server.asked('token')[0].code_verifier])
    expect(told + file()).not.toContain(secret);
});

test('no clock runs while the user takes their time, and the probe is not taken for ignored', async () => {
  const server = await quirky();
  const dawdle = { offer: () => new Promise<void>((resolve) => setTimeout(resolve, 2500)) };
  const limits = { timeoutSeconds: 2, connectTimeoutSeconds: 2 };
  const { connection, methods, call } = visitor(server, {}, dawdle, limits);
  await connection.open();
  await call('b');
  expect(methods()).toEqual(['server/discover', 'tools/call']);
});
