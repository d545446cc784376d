import { once } from 'node:events';
import { linkSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { json } from 'node:stream/consumers';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { expect, onTestFinished, test } from 'vitest';
import { saveServer } from '../../../src-main/connect/config/saved-servers';
import { runCli } from '../../support/cli';
import { scripted } from '../../support/connection';
import { frame, TROUBLED_SESSION, writeRecording } from '../../support/log-samples';
import { startEverything, startSdkHttp } from '../../support/servers';
import { tempDir, tempFile } from '../../support/temp';

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';
const PARENT = '00f067aa0ba902b7';

const spansIn = (request) => request.resourceSpans[0].scopeSpans[0].spans;
const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

function harProblems(archive: unknown) {
  const schemas = Object.values(createRequire(import.meta.url)('har-schema')).map(
    ({ $schema: _, ...schema }: any) => schema,
  );
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false, schemas }));
  return ajv.validate('har.json', archive) ? [] : ajv.errors;
}

async function startCollector(
  respond: (count: number) => [status: number, body: string] = () => [200, '{}'],
) {
  const requests: any[] = [];
  const server = createServer(async (request, response) => {
    const [status, body] = respond(
      requests.push({ url: request.url, headers: request.headers, body: await json(request) }),
    );
    response.writeHead(status, { 'retry-after': '0' }).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, server };
}

test('a saved secret that the server echoes is previewed, and is in no redacted export', async () => {
  const home = (process.env.WIRELENS_HOME = tempDir());
  const source = `console.error('opening ' + process.env.WAREHOUSE);
    serveLines({ initialize: initializeAs('leaky'), 'tools/list': () => ({ tools: [] }),
      'tools/call': () => { throw new RpcError(-32000, process.env.WAREHOUSE + ' refused ann@example.com'); } });`;
  await saveServer(scripted(source, { name: 'leaky', env: { WAREHOUSE: 'tulip-7-anvil' } }));
  const file = tempFile('leak.wirelens');
  await runCli(['call', 'x', '--server', 'leaky', '--record', file], { home });
  await runCli(['recordings', 'note', file, '1', 'The key is tulip-7-anvil'], { home });
  const before = readFileSync(file, 'utf8');

  const preview = await runCli(['export', file, '--preview', '--json'], { home });
  expect(JSON.parse(preview.stdout).masked).toMatchObject([
    { reason: 'known', label: 'env.WAREHOUSE', count: 3 },
  ]);
  for (const format of ['wirelens', 'otlp']) {
    const { stdout, code } = await runCli(
      ['export', file, '--format', format, '--pattern', '\\w+@example.com'],
      { home },
    );
    expect([code, stdout]).toEqual([0, expect.stringContaining('*** refused ***')]);
    expect(stdout).not.toContain('tulip');
  }
  const copy = tempFile('copy.wirelens');
  await runCli(['export', file, '--redact', '--keep-paths', '-o', copy], { home });
  const [original, masked] = await Promise.all([file, copy].map((each) => runCli(['log', each, '--json'])));
  expect(masked.stdout).toBe(
    original.stdout
      .replaceAll('tulip-7-anvil', '***')
      .replace(/"env":.*(?=,"pid")/, '"env":{"WAREHOUSE":"***"}'),
  );
  if (process.platform !== 'win32') expect(statSync(copy).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'utf8')).toBe(before);
});

test.each([
  ['Streamable HTTP in the new era', () => startSdkHttp('modern')],
  ['Streamable HTTP in the legacy era', () => startEverything('http')],
  ['HTTP+SSE', () => startEverything('sse')],
])('the HAR of %s is valid and holds every frame', async (_, start) => {
  const file = tempFile('http.wirelens');
  await runCli([
    'call',
    'echo',
    'message=1.0',
    '--url',
    (await start()).url,
    '-H',
    'X-Key: tulip',
    '--record',
    file,
  ]);
  const { stdout } = await runCli(['export', file, '--format', 'har']);
  const archive = JSON.parse(stdout);
  expect(harProblems(archive)).toEqual([]);
  expect(stdout).not.toContain('tulip');
  const records = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const { entries } = archive.log;
  expect(entries).toHaveLength(records.filter(({ type }) => type === 'http-request').length);
  const bodies = {
    client: entries.map(({ request }) => request.postData?.text).join(),
    server: entries.map(({ response }) => response.content.text).join(),
  };
  expect(bodies.server).toContain('1.0');
  for (const { type, from, text } of records) if (type === 'frame') expect(bodies[from]).toContain(text);
});

test('spans follow the MCP conventions and join a traceparent', async () => {
  const call = (id, name, _meta = {}) =>
    frame('client', { id, method: 'tools/call', params: { name, _meta } });
  const file = writeRecording([
    frame('client', { id: 'a', method: 'initialize' }),
    frame('server', { id: 'a', result: { protocolVersion: '2025-11-25' } }),
    call(2, 'search', { traceparent: `00-${TRACE}-${PARENT}-01`, tracestate: 'a=b' }),
    frame('server', { id: 9, method: 'elicitation/create' }),
    frame('client', { id: 9, result: {} }),
    frame('server', { id: 2, result: { isError: true } }),
    call(3, 'refund', { traceparent: `00-${'0'.repeat(32)}-${PARENT}-01` }),
    frame('server', { id: 3, error: { code: -32602, message: 'No such order' } }),
    call(4, 'slow'),
    { type: 'connection', event: 'abandoned', request: 9, cause: 'timeout', message: 'No response.' },
  ]);
  const request = JSON.parse(
    (await runCli(['export', file, '--format', 'otlp', '--resource', 'host.name=a'])).stdout,
  );
  const [session, handshake, search, inputRequest, refund, slow] = spansIn(request);
  expect(attributesOf(request.resourceSpans[0].resource)).toEqual({
    'service.name': 'orders',
    'host.name': 'a',
  });
  expect(handshake).toMatchObject({ traceId: session.traceId, parentSpanId: session.spanId, status: {} });
  expect(search).toMatchObject({
    name: 'tools/call search',
    kind: 3,
    traceId: TRACE,
    parentSpanId: PARENT,
    traceState: 'a=b',
    startTimeUnixNano: `${Date.parse('2026-12-01T09:00:00.300Z')}000000`,
    endTimeUnixNano: `${Date.parse('2026-12-01T09:00:00.600Z')}000000`,
    status: { code: 2 },
  });
  expect(attributesOf(search)).toEqual({
    'mcp.method.name': 'tools/call',
    'mcp.protocol.version': '2025-11-25',
    'jsonrpc.request.id': '2',
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': 'search',
    'error.type': 'tool_error',
    'network.transport': 'pipe',
    'wirelens.seq': '3',
  });
  expect(inputRequest).toMatchObject({ kind: 2, traceId: TRACE, parentSpanId: search.spanId });
  expect(refund).toMatchObject({ traceId: session.traceId, status: { code: 2, message: 'No such order' } });
  expect([refund, slow].map((span) => attributesOf(span)['error.type'])).toEqual(['-32602', 'timeout']);
});

test('a collector gets every span in batches, with the header, and again when it was busy', async () => {
  const file = writeRecording(
    Array.from({ length: 1500 }, () => frame('server', { method: 'notifications/message' })),
  );
  const { url, requests } = await startCollector((count) => [count === 1 ? 503 : 200, '{}']);
  const { code, stderr } = await runCli(['export', file, '--collector', url, '-H', 'X-Scope-OrgID: team']);
  expect([code, stderr]).toEqual([0, 'Sent 1,501 spans.\n']);
  expect(requests[1]).toMatchObject({
    url: '/v1/traces',
    headers: { 'content-type': 'application/json', 'x-scope-orgid': 'team' },
  });
  expect(
    new Set(requests.slice(1).flatMap(({ body }) => spansIn(body).map(({ spanId }) => spanId))).size,
  ).toBe(1501);
});

test('a collector that refuses gives 1, and one that hangs up gives 3', async () => {
  const file = writeRecording(TROUBLED_SESSION);
  const refusals: [number, string, string][] = [
    [401, '{"message":"no token"}', 'responded with 401: no token'],
    [200, '{"partialSuccess":{"rejectedSpans":"2","errorMessage":"too old"}}', 'rejected 2 spans: too old'],
    [200, '<!doctype html>', 'responded with a web page'],
  ];
  const { url, server } = await startCollector((count) => [refusals[count - 1][0], refusals[count - 1][1]]);
  for (const [, , said] of refusals)
    expect(await runCli(['export', file, '--collector', url])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(said),
    });
  server.on('connection', (socket) => socket.destroy());
  expect(await runCli(['export', file, '--collector', url])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('Cannot reach'),
  });
});

test('nothing overwrites its input, and a failed export leaves the earlier output', async () => {
  const file = writeRecording(TROUBLED_SESSION);
  const before = readFileSync(file);
  const alias = tempFile('alias.wirelens');
  linkSync(file, alias);
  for (const output of [file, alias])
    expect(await runCli(['export', file, '--redact', '-o', output])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is the recording itself'),
    });
  expect(readFileSync(file)).toEqual(before);
  const earlier = tempFile('out.har', 'earlier');
  expect(await runCli(['export', file, '--format', 'har', '-o', earlier])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('HAR is for HTTP traffic'),
  });
  expect([readFileSync(earlier, 'utf8'), readdirSync(dirname(earlier))]).toEqual(['earlier', ['out.har']]);
});

test('a damaged file exports what is readable and says what was not', async () => {
  const file = writeRecording(TROUBLED_SESSION);
  const lines = readFileSync(file, 'utf8').split('\n');
  writeFileSync(file, `\uFEFF${lines.with(2, 'junk').join('\r\n').slice(0, -9)}`);
  const { code, stdout, stderr } = await runCli(['export', file]);
  expect([code, stdout]).toEqual([0, `${lines.slice(0, -2).toSpliced(2, 1).join('\n')}\n`]);
  expect(stderr).toMatch(/damaged line: line 3.*\n.*cut off in line 18/);
});

test('the library is listed, named, pinned and pruned from the command line', async () => {
  const home = tempDir();
  const server = scripted(`serveLines({ initialize: initializeAs('tiny') })`);
  const record = () => runCli(['info', '--', server.command!, ...server.args!], { home });
  const list = async () => JSON.parse((await runCli(['recordings', '--json'], { home })).stdout).recordings;
  await record();
  await record();
  const [automatic, kept] = await list();
  await runCli(['recordings', 'name', kept.path, 'first \u001b[31mrun'], { home });
  writeFileSync(`${home}/settings.json`, '{"retentionBytes":1}');
  await record();
  const [newest, ...rest] = await list();
  expect(newest.path).not.toBe(automatic.path);
  expect(rest).toMatchObject([{ path: kept.path, named: true, errors: 0 }]);
  expect((await runCli(['recordings'], { home })).stdout).toMatch(/first \\\w+\[31mrun/);
  await runCli(['recordings', 'delete', kept.path], { home });
  expect(await list()).toHaveLength(1);
});
