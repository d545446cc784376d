import { describe, expect, test } from 'vitest';
import { EVENT_STREAM, JSON_TYPE, serveHttp } from '../../servers/transports/http-fixture';
import { client, connected, firstText, scripted } from '../../support/connection';
import { nodeServer, sdkStdio, startEverything, startSdkHttp } from '../../support/servers';

const FALLBACK = ['server/discover', 'initialize', 'notifications/initialized'];

describe('over stdio', () => {
  test.each([
    ['modern', '2026-07-28', ['server/discover']],
    ['both', '2026-07-28', ['server/discover']],
    ['legacy', '2025-11-25', ['server/discover', 'initialize']],
  ] as const)('an SDK server of the era "%s" is spoken to in %s', async (era, version, handshake) => {
    const { conversation, methods, call } = await connected(sdkStdio(era));
    expect(conversation.peer?.protocolVersion).toBe(version);
    expect(methods().slice(0, handshake.length)).toEqual(handshake);
    expect(firstText(await call('echo', { message: 'hi' }))).toBe('Echo: hi');
  });

  test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'] as const)(
    'pinning %s skips the probe',
    async (protocol) => {
      const { conversation, methods } = await connected(scripted('serveLines({})', { protocol }));
      expect(conversation.peer?.protocolVersion).toBe(protocol);
      expect(methods()).toEqual(FALLBACK.slice(1));
    },
  );

  test.each([
    ['silence', '() => NO_RESPONSE'],
    ['-32601', `() => { throw new RpcError(-32601, 'no') }`],
    ['-32602', `() => { throw new RpcError(-32602, 'no') }`],
    ['an empty result', '() => ({})'],
    [
      'a parse error with no id',
      `() => send({ id: null, error: { code: -32700, message: 'x' } }).then(() => NO_RESPONSE)`,
    ],
  ])('a probe that gets %s is followed by initialize', async (_, handler) => {
    const { conversation, methods, ofType } = await connected(
      scripted(`serveLines({ 'server/discover': ${handler} })`),
    );
    expect(conversation.peer?.protocolVersion).toBe('2025-11-25');
    expect(methods()).toEqual(FALLBACK);
    expect(ofType('process-start')).toHaveLength(1);
  });

  test('a server that exits on the probe is started afresh, and not probed on a restart', async () => {
    const { connection, methods, ofType } = await connected(
      scripted(`serveLines({ 'server/discover': () => process.exit(1) })`),
    );
    expect(ofType('process-start')).toHaveLength(2);
    await connection.open();
    expect(methods()).toEqual([...FALLBACK, ...FALLBACK.slice(1)]);
  });

  test.each([
    ['modern', '2026-07-28'],
    ['both', '2026-07-28'],
    ['legacy', '2025-11-25'],
  ] as const)('a slow starter of the era "%s" is neither killed nor mislabelled', async (era, version) => {
    const stall = 'data:text/javascript,await new Promise((done) => setTimeout(done, 2300))';
    const { conversation, ofType, call } = await connected(
      nodeServer('slow', ['--import', stall, ...sdkStdio(era).args!]),
    );
    expect(conversation.peer?.protocolVersion).toBe(version);
    expect(ofType('process-start')).toHaveLength(1);
    expect(firstText(await call('echo', { message: 'hi' }))).toBe('Echo: hi');
  });

  test.each([
    ['legacy', '2026-07-28'],
    ['modern', '2025-11-25'],
  ] as const)('a %s server with %s pinned fails with a way out', async (era, protocol) => {
    await expect(client(sdkStdio(era, { protocol })).connection.open()).rejects.toMatchObject({
      failure: { stage: 'revision', fix: { change: { protocol: 'auto' } } },
    });
  });

  test('an older protocol version that the server picks is taken', async () => {
    const { conversation } = await connected(
      scripted(`serveLines({ initialize: initializeAs('old', {}, ['2024-11-05']) })`),
    );
    expect(conversation.sender.protocolVersion).toBe('2024-11-05');
  });

  test('a server that never responds fails at the time limit and is ended', async () => {
    const { connection, ofType } = client(scripted('process.stdin.resume()', { connectTimeoutSeconds: 0.5 }));
    await expect(connection.open()).rejects.toMatchObject({ failure: { stage: 'answer' } });
    await expect.poll(() => ofType('process-exit')).toHaveLength(1);
  });
});

describe('over HTTP', () => {
  test.each([
    ['modern', '2026-07-28'],
    ['both', '2026-07-28'],
    ['legacy', '2025-11-25'],
  ] as const)('an SDK server of the era "%s" is spoken to in %s', async (era, version) => {
    const { conversation, call } = await connected((await startSdkHttp(era)).config);
    expect(conversation.peer?.protocolVersion).toBe(version);
    expect(firstText(await call('echo', { message: 'hi' }))).toBe('Echo: hi');
  });

  test('the old HTTP+SSE transport is found without being named', async () => {
    const { conversation, call } = await connected((await startEverything('sse')).config);
    expect(conversation.sender.channel.kind).toBe('sse');
    expect(firstText(await call('echo', { message: 'hi' }))).toBe('Echo: hi');
  });

  test('an old HTTP+SSE server that opens its stream for a POST too is found', async () => {
    let stream: any;
    const { url } = await serveHttp(({ url: path, body }, response) => {
      if (path !== '/messages') {
        stream = response.writeHead(200, EVENT_STREAM);
        return stream.write('event: endpoint\ndata: /messages\n\n');
      }
      response.writeHead(202).end();
      const { id } = JSON.parse(body);
      const result = { protocolVersion: '2024-11-05', capabilities: {} };
      return id && stream.write(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`);
    });
    const { conversation } = await connected({ name: 'old', url });
    expect([conversation.sender.channel.kind, conversation.sender.protocolVersion]).toEqual([
      'sse',
      '2024-11-05',
    ]);
  });

  test('a wrong path is tried once each way, and is not taken for a server that the probe ended', async () => {
    const { url } = await serveHttp((_, response) => response.writeHead(404).end());
    const { connection, methods, ofType } = client({ name: 'lost', url });
    await expect(connection.open()).rejects.toThrow('404');
    expect(methods().slice(0, 2)).toEqual(['server/discover', 'initialize']);
    expect(ofType('connection').filter(({ event }) => event === 'fallback')).toHaveLength(2);
  });

  test('a modern server’s reason for refusing the probe is not lost behind its refusal of initialize', async () => {
    const { url } = await serveHttp(({ body }, response) => {
      const { id, method } = JSON.parse(body || '{}');
      const error =
        method === 'server/discover'
          ? { code: -32021, message: 'Needs more', data: { requiredCapabilities: { x: {} } } }
          : { code: -32601, message: 'No such method' };
      response.writeHead(400, JSON_TYPE).end(JSON.stringify({ jsonrpc: '2.0', id, error }));
    });
    await expect(client({ name: 'strict', url }).connection.open()).rejects.toMatchObject({
      failure: {
        message: 'The server refused server/discover: Needs more (-32021)',
        evidence: expect.arrayContaining(['{"requiredCapabilities":{"x":{}}}']),
      },
    });
  });

  /** A legacy server whose response to server/discover the test writes. Its sessions can be forgotten. */
  async function oldServer(onProbe: (response: any) => unknown) {
    const state = { session: 0, calls: 0 };
    const server = await serveHttp(({ method: verb, body, headers }, response) => {
      if (verb !== 'POST') return response.writeHead(405).end();
      const { id, method } = JSON.parse(body);
      const respond = (result: object, more = {}) =>
        response
          .writeHead(200, { ...JSON_TYPE, ...more })
          .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
      if (method === 'server/discover') return onProbe(response);
      if (method === 'initialize') {
        const result = {
          protocolVersion: '2025-06-18',
          capabilities: {},
          serverInfo: { name: 'old', version: '1' },
        };
        return respond(result, { 'Mcp-Session-Id': `s${++state.session}` });
      }
      if (headers['mcp-session-id'] !== `s${state.session}`) return response.writeHead(404).end();
      if (id === undefined) return response.writeHead(202).end();
      return respond({ content: [{ type: 'text', text: `call ${++state.calls}` }] });
    });
    return { state, config: { name: 'old', url: server.url } };
  }

  test.each<[string, (response: any) => unknown]>([
    ...[400, 401, 403, 404, 405, 500, 202].map((status): [string, any] => [
      `a bare ${status}`,
      (response: any) => response.writeHead(status).end(),
    ]),
    ['an HTML page', (response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('<p>hi')],
    ['a stream that ends empty', (response) => response.writeHead(200, EVENT_STREAM).end()],
    ['a reset', (response) => response.destroy()],
    ['silence', () => {}],
  ])('a probe that gets %s is followed by initialize', async (_, onProbe) => {
    const { conversation, call } = await connected((await oldServer(onProbe)).config);
    expect(conversation.peer?.protocolVersion).toBe('2025-06-18');
    expect(firstText(await call('any'))).toBe('call 1');
  });

  test('a forgotten session is renewed, and the call that met it is not repeated', async () => {
    const { state, config } = await oldServer((response) => response.writeHead(400).end());
    const { call, methods } = await connected(config);
    state.session++;
    await expect(call('any')).rejects.toThrow(/session/i);
    expect(firstText(await call('any'))).toBe('call 1');
    expect(methods().filter((method) => method === 'initialize')).toHaveLength(2);
  });
});
