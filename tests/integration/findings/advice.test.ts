import { dirname } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withFix } from '../../../src-shared/with-fix';
import { runCli } from '../../support/cli';
import { client, connected, scripted } from '../../support/connection';
import { nodeServer, serverArgs } from '../../support/servers';
import { tempFile } from '../../support/temp';

const failureOf = (server) =>
  client(server)
    .connection.open()
    .then(
      () => undefined,
      (error) => error.failure,
    );

test('the fix for a server that refuses unknown capabilities works', async () => {
  const server = scripted(`serveLines({ initialize: (params) => {
    const [field] = Object.keys(params.capabilities.elicitation);
    if (field) throw new RpcError(-32603, 'Unrecognized field "' + field + '" (class McpSchema$ClientCapabilities$Elicitation)');
    return { protocolVersion: params.protocolVersion, capabilities: {} };
  } })`);
  const { fix } = await failureOf(server);
  expect((await connected(withFix(server, fix.change))).connection.status).toBe('ready');

  const own = await failureOf({ ...server, capabilities: { elicitation: { url: {} } } });
  expect([own.fix, own.advice]).toEqual([undefined, expect.stringContaining('without "url"')]);
});

test('the fix for a ~ in an argument works, and is recorded without the other arguments’ secrets', async () => {
  const home = dirname(scripted('serveLines({})').args![0]);
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const server = nodeServer('tilde', ['~/server.mjs', '--api-key=the-secret-key']);
  const { connection, ofType } = client(server);
  await expect(connection.open()).rejects.toThrow('exited');
  expect(connection.failure?.advice).toMatch(/^Only a shell expands ~/);
  expect(JSON.stringify(ofType('connection'))).not.toContain('the-secret-key');
  expect((await connected(withFix(server, connection.failure!.fix!.change))).connection.status).toBe('ready');
});

test('the command line folds what server/discover makes a server log', async () => {
  const server = scripted(`serveLines({ 'server/discover': () => {
    console.error('my banner\\nFailed to validate request: 1 error\\nPingRequest.method\\n  Input should be ping');
    throw new RpcError(-32602, 'Invalid request parameters');
  } })`);
  const record = tempFile('noisy.wirelens');
  const { stderr } = await runCli(['info', '--record', record, ...serverArgs(server)]);
  expect(stderr).toMatch(/my banner\nnote: server\/discover made this legacy server log/);
  const { stdout } = await runCli(['log', record]);
  expect(stdout).toContain('3 lines caused by server/discover');
  expect(stderr + stdout).not.toContain('PingRequest');
  expect((await runCli(['log', record, '--filter', 'method:server/discover'])).stdout).toContain(
    'PingRequest',
  );
});
