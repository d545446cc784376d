import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { EndpointRewriter } from '../../../src-main/proxy/tap/endpoint-rewriter';
import { runCli, startCli } from '../../support/cli';
import { rawStdio, serverArgs, startSdkHttp } from '../../support/servers';
import { listening, recordsIn, textsFrom } from '../../support/serving';
import { tempFile } from '../../support/temp';

const PING = '{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}';
const INITIALIZE = JSON.stringify({
  jsonrpc: '2.0',
  id: 'i',
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'host', version: '1' } },
});

async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

async function proxyTo(handler, ...more) {
  const server = await serve(handler);
  const file = tempFile('tap.wirelens');
  const tap = await listening(['tap', '--record', file, '--url', `${server.origin}/mcp?key=s3cret`, ...more]);
  return { ...tap, server, file, origin: new URL(tap.url).origin };
}

async function ask(url, { body, ...options } = {}) {
  const outgoing = request(url, { method: body ? 'POST' : 'GET', agent: false, ...options });
  const [response] = await once(outgoing.end(body), 'response');
  return response;
}

test('statuses, headers and bodies of any bytes pass as they are, and credentials stay out of the recording', async () => {
  let seen;
  const tap = await proxyTo(async (incoming, response) => {
    seen = incoming;
    const body = await buffer(incoming);
    response.writeHead(418, 'Odd', [
      'Mcp-Session-Id',
      'from the server',
      'Set-Cookie',
      'a=1',
      'Set-Cookie',
      'b=2',
    ]);
    response.end(body);
  });
  expect(tap.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  const headers = { 'MCP-Session-ID': 'abc', Authorization: 'Bearer t0ken' };
  const property = fc.asyncProperty(
    fc.uint8Array({ minLength: 1, maxLength: 100_000, size: 'max' }),
    async (body) => {
      const response = await ask(tap.url, { body, headers });
      expect([response.statusCode, response.statusMessage]).toEqual([418, 'Odd']);
      expect(response.headers).toMatchObject({
        'mcp-session-id': 'from the server',
        'set-cookie': ['a=1', 'b=2'],
      });
      expect((await buffer(response)).equals(body)).toBe(true);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 15 });
  expect(seen.url).toBe('/mcp?key=s3cret');
  expect(seen.rawHeaders).toEqual(expect.arrayContaining(Object.entries(headers).flat()));
  expect(seen.headers.host).toBe(new URL(tap.server.origin).host);
  await tap.stop();
  expect(readFileSync(tap.file, 'utf8')).not.toMatch(/t0ken|s3cret/);
});

test('redirects and the old endpoint lead back to the tap, and an authorization through it leaves no token behind', async () => {
  const frame = '{"jsonrpc":"2.0","id":1,"result":{"n":1.0}}';
  const tap = await proxyTo(({ url, headers }, response) => {
    const own = `http://${headers.host}`;
    if (url === '/moved') response.writeHead(307, { Location: `${own}/mcp/` }).end();
    else if (url === '/token') response.end('{"access_token":"minted"}');
    else if (url === '/zipped') response.writeHead(200, { 'Content-Encoding': 'gzip' }).end(gzipSync(frame));
    else
      response
        .writeHead(200, { 'Content-Type': 'text/event-stream' })
        .write(`event: endpoint\ndata: ${own}/post?s=1\n\n`);
  });
  expect((await ask(`${tap.origin}/moved`)).headers.location).toBe(`${tap.origin}/mcp/`);
  expect(String((await once(await ask(tap.url), 'data'))[0])).toBe(
    `event: endpoint\ndata: ${tap.origin}/post?s=1\n\n`,
  );
  expect(await text(await ask(`${tap.origin}/token`, { body: 'code=granted' }))).toContain('minted');
  expect(await buffer(await ask(`${tap.origin}/zipped`, { body: PING }))).toEqual(gzipSync(frame));
  await expect.poll(() => textsFrom('server', tap.file)).toEqual([frame]);
  expect(readFileSync(tap.file, 'utf8')).not.toMatch(/minted|granted/);
});

test('the endpoint is rewritten wherever the stream is cut, and nothing else is', () => {
  const stream = (origin) =>
    `: data: http://s:1/\r\nevent: endpoint\r\ndata: ${origin}/m?é\r\n\r\ndata: http://s:12/\n\ndata: {"u":"http://s:1/"}\n\nda`;
  const bytes = Buffer.from(stream('http://s:1'));
  const property = fc.property(fc.array(fc.nat(bytes.length), { maxLength: 60, size: 'max' }), (cuts) => {
    const rewriter = new EndpointRewriter('http://s:1', 'http://tap:2');
    const ends = [...cuts.toSorted((a, b) => a - b), bytes.length];
    const pieces = ends.map((end, at) => rewriter.push(bytes.subarray(ends[at - 1] ?? 0, end)));
    expect(Buffer.concat([...pieces, rewriter.flush()]).toString()).toBe(stream('http://tap:2'));
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test('a response that breaks off breaks off for the host, and a server that is gone is a 502 under the request’s id', async () => {
  let open;
  const tap = await proxyTo((_, response) => {
    open = response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    response.write('data: {"half');
  });
  const cut = await ask(tap.url, { body: PING });
  expect(String((await once(cut, 'data'))[0])).toBe('data: {"half');
  open.destroy();
  await expect(buffer(cut)).rejects.toThrow('aborted');

  tap.server.close();
  const refused = await ask(tap.url, { body: PING });
  expect(refused.statusCode).toBe(502);
  expect(await text(refused)).toContain('"id":9007199254740993,"error"');
});

test('requests from web pages never reach the server', async () => {
  let reached = 0;
  const tap = await proxyTo((_, response) => response.end(String(++reached)));
  const status = async (headers) => (await ask(tap.url, { body: PING, headers })).statusCode;
  for (const headers of [
    { Host: 'rebound.example' },
    { Host: '127.0.0.1.example' },
    { Origin: 'https://page.example' },
    { Origin: 'http://localhost.example' },
    { Origin: 'null' },
    { 'Sec-Fetch-Site': 'cross-site' },
  ])
    expect([headers, await status(headers)]).toEqual([headers, 403]);
  expect(reached).toBe(0);
  expect(await status({ Origin: 'http://localhost:5173' })).toBe(200);

  const taken = await runCli(['tap', '--listen', new URL(tap.url).port, '--url', tap.server.origin]);
  expect([taken.code, taken.stderr]).toEqual([3, expect.stringContaining('it is in use')]);
});

test('the bridge keeps piped frames in order, and responds to them before it ends', async () => {
  const { url } = await startSdkHttp('legacy');
  const input = [
    INITIALIZE,
    '{"jsonrpc":"2.0","method":"notifications/initialized"}',
    '{"jsonrpc":"2.0","id":2,"method":"ping"}',
  ];
  const file = tempFile('tap.wirelens');
  const { code, stdout } = await runCli(['tap', '--record', file, '--url', url], {
    input: input.join('\r\n'),
  });
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: 'i', result: {} },
    { id: 2, result: {} },
  ]);
  expect(recordsIn(file).findLast(({ type }) => type === 'http-request').method).toBe('DELETE');
});

test('the bridge turns a refusal into an error under the host’s id, and an indented body into one line', async () => {
  const bodies = {
    1: [500, '<h1>Down</h1>'],
    2: [400, '{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"No."}}'],
    3: [200, '{\n "jsonrpc": "2.0",\r\n "id": 3,\n "result": {"n": 1.0}\n}\n'],
  };
  const { origin } = await serve(async (incoming, response) => {
    const [status, body] = bodies[JSON.parse(await text(incoming)).id];
    response.writeHead(status, { 'Content-Type': 'application/json' }).end(body);
  });
  const input = [1, 2, 3].map((id) => `{"jsonrpc":"2.0","id":${id},"method":"ping"}\n`).join('');
  const { stdout } = await runCli(['tap', '--url', origin], { input });
  expect(stdout.trim().split('\n').toSorted()).toEqual([
    '{ "jsonrpc": "2.0", "id": 3, "result": {"n": 1.0}}',
    expect.stringMatching(/^\{"jsonrpc":"2.0","id":1,"error":.*500/),
    '{"jsonrpc":"2.0","id":2,"error":{"code":-32000,"message":"No."}}',
  ]);
});

test('the host does not get what the server says to the bridge’s own GET and DELETE', async () => {
  const { origin } = await serve(async (incoming, response) => {
    const headers = { 'Content-Type': 'application/json', 'Mcp-Session-Id': 'one' };
    const { id } = JSON.parse((await text(incoming)) || '{}');
    const refusal = { jsonrpc: '2.0', id: null, error: { code: -32000, message: 'Method not allowed.' } };
    if (incoming.method !== 'POST') response.writeHead(405, headers).end(JSON.stringify(refusal));
    else if (id === undefined) response.writeHead(202).end();
    else response.writeHead(200, headers).end(JSON.stringify({ jsonrpc: '2.0', id, result: {} }));
  });
  const file = tempFile('tap.wirelens');
  const { child, done } = startCli(['tap', '--record', file, '--url', origin]);
  child.stdin.write(`${INITIALIZE}\n{"jsonrpc":"2.0","method":"notifications/initialized"}\n`);
  const refusals = () => textsFrom('server', file).filter((frame) => frame.includes('not allowed'));
  await expect.poll(refusals, { timeout: 20_000 }).toHaveLength(1);
  child.stdin.end();
  expect((await done).stdout).toBe('{"jsonrpc":"2.0","id":"i","result":{}}\n');
  expect(refusals()).toHaveLength(2);
});

test('a stdio server that crashes behind HTTP fails the call with its stderr, and a new session starts it again', async () => {
  const { url } = await listening(['tap', ...serverArgs(rawStdio())]);
  const session = async () => ({
    'Mcp-Session-Id': (await ask(url, { body: INITIALIZE })).headers['mcp-session-id'],
  });
  const headers = await session();
  const crash = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"crash"}}';
  expect(await text(await ask(url, { body: crash, headers }))).toMatch(/"id":1,"error":.*exited with code/);
  expect((await ask(url, { body: PING, headers })).statusCode).toBe(404);
  const list = '{\n  "jsonrpc": "2.0", "id": 2,\n  "method": "tools/list"\n}';
  expect(await text(await ask(url, { body: list, headers: await session() }))).toContain('"tools"');
});
