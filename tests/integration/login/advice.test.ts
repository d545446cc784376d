import { expect, test } from 'vitest';
import { Findings } from '../../../src-main/analysis/rules/findings';
import { withFix } from '../../../src-shared/with-fix';
import { json, type Quirky, quirky } from '../../servers/oauth/quirky';
import { rulesOf } from '../../support/findings';
import { visitor } from './harness';

test.each<[string, (server: Quirky) => unknown, string]>([
  [
    'a firewall that blocks 127.0.0.1',
    ({ routes }) => {
      const register = routes['/oauth/register']!;
      routes['/oauth/register'] = (request, response) =>
        request.body.includes('127.0.0.1')
          ? json(response, { message: 'Forbidden' }, 403)
          : register(request, response);
    },
    'loopback-redirect-refused',
  ],
  [
    'metadata with another issuer',
    (it) => (it.callback.iss = it.metadata.issuer = `${it.origin}/idp`),
    'issuer-mismatch',
  ],
])('the fix for %s works, and a finding stays', async (_, spoil, rule) => {
  const server = await quirky();
  spoil(server);
  const first = visitor(server);
  const before = new Findings(first.recording);
  const { fix } = await first.failure();
  const second = visitor(server, withFix(server.config, fix.change).login);
  const after = new Findings(second.recording);
  await second.connection.open();
  expect([...rulesOf(before), ...rulesOf(after)]).toContain(rule);
});

test('a fix puts no client secret into the recording', async () => {
  const server = await quirky();
  delete server.metadata.code_challenge_methods_supported;
  const { failure, file } = visitor(server, { clientId: 'mine', clientSecret: 'the-client-secret' });
  expect((await failure()).fix.label).toBe('Assume PKCE');
  expect(file()).not.toContain('the-client-secret');
});

test.each([
  ['is used again', false, ['client-1', 'client-1']],
  ['is replaced before the browser opens, if the issuer has forgotten it', true, ['client-1', 'client-3']],
])('a registered client %s', async (_, forgets, clients) => {
  const server = await quirky();
  server.token = { refresh_token: undefined };
  const first = visitor(server);
  await first.connection.open();
  const { redirect_uri: redirectUri } = server.asked('authorize')[0];
  server.accepted.clear();
  const authorize = server.routes['/oauth/authorize']!;
  server.routes['/oauth/authorize'] = (request, response) =>
    forgets && request.url.includes('client-1')
      ? json(response, { message: 'Unknown client' }, 422)
      : authorize(request, response);

  const { connection, recording, opened } = visitor(server, { redirectUri, waitSeconds: 5 });
  const findings = new Findings(recording);
  await connection.open();
  expect([...first.opened, ...opened].map((url) => new URL(url).searchParams.get('client_id'))).toEqual(
    clients,
  );
  expect(rulesOf(findings).includes('client-forgotten')).toBe(forgets);
});
