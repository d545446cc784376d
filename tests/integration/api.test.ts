// The Node API, from its source. tests/package/api.spec.ts has it from the tarball.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parseJson, stringifyJson } from '../../src-main/api/bigint-json';
import { connect, ConnectError, openRecording } from '../../src-main/api/index.entry';
import { createFixture } from '../servers/sdk/fixture.js';
import { JSON_TYPE, serveHttp } from '../servers/transports/http-fixture';
import { scripted } from '../support/connection';
import { ROOT } from '../support/paths';
import { rawStdio } from '../support/servers';
import { tempDir, tempFile } from '../support/temp';

async function connected(server, options = {}) {
  const client = await connect(server, options);
  onTestFinished(() => client.close());
  return client;
}

async function inProcess(era: 'legacy' | 'modern', options = {}) {
  const [transport, serverEnd] = InMemoryTransport.createLinkedPair();
  if (era === 'legacy') await createFixture({ era }).connect(serverEnd);
  else serveStdio(createFixture, { transport: serverEnd });
  return connected({ transport }, options);
}

const textOf = (flow) => flow.result.content[0].text;

describe.each([
  ['legacy', '2025-11-25'],
  ['modern', '2026-07-28'],
] as const)('a %s server in this process', (era, protocolVersion) => {
  test('is listed, called and read, and the recording has the same flows', async () => {
    const client = await inProcess(era);
    expect(client).toMatchObject({ protocolVersion, serverInfo: { name: 'sdk-fixture' } });
    expect(await client.listTools()).toContainEqual(expect.objectContaining({ name: 'echo' }));
    const [{ uri }] = await client.listResources();
    const prompts = await client.listPrompts();
    const { name, arguments: wanted = [] } = prompts[0];
    expect((await client.listResourceTemplates())[0].uriTemplate).toContain('{');
    const flows = [
      await client.callTool('echo', { message: 'zoë' }),
      await client.callTool('add', { a: 'one' }),
      await client.request('no/such-method'),
      await client.readResource(uri),
      await client.getPrompt(name, Object.fromEntries(wanted.map((each) => [each.name, 'x']))),
    ];
    expect(flows.map(({ outcome }) => outcome)).toEqual(['ok', 'tool-error', 'rpc-error', 'ok', 'ok']);
    await client.close();
    expect(textOf(flows[0])).toBe('Echo: zoë');
    expect(flows[2]).toMatchObject({ result: undefined, error: { code: -32601 } });
    expect((await client.findings()).filter(({ severity }) => severity === 'error')).toEqual([]);

    const recording = await openRecording(client.recordingPath);
    expect(JSON.stringify(recording.flows().slice(-5))).toBe(JSON.stringify(flows));
    const [unread] = recording.flows();
    await recording.close();
    expect(() => unread.params).toThrow('is closed');
  });

  test('gets its input from the handlers, and what one throws rejects the call', async () => {
    const handlers = [
      () => ({ action: 'accept', content: { name: 'Grace' } }),
      () => undefined,
      () => Promise.reject(new Error('unexpected')),
    ];
    const client = await inProcess(era, { onElicitation: () => handlers.shift()() });
    expect(textOf(await client.callTool('elicit'))).toContain('Grace');
    expect(textOf(await client.callTool('elicit'))).toContain('decline');
    await expect(client.callTool('elicit')).rejects.toThrow('unexpected');
  });

  test('has a call cancelled by its signal, and gets none whose signal has fired', async () => {
    const stop = new AbortController();
    const onNotification = ({ method }) => method === 'notifications/progress' && stop.abort();
    const client = await inProcess(era, { onNotification });
    const flow = await client.callTool('slow', { steps: 500, stepMs: 10 }, stop);
    expect(flow).toMatchObject({ outcome: 'cancelled', reason: 'The call was cancelled.' });
    await expect(client.callTool('echo', { message: 'unsent' }, stop)).rejects.toBe(stop.signal.reason);
    await client.close();
    expect(readFileSync(client.recordingPath, 'utf8')).not.toContain('unsent');
  });
});

test('an integer beyond 2^53 goes out and comes back as a bigint, and raw frames as they are', async () => {
  const client = await connected(rawStdio());
  const flow = await client.callTool('exact', { id: 9007199254740993n, ratio: 0.5 });
  expect(flow.result.structuredContent).toEqual({ id: 9007199254740993n, ratio: 0.5 });
  expect(flow.params.arguments.id).toBe(9007199254740993n);
  expect(flow.text).toContain('"id":9007199254740993');
  expect(await client.send('{"jsonrpc":"2.0","id":"raw","method":"ping"}')).toMatchObject({
    response: '{"jsonrpc":"2.0","id":"raw","result":{}}',
    flow: { outcome: 'ok' },
  });
  expect(await client.send('{"half')).toEqual({ response: expect.stringContaining('-32700') });
});

test('any value with bigints survives the way out and back', () => {
  const big = fc.bigInt().filter((value) => !Number.isSafeInteger(Number(value)));
  // A double this large would be written with an integer's digits.
  const other = fc.jsonValue().filter((value) => !/[[:,]-?\d{16}/.test(JSON.stringify([value])));
  const property = fc.property(fc.dictionary(fc.string(), big), other, (bigints, value) => {
    const clean = JSON.parse(JSON.stringify(value));
    expect(parseJson(stringifyJson([bigints, value]))).toEqual([bigints, clean]);
  });
  fc.assert(property, { seed: 1 });
});

test('a call that times out, is cut off or loses its server has that outcome', async () => {
  const client = await connected(rawStdio(), { timeoutSeconds: 2 });
  expect((await client.callTool('hang')).outcome).toBe('timeout');
  expect(await client.callTool('crash')).toMatchObject({
    outcome: 'lost',
    reason: expect.stringContaining('code 7'),
  });
  await expect(client.listTools()).rejects.toThrow(ConnectError);

  const other = await connected(rawStdio());
  const hanging = other.callTool('hang');
  await expect.poll(() => readFileSync(other.recordingPath, 'utf8')).toContain('tools/call');
  await other.close();
  expect((await hanging).outcome).toBe('lost');
});

test('a result with an unknown resultType is not ok, live or recorded', async () => {
  const client = await connected(
    scripted(`serveLines({
      'server/discover': () => ({ resultType: 'complete', supportedVersions: ['2026-07-28'], capabilities: {} }),
      'tools/call': () => ({ resultType: 'partial', ...textResult('half') }),
    })`),
  );
  const expected = { outcome: 'rpc-error', result: { resultType: 'partial' } };
  expect(await client.callTool('t')).toMatchObject(expected);
  await client.close();
  expect((await openRecording(client.recordingPath)).flows().at(-1)).toMatchObject(expected);
});

test('findings include a result that breaks its output schema, and a failed list rejects', async () => {
  const client = await connected(
    scripted(`serveLines(toolHandlers({ t: {
      outputSchema: { type: 'object', required: ['a'] },
      run: () => ({ ...textResult('{}'), structuredContent: {} }),
    } }))`),
  );
  await client.callTool('t');
  expect(await client.findings()).toContainEqual(
    expect.objectContaining({ severity: 'error', rule: expect.stringMatching(/output/) }),
  );
  await expect(client.listPrompts()).rejects.toThrow('prompts/list failed: Method not found');
});

test('a failed connect throws its diagnosis, and wrong settings name the field', async () => {
  const error = await connect(scripted(`console.error('no API key'); process.exit(4)`)).catch(
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(ConnectError);
  expect(error.message).toMatch(/code 4[^]*no API key/);
  expect(error.diagnosis.steps.map(({ state }) => state)).toEqual(
    expect.arrayContaining(['passed', 'failed']),
  );
  await expect(connect({})).rejects.toThrow('takes one of');
  await expect(connect({ command: 'node', args: 'a.js' })).rejects.toThrow(/args/);

  const stop = new AbortController();
  const connecting = connect(scripted('process.stdin.resume()'), stop);
  stop.abort();
  await expect(connecting).rejects.toBe(stop.signal.reason);
});

test('recordingPath names the file that a second run has replaced', async () => {
  const record = tempFile('run.wirelens');
  for (const tool of ['first', 'second']) {
    const client = await inProcess('modern', { record });
    await client.callTool(tool);
    await client.close();
    expect(client.recordingPath).toBe(record);
    expect((await openRecording(record)).flows().at(-1)?.name).toBe(tool);
  }
});

test('two clients keep to their own data folders', async () => {
  const { url, seen } = await serveHttp(({ body }, response) => {
    const result = { resultType: 'complete', supportedVersions: ['2026-07-28'], capabilities: {} };
    response
      .writeHead(200, JSON_TYPE)
      .end(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(body).id, result }));
  });
  const homes = [tempDir(), tempDir(), undefined];
  const clients = await Promise.all(
    homes.map((home) => connected({ url, headers: { 'X-Key': 'k' } }, { home })),
  );
  expect(clients.map(({ recordingPath }) => dirname(dirname(recordingPath)))).toEqual([
    homes[0],
    homes[1],
    process.env.WIRELENS_HOME,
  ]);
  expect(seen[0].headers['x-key']).toBe('k');
  await clients[0].close();
  expect(homes.slice(0, 2).map((home) => readdirSync(join(home, 'in-use')).length)).toEqual([0, 1]);
});

test('the built module changes no global on import, and lets the process end', async () => {
  const server = scripted(`serveLines(toolHandlers({ t: {
    outputSchema: { type: 'object', required: ['a'] },
    run: () => ({ ...textResult('{}'), structuredContent: {} }),
  } }))`);
  const program = `
    const globals = () => [...Reflect.ownKeys(globalThis), ...process.eventNames(), ...Object.keys(process.env)].map(String);
    const before = globals();
    const wirelens = await import(${JSON.stringify(pathToFileURL(join(ROOT, 'dist/main/index.js')))});
    const added = globals().filter((name) => !before.includes(name));
    const client = await wirelens.connect(${JSON.stringify(server)}, { record: ${JSON.stringify(tempFile('a.wirelens'))} });
    await client.callTool('t');
    await client[Symbol.asyncDispose]();
    const errors = (await client.findings()).filter(({ severity }) => severity === 'error').length;
    await wirelens.openRecording(client.recordingPath);
    console.log(JSON.stringify({ added, errors, names: Object.keys(wirelens) }));`;
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ['--input-type=module', '-e', program],
    { timeout: 40_000 },
  );
  expect([JSON.parse(stdout), stderr]).toEqual([
    { added: [], errors: 1, names: ['ConnectError', 'connect', 'openRecording'] },
    '',
  ]);
});
