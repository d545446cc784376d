import { copyFileSync, existsSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { recallLegacy } from '../../../src-main/connect/client/saved-eras';
import { saveServer } from '../../../src-main/connect/config/saved-servers';
import { JSON_TYPE, serveHttp } from '../../servers/transports/http-fixture';
import { connected, scripted } from '../../support/connection';
import { tempDir } from '../../support/temp';

beforeEach(() => void (process.env.WIRELENS_HOME = tempDir()));
const erasFile = () => join(process.env.WIRELENS_HOME!, 'eras.json');

/** The requests of the handshake, and the protocol version that it ends with. */
async function handshakeWith(server) {
  const { connection, conversation, methods } = await connected(server, { remembersEra: true });
  await connection.close();
  return [
    ...methods().filter((method) => !method.startsWith('notif')),
    conversation.peer?.protocolVersion,
  ].join(' ');
}
const DETECTED = 'server/discover initialize 2025-11-25';
const RECALLED = 'initialize 2025-11-25';

async function changingServer() {
  const state = { modern: false, legacy: true, version: '1' };
  const { url } = await serveHttp(({ body }, response) => {
    const { id, method } = JSON.parse(body || '{}');
    if (id === undefined) return response.writeHead(body ? 202 : 405).end();
    const result = {
      protocolVersion: '2025-11-25',
      supportedVersions: ['2026-07-28'],
      capabilities: {},
      serverInfo: { name: 'a', version: state.version },
    };
    const outcome = (method === 'initialize' ? state.legacy : state.modern)
      ? { result }
      : { error: { code: -32601, message: 'No' } };
    return response.writeHead(200, JSON_TYPE).end(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
  });
  const server = { name: 'changing', url };
  await saveServer(server);
  expect(await handshakeWith(server)).toBe(DETECTED);
  return { server, state };
}

test('a saved legacy server gets server/discover once, and again after its file changes or at a restart', async () => {
  const server = scripted('serveLines({})');
  await saveServer(server);
  const saved = readFileSync(join(process.env.WIRELENS_HOME!, 'servers.json'));
  expect([await handshakeWith(server), await handshakeWith(server)]).toEqual([DETECTED, RECALLED]);
  expect(readFileSync(join(process.env.WIRELENS_HOME!, 'servers.json'))).toEqual(saved);
  utimesSync(server.args![0], 1, 1);
  expect(await handshakeWith(server)).toBe(DETECTED);

  const { connection, methods } = await connected(server, { remembersEra: true });
  await connection.open();
  expect(methods().indexOf('server/discover')).toBe(2);
});

test.each([
  ['refuses initialize', { legacy: false }],
  ['names another version of itself', { version: '2' }],
])('a server that turns modern and %s is found out at once', async (_, change) => {
  const { server, state } = await changingServer();
  Object.assign(state, change, { modern: true });
  expect(await handshakeWith(server)).toBe('initialize server/discover 2026-07-28');
  expect(await handshakeWith(server)).toBe('server/discover 2026-07-28');
});

test('a server that turns modern with no sign of it is found out after a day', async () => {
  const { server, state } = await changingServer();
  state.modern = true;
  expect(await handshakeWith(server)).toBe(RECALLED);
  vi.setSystemTime(Date.now() + 25 * 3600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await handshakeWith(server)).toBe('server/discover 2026-07-28');
});

test('nothing is kept of a server that is not saved, and a damaged file is passed over', async () => {
  await handshakeWith(scripted('serveLines({})'));
  expect(existsSync(erasFile())).toBe(false);
  const { server } = await changingServer();
  writeFileSync(erasFile(), '{"servers":');
  expect(await handshakeWith(server)).toBe(DETECTED);
});

test('a version 1 file is read', async () => {
  copyFileSync(new URL('../../samples/eras-v1.json', import.meta.url), erasFile());
  vi.setSystemTime('2026-12-01T11:00:00Z');
  onTestFinished(() => void vi.useRealTimers());
  expect(await recallLegacy({ name: 'orders', url: 'http://127.0.0.1:3000/mcp' })).toMatch(/^[\da-f]{64}$/);
});
