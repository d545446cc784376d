import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type ServerOptions, WebSocketServer } from 'ws';
import { LIMITS } from '../../../src-shared/limits';
import { listen, serveHttp } from '../../servers/transports/http-fixture';
import { tempDir } from '../../support/temp';
import { open, prepare, startFailure } from './harness';

describe('sockets', () => {
  test('what came before the server hung up is kept, even without its newline', async () => {
    const { port } = await listen(createServer((socket) => socket.end('banner\n{"half')));
    const link = await open({ url: `tcp://127.0.0.1:${port}` });
    await expect.poll(() => link.losses).toMatchObject([{ stage: 'lost' }]);
    expect(link.all('frame')).toMatchObject([{ text: 'banner' }, { text: '{"half', unterminated: true }]);
  });

  test('a socket path that does not exist is named', async () => {
    const path = join(tempDir(), 'gone.sock');
    expect((await startFailure({ url: `unix://${path}` })).message).toContain(path);
  });
});

describe('WebSocket', () => {
  async function serveEcho(options: ServerOptions = {}) {
    const fixture = await serveHttp((_, response) => response.end());
    const upgrades: unknown[] = [];
    new WebSocketServer({ server: fixture.server, ...options }).on('connection', (socket, request) => {
      upgrades.push(request.headers);
      socket.on('message', (data) =>
        String(data) === 'bye' ? socket.close(4000, 'Done') : socket.send(data, { binary: false }),
      );
    });
    return { url: `ws://127.0.0.1:${fixture.port}/mcp`, upgrades };
  }

  test('a message is whole up to the limit of a frame, cut up to twice that, and then ends the connection', async () => {
    const { server, port } = await serveHttp((_, response) => response.end());
    const limit = LIMITS.frameBytes;
    new WebSocketServer({ server }).on('connection', (socket) =>
      socket
        .on('error', () => {})
        .on('message', (size) => socket.send(Buffer.alloc(Number(size), 'x'), { binary: false })),
    );
    const link = await open({ url: `ws://127.0.0.1:${port}/mcp` });
    for (const [before, size] of [limit, limit + 1, 2 * limit].entries()) {
      await link.send(String(size));
      await expect.poll(() => link.all('frame').length).toBe(before + 1);
    }
    expect(link.all('frame').map(({ text, fullSize }) => [text.length, fullSize])).toEqual([
      [limit, undefined],
      [LIMITS.oversizeKeptBytes, limit + 1],
      [LIMITS.oversizeKeptBytes, 2 * limit],
    ]);
    await link.send(String(2 * limit + 1));
    await expect.poll(() => JSON.stringify(link.losses)).toMatch(/payload size/i);
  });

  test('the upgrade carries the subprotocol and headers, and bytes stay exact', async () => {
    const { url, upgrades } = await serveEcho();
    const link = await open({ url, headers: { 'X-Key': 'hunter2' } });
    expect(upgrades).toMatchObject([{ 'sec-websocket-protocol': 'mcp', 'x-key': 'hunter2' }]);
    await link.send(Buffer.from([0x22, 0xe9, 0x22]));
    await link.send('bye');
    await expect
      .poll(() => link.losses)
      .toMatchObject([{ message: expect.stringContaining('4000'), evidence: ['Done'] }]);
    expect(link.records).toMatchObject([
      { method: 'GET' },
      { status: 101 },
      { base64: 'Iuki' },
      { type: 'http-end', by: 'server' },
    ]);
    expect(JSON.stringify(link.records)).not.toContain('hunter2');
  });

  test('a server that agrees to no subprotocol works, with a notice', async () => {
    const link = await open({ url: (await serveEcho({ handleProtocols: () => false })).url });
    await link.send('{}');
    await expect.poll(link.texts).toEqual(['{}']);
    expect(link.notices()).toEqual([expect.stringContaining('subprotocol')]);
  });

  test.each([
    [401, 'authorization'],
    [404, 'http'],
  ])('an upgrade refused with %i fails at the %s stage', async (status, stage) => {
    const { port } = await serveHttp((_, response) => response.writeHead(status).end('Go away'));
    expect(await startFailure({ url: `ws://127.0.0.1:${port}` })).toMatchObject({
      stage,
      evidence: expect.arrayContaining(['Go away']),
    });
  });

  test('closing ends an upgrade that gets no response', async () => {
    const { port, seen } = await serveHttp(() => {});
    const { transport } = await prepare({ url: `ws://127.0.0.1:${port}` });
    const started = expect(transport.start()).rejects.toThrow(/was closed/);
    await expect.poll(() => seen.length).toBe(1);
    await Promise.all([transport.close(), started]);
  });
});

describe('modules', () => {
  function moduleOf(source: string) {
    const cwd = tempDir();
    writeFileSync(join(cwd, 'my transport.mjs'), source);
    return { cwd, transportModule: 'my transport.mjs' };
  }

  test.each([
    ['export const other = 1;', 'config', /not a transport module/],
    ['throw new Error("typo");', 'config', /could not be loaded: typo/],
    ['export default () => ({});', 'config', /no send function/],
    ['export default async () => { throw new Error("no route") };', 'start', /could not connect: no route/],
    ['export default ({ closed }) => { closed("busy"); return { send() {} } };', 'lost', /busy/],
  ])('%s fails clearly', async (source, stage, message) => {
    expect(await startFailure(moduleOf(source))).toMatchObject({
      stage,
      message: expect.stringMatching(message),
    });
  });

  test('a file that is not there is named, with no stack', async () => {
    const cwd = tempDir();
    expect(await startFailure({ cwd, transportModule: 'none.mjs' })).toEqual({
      stage: 'config',
      message: `The transport module ${join(cwd, 'none.mjs')} does not exist.`,
    });
  });

  test('a send that throws fails that frame alone, and a wrong receive is pointed out', async () => {
    const link = await open(
      moduleOf(
        `export default ({ receive }) => ({ send(message) { receive(JSON.parse(message)); receive(message); } });`,
      ),
    );
    expect(await link.send('not json')).toMatchObject({
      final: true,
      failure: { message: expect.stringMatching(/could not send/) },
    });
    await link.send('{"a":1.0}');
    expect(link.texts()).toEqual(['{"a":1.0}']);
    expect(link.notices()).toEqual([expect.stringContaining('neither text nor bytes')]);
  });

  test('closing waits neither for a connect nor for a close that hangs', async () => {
    const connecting = await prepare(
      moduleOf('export default ({ log }) => new Promise(() => log("dialling"));'),
    );
    const started = expect(connecting.transport.start()).rejects.toThrow(/was closed/);
    await expect.poll(connecting.notices).toEqual(['dialling']);
    await Promise.all([connecting.transport.close(), started]);

    const link = await open(
      moduleOf('export default () => ({ send() {}, close: () => new Promise(() => {}) });'),
    );
    await link.transport.close();
    expect((await link.send('{}')).failure?.message).toMatch(/was closed/);
  });
});
