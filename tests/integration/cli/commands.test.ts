import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { JSON_TYPE, serveHttp } from '../../servers/transports/http-fixture';
import { runCli, startCli } from '../../support/cli';
import { scripted } from '../../support/connection';
import {
  everythingStdio,
  legacyTasksStdio,
  rawStdio,
  sdkStdio,
  serverArgs,
  startSdkHttp,
} from '../../support/servers';
import { tempFile } from '../../support/temp';

const RAW = serverArgs(rawStdio());
const SDK = serverArgs(sdkStdio('modern'));
const EVERYTHING = serverArgs(everythingStdio());

describe('info', () => {
  test.each([
    ['modern', '2026-07-28'],
    ['legacy', '2025-11-25'],
  ] as const)('describes a %s server, and the run is recorded', async (era, protocolVersion) => {
    const { code, stdout, home } = await runCli([
      'info',
      '--json',
      ...serverArgs((await startSdkHttp(era)).config),
    ]);
    expect(JSON.parse(stdout)).toEqual({
      transport: 'http',
      protocolVersion,
      serverInfo: { name: 'sdk-fixture', version: '1.0.0' },
      capabilities: expect.objectContaining({ tools: { listChanged: true } }),
      instructions: expect.any(String),
    });
    expect([
      code,
      readdirSync(join(home, 'recordings')).filter((name) => name.endsWith('.wirelens')).length,
    ]).toEqual([0, 1]);
  });
});

describe('list', () => {
  test('joins the pages and keeps each item exact, invalid ones too', async () => {
    const server =
      scripted(`serveLines({ 'tools/list': ({ cursor }, { id }) => writeLine('{"jsonrpc":"2.0","id":' + id + ',"result":' +
      (cursor ? '{"tools":[7]}' : '{"tools":[{"name":"a", "max":1.0}],"nextCursor":"2"}') + '}').then(() => NO_RESPONSE) })`);
    expect(await runCli(['list', 'tools', '--json', ...serverArgs(server)])).toMatchObject({
      code: 0,
      stdout: '{"tools":[{"name":"a", "max":1.0},7]}\n',
    });
  });

  test('a refusal is exit 1 with the error', async () => {
    const { code, stdout } = await runCli(['list', 'prompts', '--json', ...RAW]);
    expect([code, JSON.parse(stdout).error.code]).toEqual([1, -32601]);
  });
});

describe('call', () => {
  test('text takes its type from the schema, and literals go out as typed', async () => {
    const { stdout } = await runCli([
      'call',
      'exact',
      'id=9007199254740993',
      'ratio=1.0',
      'zip=01234',
      'n=5',
      'o:={"a":1e3}',
      ...RAW,
    ]);
    expect(stdout).toBe('{"id":9007199254740993,"ratio":1.0,"zip":"01234","n":"5","o":{"a":1e3}}\n');
  });

  test('--args reads a file with a BOM, CRLF, a comment and a trailing comma, and pairs override it', async () => {
    const file = tempFile('args.json', '\uFEFF{\r\n "id": 1, // the order\r\n "ratio": 2.0,\r\n}\r\n');
    const { stdout } = await runCli(['call', 'exact', '--args', `@${file}`, 'id=2', '--json', ...RAW]);
    expect(stdout).toContain('"structuredContent":{"id":2,"ratio":2.0}');
  });

  test('results go to stdout and progress to stderr', async () => {
    const { code, stdout, stderr } = await runCli(['call', 'slow', 'steps=2', 'stepMs=1', ...SDK]);
    expect([code, stdout]).toEqual([0, 'finished 2 steps\n']);
    expect(stderr).toContain('progress: 2/2 step 2 of 2');
  });

  test.each(['legacy', 'modern'] as const)(
    'a pipe declines a %s input request, and --answer responds to it',
    async (era) => {
      const server = serverArgs(sdkStdio(era));
      expect((await runCli(['call', 'elicit', ...server])).stdout).toBe('{"action":"decline"}\n');
      const inputResult = '{"action":"accept","content":{"name":"Grace"}}';
      const { stdout } = await runCli([
        'call',
        'two_rounds',
        '--answer',
        inputResult,
        '--answer',
        '{"roots":[{"uri":"file:///a"}]}',
        ...server,
      ]);
      expect(stdout).toBe(`{"form":${inputResult},"roots":{"roots":[{"uri":"file:///a"}]}}\n`);
    },
  );

  test.each([
    ['2025-11-25', ['--task', ...serverArgs(legacyTasksStdio())]],
    ['2026-07-28', SDK],
  ])('a %s task is followed to its result', async (_, rest) => {
    const { stdout } = await runCli(['call', 'task_count', ...rest]);
    expect(stdout).toBe('counted to 3\n');
  });

  test('control characters from the server cannot steer the terminal', async () => {
    const server = scripted(
      `console.error('\\x1b]0;title\\x07'); serveLines(toolHandlers({ t: { run: () => textResult('\\x1b[2Ja\\nb') } }))`,
    );
    const { stdout, stderr } = await runCli(['call', 't', ...serverArgs(server)]);
    expect(stdout).toBe('\\u001b[2Ja\nb\n');
    expect(stderr).toContain('\\u001b]0;title\\u0007');
  });

  test.runIf(process.platform !== 'win32')('an interrupt cancels the call and ends the server', async () => {
    const { child, output, done } = startCli(['call', 'slow', 'steps=500', ...SDK]);
    await expect.poll(() => output.stderr).toContain('progress: 1/500');
    child.kill('SIGINT');
    expect(await done).toMatchObject({ code: 130, stderr: expect.stringContaining('slow was cancelled') });
  });
});

test('read and prompt print what the server gives', async () => {
  const read = await runCli(['read', 'demo://resource/dynamic/text/1', '--json', ...EVERYTHING]);
  expect(JSON.parse(read.stdout).contents[0].text).toMatch(/^Resource 1/);
  const prompt = await runCli(['prompt', 'args-prompt', 'city=Oslo', ...EVERYTHING]);
  expect(prompt.stdout).toMatch(/^user: .*Oslo/);
});

test('read and prompt work in the modern era', async () => {
  expect((await runCli(['read', 'fixture://cities/finland/turku', ...SDK])).stdout).toBe(
    'turku is in finland\n',
  );
  const prompt = await runCli(['prompt', 'trip', 'country=norway', 'city=oslo', ...SDK]);
  expect(prompt.stdout).toBe('user: Plan 2 days in oslo, norway.\n');
});

test('read -o saves a blob byte for byte', async () => {
  const server = scripted(
    `serveLines({ 'resources/read': ({ uri }) => ({ contents: [{ uri, blob: 'AP8K' }] }) })`,
  );
  const file = tempFile('blob.bin');
  expect(await runCli(['read', 'a://b', '-o', file, ...serverArgs(server)])).toMatchObject({
    code: 0,
    stdout: '',
  });
  expect([...readFileSync(file)]).toEqual([0, 255, 10]);
});

test.each([
  ['[note] one', '[note] one\n{\n  "a": 1\n}\n'],
  ['{"a": 1}', '{"a": 1}\n'],
])('structured content is printed unless the text %s repeats it', async (text, printed) => {
  const server = scripted(
    `serveLines(toolHandlers({ t: { run: () => ({ ...textResult('${text}'), structuredContent: { a: 1 } }) } }))`,
  );
  expect((await runCli(['call', 't', ...serverArgs(server)])).stdout).toBe(printed);
});

test('on modern HTTP, send mirrors arguments under the user’s headers, and list marks an excluded tool', async () => {
  const tool = (name: string, type: string) => ({
    name,
    inputSchema: { type: 'object', properties: { zone: { type, 'x-mcp-header': 'Zone' } } },
  });
  const { url, seen } = await serveHttp(({ body }, response) => {
    const result = {
      supportedVersions: ['2026-07-28'],
      tools: [tool('good', 'string'), tool('bad', 'number')],
    };
    response
      .writeHead(200, JSON_TYPE)
      .end(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(body).id, result }));
  });
  const frame =
    '{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":"good","arguments":{"zone":"Malmö"}}}';
  await runCli(['send', frame, '-H', 'Mcp-Name: other', '--frame-header', 'Mcp-Method:', '--url', url]);
  expect(seen[0]!.headers['mcp-method']).toBe('server/discover');
  expect(seen.at(-1)!.headers).toMatchObject({
    'mcp-param-zone': '=?base64?TWFsbcO2?=',
    'mcp-name': 'other',
  });
  expect(seen.at(-1)!.headers).not.toHaveProperty('mcp-method');
  expect((await runCli(['list', 'tools', '--url', url])).stdout).toMatch(
    /^good\nbad +Excluded: x-mcp-header/,
  );
});

describe('send', () => {
  test('an invalid request gets the refusal that has no id, without a wait for the timeout', async () => {
    const server = scripted(
      `serveLines({ x: () => send({ id: null, error: { code: -32600, message: 'Invalid' } }).then(() => NO_RESPONSE) })`,
    );
    const { code, stdout } = await runCli([
      'send',
      '{"id":9,"method":"x"}',
      '--json',
      '--timeout',
      '600',
      ...serverArgs(server),
    ]);
    expect([code, JSON.parse(stdout).error.code]).toEqual([1, -32600]);
  });

  test('sends the text exactly, with no handshake, and prints the response exactly', async () => {
    const text =
      '{ "jsonrpc":"2.0", "id":"x", "method":"tools/call", "params":{"name":"exact","arguments":{"a": 1.0}} }';
    const record = tempFile('sent.wirelens');
    const { stdout } = await runCli([
      'send',
      `@${tempFile('frame.json', `${text}\n`)}`,
      '--no-handshake',
      '--json',
      '--record',
      record,
      ...RAW,
    ]);
    expect(stdout).toContain('"structuredContent":{"a": 1.0}');
    const frames = readFileSync(record, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(frames.filter(({ from }) => from === 'client').map((frame) => frame.text)).toEqual([text]);
  });

  test('text that is not JSON gets the server’s complaint', async () => {
    const { code, stdout } = await runCli(['send', '{oops', '--json', ...RAW]);
    expect([code, JSON.parse(stdout).error.code]).toEqual([1, -32700]);
  });
});

test.each<[number, string[], RegExp]>([
  [1, ['call', 'failing', ...SDK], /reported an error/],
  [1, ['call', 'missing', ...RAW], /Unknown tool: missing/],
  [
    1,
    ['call', 't', ...serverArgs(scripted('serveLines(toolHandlers({ t: { run: () => {} } }))'))],
    /neither/,
  ],
  [2, ['info', '--url', 'https://127.0.0.1:1', '--ca', 'no-such-file'], /no-such-file/],
  [2, ['info', '--transport', 'sse', ...RAW], /--transport is for/],
  [2, ['call', 'exact'], /Name a server/],
  [2, ['call', 'exact', 'id', ...RAW], /neither key=text nor key:=json/],
  [2, ['call', 'exact', 'id:=x', ...RAW], /takes JSON/],
  [2, ['call', 'exact', 'id=1', 'id=2', ...RAW], /given twice/],
  [2, ['call', 'exact', '--args', '{\n"a":\n}', ...RAW], /line 3/],
  [2, ['call', 'exact', '--args', '{"a":1,\n"a":2}', ...RAW], /line 2, column 1: "a" is given twice/],
  [2, ['call', 'exact', '--args', '', ...RAW], /it is empty/],
  [2, ['call', 'exact', '--args', '@no-such-file', ...RAW], /Cannot read no-such-file/],
  [2, ['call', 'exact', '--answer', 'yes', ...RAW], /--answer takes a JSON object/],
  [2, ['list', 'things', ...RAW], /tools, resources, templates, prompts/],
  [2, ['info', '--url', 'example.test/mcp'], /A URL must start with/],
  [2, ['lsit'], /neither a command of wirelens nor a program/],
  [3, ['info', '--', 'no-such-program'], /no-such-program/],
  [3, ['call', 'crash', ...RAW], /code 7/],
  [3, ['call', 'hang', '--timeout', '3', '--protocol', '2025-11-25', ...RAW], /No response or progress/],
])('exit %i: %j', async (code, args, message) => {
  expect(await runCli(args)).toMatchObject({ code, stderr: expect.stringMatching(message) });
});

test('no output replaces an input, and --record replaces only a recording', async () => {
  const text = JSON.stringify({ mcpServers: { raw: rawStdio() } });
  const config = tempFile('mcp.json', text);
  const recording = tempFile('run.wirelens', '');
  const server = ['--config', config, '--server', 'raw'];
  for (const replaced of ['an empty file', 'a recording'])
    expect((await runCli(['info', '--record', recording, ...server])).code, replaced).toBe(0);
  const recorded = readFileSync(recording, 'utf8');

  for (const [args, message] of [
    [['info', '--record', config, ...server], /^error: .*mcp.json exists and is not a recording/],
    [['check', '--junit', config, ...server], /^error: --junit would overwrite the file of --config/],
    [['check', recording, '--junit', recording], /^error: --junit would overwrite the recording/],
    [['mock', recording, '--record', recording], /^error: --record would overwrite the recording/],
    [['check', recording, '--junit', join(recording, 'below')], /^error: Cannot write/m],
  ] as const)
    expect(await runCli([...args])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect([config, recording].map((path) => readFileSync(path, 'utf8'))).toEqual([text, recorded]);
});
