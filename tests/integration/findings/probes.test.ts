import { expect, test } from 'vitest';
import { RecordedConnection } from '../../../src-main/api/wiring';
import { Check } from '../../../src-main/workflows/probe/check';
import { coverageOf, probeVerdicts } from '../../../src-main/workflows/probe/coverage';
import type { ServerConfig } from '../../../src-shared/server-config';
import { JSON_TYPE, serveHttp } from '../../servers/transports/http-fixture';
import { runCli } from '../../support/cli';
import { scripted } from '../../support/connection';
import { COMPLETE } from '../../support/findings';
import { sdkStdio, serverArgs, startEverything, startSdkHttp } from '../../support/servers';

async function check(server: ServerConfig) {
  const connection = new RecordedConnection(server);
  const { findings } = connection;
  const report = await new Check(connection).run();
  const probes = probeVerdicts(report.probes, findings);
  const coverage = coverageOf(findings, probes);
  await connection.finish();
  expect([report.failure, findings.fault]).toEqual([undefined, undefined]);
  return {
    passed: Object.fromEntries(probes.map(({ rule, passed }) => [rule, passed])),
    coverage,
    findings: findings.list(),
  };
}

/** A 2026-07-28 server that serves plain requests, and gives every probe the same status and error. */
async function refusingWith(status: number): Promise<ServerConfig> {
  const { url } = await serveHttp(({ headers, body }, response) => {
    const { id, method, params } = JSON.parse(body);
    const results = {
      'server/discover': { supportedVersions: ['2026-07-28'], capabilities: { resources: {} } },
      'resources/list': { resources: [] },
      'resources/templates/list': { resourceTemplates: [] },
    };
    const isPlain =
      method in results &&
      !headers.origin &&
      headers['mcp-method'] === method &&
      headers['mcp-protocol-version'] === '2026-07-28' &&
      params._meta['io.modelcontextprotocol/clientCapabilities'];
    const outcome = isPlain
      ? { result: { ...COMPLETE, ...results[method] } }
      : { error: { code: -32603, message: 'No' } };
    return response
      .writeHead(isPlain ? 200 : status, JSON_TYPE)
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
  });
  return { name: 'refusing', transport: 'http', url };
}

const HTTP_PROBES = [
  'origin-not-checked',
  'wrong-header-accepted',
  'missing-meta-accepted',
  'unknown-resource-accepted',
  'unknown-method-accepted',
  'unknown-version-accepted',
];
const all = (passed: boolean | null) => Object.fromEntries(HTTP_PROBES.map((rule) => [rule, passed]));

test('a refusal with the wrong status or code passes no probe', async () => {
  expect((await check(await refusingWith(400))).passed).toMatchObject(all(false));
});

test('a gateway that turns the probes away leaves them not checked', async () => {
  const { passed, findings, coverage } = await check(await refusingWith(429));
  expect(passed).toMatchObject(all(null));
  expect([findings, coverage.notChecked]).toEqual([[], expect.arrayContaining(['no probe was made'])]);
});

test.each([
  ['modern', ['missing-meta-accepted']],
  ['legacy', ['ping-failed', 'ended-session-accepted']],
] as const)('the SDK on HTTP passes the %s probes', async (era, own) => {
  const { passed } = await check((await startSdkHttp(era)).config);
  for (const rule of [...own, ...HTTP_PROBES.filter((each) => !/origin|meta/.test(each))])
    expect.soft(passed[rule], rule).toBe(true);
});

test('the official example server on HTTP has no error but its open Origin', async () => {
  const { findings } = await check((await startEverything('http')).config);
  expect(findings.flatMap(({ rule, severity }) => (severity === 'error' ? rule : []))).toEqual([
    'origin-not-checked',
  ]);
});

test('a declared list that fails is an error, and the last line says what was not checked', async () => {
  const down = scripted(`
    import { createInterface } from 'node:readline';
    createInterface(process.stdin).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      const opened = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } };
      const result = { initialize: opened, ping: {} }[method];
      const error = method === 'tools/list' ? { code: -32603, message: 'fetch failed' } : { code: -32601, message: 'No' };
      if (id !== undefined) send(result ? { id, result } : { id, error });
    });`);
  const { code, stdout } = await runCli(['check', ...serverArgs(down)]);
  expect(code).toBe(1);
  expect(stdout).toContain('error list-failed');
  expect(stdout).toContain('Lists its tools in the same order: not checked (tools/list failed)');
  expect(stdout).toContain('Refuses an unknown method: yes');
  expect(stdout.trimEnd().split('\n').at(-1)).toMatch(
    /^Checked: .*Not checked: the list of tools \(.*fetch failed.*no tool was called/,
  );
});

test('send prints the response to each line, and blames nobody', async () => {
  const lines = ['a', 'b'].map((id) => JSON.stringify({ jsonrpc: '2.0', id, method: 'ping' })).join('\n');
  const { code, stdout, stderr } = await runCli(['send', lines, '--json', ...serverArgs(sdkStdio('legacy'))]);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual(['a', 'b']);
  expect([code, stderr]).toEqual([0, expect.not.stringContaining('finding')]);
});
