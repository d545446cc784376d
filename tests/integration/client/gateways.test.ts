import { expect, test } from 'vitest';
import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { EVENT_STREAM, JSON_TYPE, type Seen, serveHttp } from '../../servers/transports/http-fixture';
import { connected, firstText } from '../../support/connection';

type Gateway = (request: Seen & { rpc?: string; id?: number }, response: ServerResponse) => unknown;

/** A legacy server with sessions. It sees no request that `gateway` has ended. */
async function behind(gateway: Gateway) {
  const state = { session: 0, calls: 0 };
  const server = await serveHttp((request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method } = JSON.parse(request.body);
    if (method === 'server/discover') return response.writeHead(400).end();
    gateway({ ...request, rpc: method, id }, response);
    if (response.writableEnded) return undefined;
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'initialize') response.setHeader('Mcp-Session-Id', `s${++state.session}`);
    const result =
      method === 'initialize'
        ? { protocolVersion: '2025-06-18', capabilities: {} }
        : { content: [{ type: 'text', text: `call ${++state.calls}` }] };
    return response.writeHead(200, JSON_TYPE).end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  return { ...server, state, config: { name: 'behind', url: server.url } };
}

const rpcError = (id: unknown, code: number, message: string) =>
  JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } });

test('a cookie goes back beside the user’s own, stays out of the recording, and ends with the connection', async () => {
  const { config, seen } = await behind(({ rpc, headers }, response) => {
    if (rpc === 'initialize')
      response.setHeader('Set-Cookie', [
        'node=instance-one; Path=/',
        'own=theirs',
        'far=x; Path=/other',
        'gone=x; Max-Age=0',
      ]);
    if (rpc === 'prompts/list')
      response.writeHead(500).end(`Cannot route ${headers.cookie?.split('node=')[1]}`);
  });
  const { call, connection, recording } = await connected({ ...config, headers: { cookie: 'own=mine' } });
  await call('any');
  expect(seen.findLast(({ body }) => body.includes('tools/call'))?.headers.cookie).toBe(
    'own=mine; node=instance-one',
  );
  await expect(connection.request('prompts/list')).rejects.toThrow('500');
  recording.flush();
  expect(readFileSync(recording.path, 'utf8')).not.toContain('instance-one');

  await connected(config);
  expect(seen.findLast(({ body }) => body.includes('"initialize"'))?.headers.cookie).toBeUndefined();
});

test('a cookie does not follow a redirect to another port', async () => {
  const inner = await behind(() => {});
  const outer = await serveHttp((_, response) =>
    response.writeHead(307, { Location: inner.url, 'Set-Cookie': 'a=b' }).end(),
  );
  await connected({ name: 'outer', url: outer.url });
  expect(outer.seen[1].headers.cookie).toBe('a=b');
  expect(inner.seen.filter(({ headers }) => headers.cookie)).toEqual([]);
});

test.each<[string, number, (id: unknown) => string, object?]>([
  ['a bare 401', 401, () => 'Unauthorized: Session not found'],
  ['403', 403, () => 'Invalid session ID'],
  ['410', 410, () => ''],
  ['500', 500, (id) => rpcError(id, -32603, 'Session abc has expired')],
  ['200', 200, (id) => rpcError(id, -32001, 'Session not found'), JSON_TYPE],
  ['200 on a stream', 200, (id) => `data: ${rpcError(id, -32000, 'Unknown session')}\n\n`, EVENT_STREAM],
])(
  'a session that is lost under %s is renewed, and the call is not sent again',
  async (_, status, body, head) => {
    const { config, state, seen } = await behind(({ rpc, id, headers }, response) => {
      if (rpc === 'tools/call' && headers['mcp-session-id'] === 's1')
        response.writeHead(status, { ...head }).end(body(id));
    });
    const { call, methods } = await connected(config);
    await call('first').catch(() => {});
    expect(firstText(await call('second'))).toBe('call 1');
    expect(methods().filter((method) => method === 'tools/call')).toHaveLength(2);
    expect(state.session).toBe(2);
    expect(seen.filter(({ url }) => url !== '/mcp')).toEqual([]);
  },
);

test.each([
  [200, -32602, 'Session not found'],
  [500, -32603, 'Cannot open a database session'],
])('%i with the error %i "%s" leaves the session alone', async (status, code, message) => {
  const { config, state } = await behind(({ rpc, id }, response) => {
    if (rpc === 'tools/call') response.writeHead(status, JSON_TYPE).end(rpcError(id, code, message));
  });
  const { call } = await connected(config);
  await call('first');
  await call('second');
  expect(state.session).toBe(1);
});

test('a session that a notification finds lost is renewed too', async () => {
  const { config, state } = await behind(
    ({ rpc }, response) => rpc === 'notifications/x' && response.writeHead(404).end(),
  );
  const { conversation, call } = await connected(config);
  await conversation.sender.notify('notifications/x');
  await call('any');
  expect(state.session).toBe(2);
});

test('a server that loses every session is not asked for new ones for ever', async () => {
  const { config } = await behind(
    ({ rpc }, response) => rpc === 'tools/list' && response.writeHead(404).end(),
  );
  const { connection } = await connected(config, {
    onReady: (conversation) => void conversation.list('tools').catch(() => {}),
  });
  await expect.poll(() => connection.failure?.message, { timeout: 10_000 }).toMatch(/has lost 10 sessions/);
});

test('a body whose Content-Encoding is stale is read as it is, with a notice', async () => {
  const { config } = await behind((_, response) => response.setHeader('Content-Encoding', 'gzip'));
  const { call, ofType } = await connected(config);
  expect(firstText(await call('any'))).toBe('call 1');
  expect(ofType('connection').at(-1)).toMatchObject({ workaround: 'stale-encoding' });
});
