import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { listeningUrl } from '../../../src-main/connect/diagnosis/listening';
import { diagnosisSteps } from '../../../src-main/connect/diagnosis/steps';
import { Findings } from '../../../src-main/analysis/rules/findings';
import type { ServerConfig } from '../../../src-shared/server-config';
import { serveHttp } from '../../servers/transports/http-fixture';
import { runCli } from '../../support/cli';
import { client, scripted } from '../../support/connection';
import { rulesOf } from '../../support/findings';
import { fixturePath, nodeServer, serverArgs, startEverything, startSdkHttp } from '../../support/servers';
import { tempFile } from '../../support/temp';

async function fail(server: Partial<ServerConfig>) {
  const { connection, recording } = client({ name: 'a', ...server });
  const findings = new Findings(recording);
  await expect(connection.open()).rejects.toThrow(/\w/);
  const failure = connection.failure!;
  const steps = diagnosisSteps(recording, failure);
  const reached = steps.flatMap(({ name, state }) => (state === 'not-reached' ? [] : name)).join(' > ');
  return { ...failure, reached, rules: rulesOf(findings), connection, recording };
}

const responding = (text: string) =>
  scripted(
    `process.stdin.on('data', (line) => { const { id } = JSON.parse(line); const response = { jsonrpc: '2.0', id, result: {} }; process.stdout.write(${text}); });`,
    {
      protocol: '2025-11-25',
    },
  );

test.each<[string, () => Partial<ServerConfig>, string, string[]]>([
  ['a missing folder', () => ({ command: 'node', cwd: fixturePath('nowhere') }), 'Working directory', []],
  ['a missing command', () => ({ command: fixturePath('nowhere') }), 'Working directory > Command', []],
  [
    'an exit',
    () => scripted('process.exit(2)'),
    'Working directory > Command > Start > Keeps running',
    ['unanswered-request'],
  ],
  [
    'indented JSON',
    () => responding("JSON.stringify(response, null, 2) + '\\n'"),
    'Working directory > Command > Start > Keeps running > Response',
    ['multiline-json'],
  ],
  [
    'a wrong id',
    () => responding("JSON.stringify({ ...response, id: 77 }) + '\\n'"),
    'Working directory > Command > Start > Keeps running > Response',
    ['unknown-response-id'],
  ],
])('%s stops at its step', async (_, server, reached, rules) => {
  expect(await fail(server())).toMatchObject({ reached, rules });
});

test('a script that is not in the working folder is told from one that fails', async () => {
  const file = tempFile('srv.js', "console.error('srv.js: settings not found'); process.exit(1);");
  const server = { command: process.execPath, args: ['./srv.js'] };
  const cwd = dirname(fixturePath('raw-server.js'));
  expect((await fail({ ...server, cwd })).advice).toContain(`There is no ./srv.js in ${cwd},`);
  expect((await fail({ ...server, cwd: dirname(file) })).advice).toBe(
    'Its last lines on stderr may say why.',
  );
});

test('the command line shows a server’s CRLF lines without the CR', async () => {
  const server = scripted("process.stdout.write('banner\\r\\n'); process.stderr.write('bye\\r\\n');");
  const { stderr } = await runCli(['info', ...serverArgs(server)]);
  expect(stderr.split('\n')).toEqual(expect.arrayContaining(['not a message: banner', 'bye']));
});

test('a server that never responds has what it wrote as the evidence', async () => {
  const talker = scripted("console.log('Enter your API key:'); process.stdin.resume();", {
    connectTimeoutSeconds: 3,
  });
  expect(await fail(talker)).toMatchObject({
    evidence: ['stdout: Enter your API key:'],
    rules: ['stdout-not-json', 'unanswered-request'],
  });
});

test('an HTTP server that is started as a stdio one is recognised before any timeout, and its URL is offered', async () => {
  const server = scripted(`
    import { serveHttp } from '${new URL('../../servers/sdk/http.js', import.meta.url)}';
    console.error('Listening on port ' + new URL(await serveHttp('legacy', 0)).port);`);
  const { message, fix } = await fail({ ...server, connectTimeoutSeconds: 600 });
  expect(message).toContain('serves MCP over HTTP');
  expect(fix?.change).toMatchObject({
    command: undefined,
    url: expect.stringMatching(/^http:\/\/localhost:\d+\/mcp$/),
  });
});

test.each([
  ['INFO:     Uvicorn running on http://0.0.0.0:8000 (Press CTRL+C to quit)', 'http://127.0.0.1:8000/'],
  ['Server URL: \u001b[1mhttp://127.0.0.1:8000/mcp\u001b[0m.', 'http://127.0.0.1:8000/mcp'],
  ['listening on :8080', 'http://localhost:8080/'],
  ['Debugger listening on ws://127.0.0.1:9229/a', undefined],
  ['Server running, see https://example.com:8443/docs', undefined],
  ['Server running on stdio', undefined],
])('the line %j announces %s', (text, url) => {
  expect(listeningUrl({ seq: 1, t: 0, type: 'stderr', text })).toBe(url);
});

test('a wrong path gets the one that responds, which then connects, and its secret stays out of the recording', async () => {
  const { url } = await startSdkHttp('modern');
  const { fix, reached, rules, connection, recording } = await fail({
    url: url.replace('/mcp', '/?token=hunter2'),
  });
  expect({ reached, rules, fix }).toEqual({
    reached: 'DNS > TCP > HTTP',
    rules: [],
    fix: { label: 'Use /mcp', change: { url: `${url}?token=hunter2` } },
  });
  connection.server = { ...connection.server, ...fix?.change };
  expect((await connection.open()).sender.protocolVersion).toBe('2026-07-28');
  recording.flush();
  expect(readFileSync(recording.path, 'utf8')).not.toContain('hunter2');
  expect((await fail({ url: url.replace('http:', 'https:') })).fix).toEqual({
    label: 'Use http://',
    change: { url },
  });
  expect((await fail({ url, transport: 'sse' })).fix).toEqual({
    label: 'Detect the transport',
    change: { transport: 'auto' },
  });
});

test('the command line gives the steps, the page’s gist and the path of an HTTP+SSE server', async () => {
  const { url } = await startEverything('sse');
  const { code, stderr } = await runCli(['info', '--url', url.replace('/sse', '/mcp')]);
  expect(code).toBe(3);
  expect(stderr).toMatch(/ok +TCP.*\nFAILED +HTTP\n- +Authorization/);
  expect(stderr).toContain(`Try: --url ${url}`);
  expect(stderr).not.toContain('<html');
});

test('a site with no MCP server gets no offer, and a bare 401 is explained', async () => {
  const site = await serveHttp((_, response) =>
    response.writeHead(200, { 'Content-Type': 'text/html' }).end('<title>Shop</title>'),
  );
  const page = await fail({ url: site.origin });
  expect([page.reached, page.fix]).toEqual(['DNS > TCP > HTTP', undefined]);
  const locked = await serveHttp((_, response) => response.writeHead(401).end());
  expect(await fail({ url: locked.url })).toMatchObject({
    reached: 'DNS > TCP > HTTP > Authorization',
    rules: ['bare-401'],
    evidence: expect.arrayContaining(
      ['oauth-protected-resource/mcp', 'oauth-protected-resource', 'oauth-authorization-server'].map(
        (name) => `GET ${locked.origin}/.well-known/${name}: HTTP 401 Unauthorized`,
      ),
    ),
  });
  const discovery = locked.seen.map(({ url }) => url).filter((url) => url.includes('.well-known'));
  expect(discovery).toContain('/.well-known/oauth-authorization-server');
  expect(discovery).toEqual([...new Set(discovery)]);
});

test('a crash during a call has no steps', async () => {
  const { connection, recording, call } = client(nodeServer('raw', [fixturePath('raw-server.js')]));
  const findings = new Findings(recording);
  await connection.open();
  await expect(call('crash')).rejects.toThrow('code 7');
  expect(diagnosisSteps(recording, connection.failure!)).toEqual([]);
  expect(rulesOf(findings)).toContain('unanswered-request');
});
