import { brotliCompressSync, createGzip, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { EVENT_STREAM, JSON_TYPE, serveHttp } from '../../servers/transports/http-fixture';
import { respondedWith, open } from './harness';

const RESPONSE = '{"jsonrpc":"2.0","id":1,"result":{"n":9007199254740993,"f":1.0}}';
const ERROR = '{"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"No"}}';
const NOTE = '{"jsonrpc":"2.0","method":"note"}';

describe('responses', () => {
  test('an exchange is recorded in order, exactly, with its secrets masked', async () => {
    const server = await serveHttp((_, response) =>
      response.writeHead(200, { ...JSON_TYPE, 'Set-Cookie': 'hunter2' }).end(RESPONSE),
    );
    const url = `http://ann:hunter2%40@127.0.0.1:${server.port}/mcp?token=hunter2`;
    const link = await open({ url, headers: { 'X-Key': 'hunter2\n', 'X-Drop': '1' } });
    const delivery = await link.send('{"a":1.0}', {
      seq: 9,
      headers: { 'x-drop': null, accept: 'text/plain' },
    });
    expect(delivery).toMatchObject({ final: true, status: 200 });
    expect(server.seen[0]).toMatchObject({
      url: '/mcp?token=hunter2',
      body: '{"a":1.0}',
      headers: { 'x-key': 'hunter2', accept: 'text/plain', authorization: `Basic ${btoa('ann:hunter2@')}` },
    });
    expect(server.seen[0]?.headers).not.toHaveProperty('x-drop');
    expect(link.records).toMatchObject([
      { type: 'http-request', method: 'POST', frame: 9 },
      {
        type: 'http-response',
        http: 1,
        status: 200,
        headers: expect.arrayContaining([['Set-Cookie', '***']]),
      },
      { type: 'frame', http: 1, text: RESPONSE },
    ]);
    expect(JSON.stringify(link.records)).not.toContain('hunter2');
  });

  test('everything on an event stream is recorded, invalid UTF-8 included', async () => {
    const stream = `: hi\nretry: 5\nid: 1\ndata:\n\noops\nevent: tick\ndata: 1\n\ndata: "\xe9"\n\nid: 2\ndata: ${RESPONSE}\n\n`;
    const { records } = await respondedWith(200, EVENT_STREAM, Buffer.from(stream, 'latin1'));
    expect(records.slice(2)).toMatchObject([
      { type: 'sse', kind: 'comment', text: 'hi' },
      { type: 'sse', kind: 'retry', text: '5' },
      { type: 'sse', kind: 'event', id: '1', text: '' },
      { type: 'sse', kind: 'stray', text: 'oops' },
      { type: 'sse', kind: 'event', event: 'tick', text: '1' },
      { type: 'frame', base64: 'Iuki' },
      { type: 'frame', text: RESPONSE, sse: { id: '2' } },
      { type: 'http-end', by: 'server' },
    ]);
  });

  test.each([
    ['a wrong status', 500, JSON_TYPE, RESPONSE],
    ['a wrong content type', 200, { 'Content-Type': 'text/html' }, RESPONSE],
    ['events labelled as JSON', 200, JSON_TYPE, `event: message\ndata: ${RESPONSE}\n\n`],
    ['JSON labelled as events', 200, EVENT_STREAM, RESPONSE],
    ['an odd event name', 200, EVENT_STREAM, `event: result\ndata: ${RESPONSE}\n\n`],
    ['gzip', 200, { 'Content-Encoding': 'gzip' }, gzipSync(RESPONSE)],
    ['deflate', 200, { 'Content-Encoding': 'deflate' }, deflateSync(RESPONSE)],
    ['Brotli', 200, { 'Content-Encoding': 'br' }, brotliCompressSync(RESPONSE)],
  ])('a message is a frame despite %s', async (_, status, headers, body) => {
    expect((await respondedWith(status, headers, body)).texts()).toEqual([RESPONSE]);
  });

  test('a compressed stream is read while it is open', async () => {
    const server = await serveHttp((_, response) => {
      const gzip = createGzip();
      gzip.pipe(response.writeHead(200, { ...EVENT_STREAM, 'Content-Encoding': 'gzip' }));
      gzip.write(`data: ${NOTE}\n\n`);
      gzip.flush();
    });
    const link = await open({ url: server.url });
    void link.send('{}');
    await expect.poll(link.texts).toEqual([NOTE]);
  });

  test('a body that is not compressed as it claims is a failure that says so', async () => {
    const { delivery } = await respondedWith(200, { 'Content-Encoding': 'gzip' }, 'damaged');
    expect(delivery.failure).toMatchObject({
      message: expect.stringMatching(/Content-Encoding/),
      advice: expect.stringMatching(/compression off/),
    });
  });

  test('a message that lacks its blank line is recorded while the stream stays open', async () => {
    const server = await serveHttp((_, response) =>
      response.writeHead(200, EVENT_STREAM).write(`data: ${RESPONSE}\n`),
    );
    const link = await open({ url: server.url });
    void link.send('{}');
    await expect.poll(() => link.all('frame')).toMatchObject([{ text: RESPONSE, unterminated: true }]);
  });

  test.each([404, 200])('a web page under %i is named, not dumped', async (status) => {
    const page = '<!doctype html><title>Shop</title><div>Lots of markup</div>';
    const { delivery, all } = await respondedWith(status, { 'Content-Type': 'text/html' }, page);
    expect(delivery.failure).toMatchObject({
      stage: 'http',
      message: expect.stringContaining(`HTTP ${status}`),
    });
    expect(JSON.stringify(delivery.failure)).not.toContain('<');
    expect(all('http-body')[0]?.text).toBe(page);
  });

  test('an OAuth error is a body, and a 401 asks for credentials', async () => {
    const { delivery, texts } = await respondedWith(
      401,
      JSON_TYPE,
      '{"error":"invalid_token","error_description":"Expired"}',
    );
    expect(texts()).toEqual([]);
    expect(delivery.failure).toMatchObject({
      stage: 'authorization',
      evidence: expect.arrayContaining(['Expired']),
    });
    expect(delivery.failure?.advice).toMatch(/header/);
  });

  test('a stream that is dropped keeps what came and fails the delivery', async () => {
    const server = await serveHttp((_, response) =>
      response.writeHead(200, EVENT_STREAM).write(`data: ${NOTE}\n\ndata: {"cut`, () => response.destroy()),
    );
    const link = await open({ url: server.url });
    expect(await link.send('{}')).toMatchObject({ final: true, failure: { stage: 'lost' } });
    expect(link.texts()).toEqual([NOTE, '{"cut']);
    expect(link.records.at(-1)).toMatchObject({ type: 'http-end', by: 'error' });
  });

  test.each([true, false])('aborting closes the response (headers sent: %s)', async (sendsHeaders) => {
    let closed = false;
    const server = await serveHttp((_, response) => {
      response.on('close', () => (closed = true));
      if (sendsHeaders) response.writeHead(200, EVENT_STREAM).flushHeaders();
    });
    const link = await open({ url: server.url });
    const caller = new AbortController();
    const delivery = link.send('{}', { signal: caller.signal });
    await expect.poll(() => server.seen.length + link.records.length).toBe(sendsHeaders ? 3 : 2);
    caller.abort();
    expect((await delivery).failure).toBeUndefined();
    expect(link.records.at(-1)).toMatchObject({ type: 'http-end', by: 'client' });
    await expect.poll(() => closed).toBe(true);
  });

  test('a 12 MiB response and a burst of events arrive whole', async () => {
    const big = `{"jsonrpc":"2.0","id":1,"result":"${'x'.repeat(12 * 2 ** 20)}"}`;
    const { texts } = await respondedWith(
      200,
      EVENT_STREAM,
      `data: ${NOTE}\n\n`.repeat(20_000) + `data: ${big}\n\n`,
    );
    expect(texts().length).toBe(20_001);
    expect(texts().at(-1) === big).toBe(true);
  });
});

test.each([
  [403, { 'WWW-Authenticate': 'Bearer error="insufficient_scope", scope="b"' }, 'lacks the scope b.'],
  [403, {}, 'Host or Origin'],
  [421, {}, 'allowed hosts'],
  [400, {}, 'a session that they have forgotten'],
])('a refusal with %i and %j gets its likely cause', async (status, headers, cause) => {
  const server = await serveHttp((request, response) =>
    request.body === 'first'
      ? response.writeHead(200, { 'Mcp-Session-Id': 's1' }).end()
      : response.writeHead(status, headers).end(),
  );
  const link = await open({ url: server.url });
  await link.send('first');
  expect((await link.send('second')).failure?.advice).toContain(cause);
});

describe('sessions and streams', () => {
  test.each([
    [404, '', true],
    [400, '{"jsonrpc":"2.0","error":{"code":-32000,"message":"No valid session ID"}}', true],
    [400, ERROR, false],
    [404, '{"jsonrpc":"2.0","id":1,"error":{"code":-32601,"message":"No such method"}}', false],
  ])('%i %s ends the session: %s', async (status, body, ends) => {
    const server = await serveHttp((request, response) =>
      request.body === 'first'
        ? response.writeHead(200, { 'Mcp-Session-Id': 's1' }).end()
        : response.writeHead(status).end(body),
    );
    const link = await open({ url: server.url });
    await link.send('first');
    expect((await link.send('second')).sessionLost ?? false).toBe(ends);
    await link.send('third');
    expect(server.seen.map(({ headers }) => headers['mcp-session-id'])).toEqual([
      undefined,
      's1',
      ends ? undefined : 's1',
    ]);
  });

  test('closing ends the GET stream and sends DELETE, without waiting for ever on it', async () => {
    const server = await serveHttp(({ method }, response) => {
      if (method === 'POST') response.writeHead(200, { 'Mcp-Session-Id': 's1' }).end();
      if (method === 'GET') response.writeHead(200, EVENT_STREAM).write(`data: ${NOTE}\n\n`);
    });
    const link = await open({ url: server.url });
    await link.send('{}');
    link.transport.listen?.({ 'MCP-Protocol-Version': '2025-11-25' });
    await expect.poll(link.texts).toEqual([NOTE]);
    await link.transport.close();
    const headers = { 'mcp-session-id': 's1', 'mcp-protocol-version': '2025-11-25' };
    expect(server.seen.slice(1)).toMatchObject([
      { method: 'GET', headers },
      { method: 'DELETE', headers },
    ]);
    expect(link.all('http-end').map(({ by }) => by)).toEqual(['client', 'client']);
  });

  test('the GET stream comes back with Last-Event-ID, and is given up with a notice', async () => {
    const server = await serveHttp(({ headers }, response) =>
      response
        .writeHead(200, EVENT_STREAM)
        .end(headers['last-event-id'] ? '' : `retry: 1\nid: e1\ndata: ${NOTE}\n\n`),
    );
    const link = await open({ url: server.url });
    link.transport.listen?.({});
    await expect.poll(link.notices).toEqual([expect.stringContaining('no GET stream')]);
    expect(server.seen.map(({ headers }) => headers['last-event-id'])).toEqual([
      undefined,
      ...Array(5).fill('e1'),
    ]);
    expect(link.losses).toEqual([]);
  });

  test('a POST stream is resumed after its retry time, from the last whole event', async () => {
    const times: number[] = [];
    const server = await serveHttp(({ method }, response) => {
      times.push(performance.now());
      response.writeHead(200, EVENT_STREAM);
      if (method === 'POST') response.end('retry: 600\nid: e1\ndata:\n\nid: e2\ndata: {"cut');
      else response.write(`id: e2\ndata: ${RESPONSE}\n\n`);
    });
    const link = await open({ url: server.url });
    const delivery = await link.send('{}', { shouldResume: () => !link.texts().includes(RESPONSE) });
    expect(delivery.failure).toBeUndefined();
    expect(link.texts()).toContain(RESPONSE);
    expect(server.seen[1]?.headers['last-event-id']).toBe('e1');
    expect(times[1]! - times[0]!).toBeGreaterThan(550);
  });

  test.each([405, 503])('resuming stops when GET gets %i', async (status) => {
    const server = await serveHttp(({ method }, response) =>
      method === 'POST'
        ? response.writeHead(200, EVENT_STREAM).end('retry: 1\nid: e1\ndata:\n\n')
        : response.writeHead(status).end(),
    );
    const link = await open({ url: server.url });
    expect((await link.send('{}', { shouldResume: () => true })).failure?.message).toMatch(
      /could not be resumed/,
    );
    expect(server.seen.length).toBe(status === 405 ? 2 : 6);
  });
});
