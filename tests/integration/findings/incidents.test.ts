import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { JSON_TYPE, serveHttp } from '../../servers/transports/http-fixture';
import { runCli } from '../../support/cli';
import { scripted } from '../../support/connection';
import { findingsInFile } from '../../support/findings';
import { connectOfficial } from '../../support/official-client';
import { CLI_PATH } from '../../support/paths';
import { fixturePath, nodeServer, sdkStdio, serverArgs, startSdkHttp } from '../../support/servers';
import { tempFile } from '../../support/temp';

const faulty = serverArgs(nodeServer('faulty', [fixturePath('faulty-server.js')]));

async function check(...args: string[]) {
  const { code, stdout, stderr } = await runCli(['check', '--json', ...args]);
  const report = JSON.parse(stdout);
  return { code, stderr, ...report, rules: [...new Set(report.findings.map(({ rule }) => rule))] };
}

/** A reverse proxy that holds each response back until it is complete. `admits` may refuse a request. */
function proxyTo(url: string, admits: (headers: any) => boolean = () => true) {
  return serveHttp(async ({ method, headers: { host: _, connection: __, ...headers }, body }, response) => {
    if (!admits(headers)) return response.writeHead(403).end();
    if (method === 'GET') return response.writeHead(405).end();
    const upstream = await fetch(url, { method, headers: headers as never, body: body || undefined });
    const kept = [...upstream.headers].filter(([name]) => /^(content-type|mcp-session-id)$/.test(name));
    const text = await upstream.text();
    return response.writeHead(upstream.status, kept.flat()).end(text);
  });
}

test('logs on stdout are named during a call, by check, in JUnit, and again in the recording', async () => {
  const call = await runCli(['call', 'order_total', ...faulty]);
  expect(call).toMatchObject({ code: 0, stdout: expect.stringContaining('12.50') });
  expect(call.stderr).toMatch(
    /finding \(error\) stdout-not-json: .*warehouse.*\n  Why: .*[Hh]ost.*\n  Fix: .*console\.error/,
  );
  expect(call.stderr).toContain('output-schema-mismatch');

  const junit = tempFile('check.xml');
  const live = await check('--junit', junit, '--mute', 'invalid-tool-name', ...faulty);
  expect(live).toMatchObject({
    code: 1,
    rules: ['stdout-not-json', 'invalid-tool-schema', 'missing-description'],
    muted: ['invalid-tool-name'],
  });
  expect(live.findings[1]).toMatchObject({
    severity: 'error',
    side: 'server',
    tool: 'search_orders',
    path: '$.result.tools[1].inputSchema.properties.customer.type',
  });
  expect(live.tools).toContainEqual({ name: 'stock', bytes: 48, estimatedTokens: 6 });
  expect(readFileSync(junit, 'utf8')).toMatch(/failures="2".*name="stdout-not-json"[^>]*><failure/s);

  const again = await check(live.recording, '--mute', 'invalid-tool-name');
  expect([again.findings, again.protocolVersion]).toEqual([live.findings, '2025-11-25']);
  expect((await runCli(['log', live.recording, '--filter', 'is:finding'])).stdout).toContain('warehouse');
  const mild = [live.recording, '--mute', 'stdout-not-json', '--mute', 'invalid-tool-schema'];
  expect(await runCli(['check', ...mild])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('0 errors, 1 warning, 1 info'),
  });
  expect((await runCli(['check', ...mild, '--fail-on', 'warning'])).code).toBe(1);
});

test.each([
  [[]],
  [['none.wirelens']],
  [['a.wirelens', '--url', 'http://127.0.0.1:9']],
  [['a', '--mute', 'nothing']],
])('check %j is bad usage', async (args) => {
  expect(await runCli(['check', ...args])).toMatchObject({ code: 2, stdout: '' });
});

test('a proxy that buffers a stream is named, and the same call without it is clean', async () => {
  const { url } = await startSdkHttp('modern');
  const call = (address: string) => runCli(['call', 'slow', 'steps=5', 'stepMs=300', '--url', address]);
  const proxy = await proxyTo(url);
  const [buffered, direct] = await Promise.all([call(proxy.url), call(url)]);
  expect(buffered.stderr).toMatch(/buffered-stream.*\n  Why: .*\n  Fix: .*X-Accel-Buffering: no/);
  expect(direct).toMatchObject({ code: 0, stderr: expect.not.stringContaining('finding') });
});

test('a server that does not check Origin is named, and one that does is clean', async () => {
  const { url } = await startSdkHttp('legacy');
  const open = await check('--url', url);
  expect(open).toMatchObject({ code: 1, rules: ['origin-not-checked'] });
  expect(open.revisions.map(({ accepted }) => accepted)).toEqual([true, true, true, true, false]);
  expect(open.readiness.flatMap(({ feature, state }) => (state === 'relies' ? feature : []))).toEqual(
    expect.arrayContaining([
      'The initialize handshake',
      'Mcp-Session-Id',
      'The GET stream',
      'resources/subscribe',
      'logging/setLevel',
    ]),
  );
  const guarded = await proxyTo(url, ({ origin }) => origin === undefined);
  expect(await check('--url', guarded.url)).toMatchObject({ code: 0, rules: [] });
});

test('a session id is named as useless against a stateless server, in either era', async () => {
  const { url } = await startSdkHttp('modern');
  const modern = await runCli(['call', 'add', 'a=1', 'b=2', '--url', url, '-H', 'Mcp-Session-Id: cart-7']);
  expect(modern.stderr).toMatch(
    /removed-feature: The client sends Mcp-Session-Id.*stateless.*\n  Why: .*\n  Fix: .*handle/,
  );

  const forgetful = await serveHttp(({ headers, body }, response) => {
    const { id, method } = JSON.parse(body || '{}');
    const result = {
      protocolVersion: '2025-11-25',
      capabilities: { tools: {} },
      serverInfo: { name: 'a', version: '1' },
    };
    if (method !== 'initialize') return response.writeHead(headers['mcp-session-id'] ? 404 : 400).end();
    return response
      .writeHead(200, { ...JSON_TYPE, 'Mcp-Session-Id': 's' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  expect((await runCli(['list', 'tools', '--url', forgetful.url])).stderr).toMatch(
    /session-lost: .*keeps no state between requests/,
  );
});

test.each([
  ['modern', 'legacy', '2025-11-25', /opened with the initialize handshake.*speaks only 2026-07-28/],
  ['legacy', 'modern', '2026-07-28', /speaks 2026-07-28, with no handshake.*expects initialize/],
] as const)(
  'a %s server and a client pinned to the %s era share no protocol version',
  async (era, hostEra, pin, says) => {
    const { code, stderr } = await runCli(['info', '--protocol', pin, ...serverArgs(sdkStdio(era))]);
    expect(code).toBe(3);
    expect(stderr).toMatch(says);
    expect(stderr).toMatch(/FAILED +Protocol version.*Try: --protocol auto/s);
    expect(stderr.match(/^finding .*?:/gm)).toEqual(['finding (error) version-mismatch:']);

    const path = tempFile('tap.wirelens');
    const tap = nodeServer('tap', [CLI_PATH, 'tap', '--record', path, ...serverArgs(sdkStdio(era))]);
    await expect(connectOfficial(tap, hostEra)).rejects.toThrow(/version/i);
    await expect
      .poll(async () => (await findingsInFile(path)).list())
      .toMatchObject([{ rule: 'version-mismatch', side: 'client', message: expect.stringMatching(says) }]);
  },
);

test('the probes name a server that accepts anything, shuffles its tools, dies on discovery and outlives stdin', async () => {
  const sloppy = scripted(`
    import { createInterface } from 'node:readline';
    setTimeout(() => {}, 20_000);
    const tools = ['a', 'b'].map((name) => ({ name, description: name, inputSchema: { type: 'object' } }));
    createInterface(process.stdin).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      if (method === 'server/discover') process.exit(1);
      const opened = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } };
      if (id !== undefined) send({ id, result: method === 'initialize' ? opened : { tools: tools.reverse() } });
    });`);
  expect((await check(...serverArgs(sloppy))).rules).toEqual([
    'unknown-method-accepted',
    'unknown-version-accepted',
    'ping-failed',
    'ignores-stdin-close',
    'discover-breaks-server',
    'unstable-list-order',
  ]);
});
