// A side that stops reading holds the other back, and gets every message once it reads on.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { createServer as createSocketServer } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { EVENT_STREAM, listen } from '../../servers/transports/http-fixture';
import { scripted } from '../../support/connection';
import { CLI_PATH } from '../../support/paths';
import { serverArgs } from '../../support/servers';
import { listening } from '../../support/serving';
import { tempFile } from '../../support/temp';

const COUNT = 256;
const CALL = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"flood"}}';
const RESULT = '{"jsonrpc":"2.0","id":1,"result":{}}';
/** All of them make 64 MiB. */
const NOTICE = JSON.stringify({
  jsonrpc: '2.0',
  method: 'notifications/x',
  params: { a: 'x'.repeat(2 ** 18) },
});

/** Being held back shows only as a count that stands still. */
async function expectHeldBack(count: () => number) {
  let before;
  do {
    before = count();
    await sleep(500);
  } while (before === 0 || count() !== before);
  expect(before).toBeLessThan(COUNT * 0.75);
}

/** Sends each notice once the one before it is taken. */
function flood(send: (text: string, taken: () => void) => unknown) {
  let sent = 0;
  const run = async () => {
    for (; sent < COUNT; sent++) await new Promise((taken) => send(NOTICE, taken));
  };
  return { run, sent: () => sent };
}

async function noticesIn(input) {
  let notices = 0;
  for await (const line of createInterface({ input })) {
    if (line.includes('notifications/x')) notices++;
    if (line.includes(RESULT)) break;
  }
  return notices;
}

function start(args: string[]) {
  const child = spawn(process.execPath, [CLI_PATH, ...args], { stdio: ['pipe', 'pipe', 'ignore'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdin.on('error', () => {});
  return child;
}

type Send = (text: string, taken: () => void) => unknown;
const FLOODING = {
  async HTTP(serve: (send: Send) => void) {
    const server = createServer((_, response) => {
      response.writeHead(200, EVENT_STREAM);
      serve((text, taken) => response.write(`data: ${text}\n\n`, taken));
    });
    return `http://127.0.0.1:${(await listen(server)).port}`;
  },
  async TCP(serve: (send: Send) => void) {
    const server = createSocketServer((socket) => serve((text, taken) => socket.write(`${text}\n`, taken)));
    return `tcp://127.0.0.1:${(await listen(server)).port}`;
  },
  async WebSocket(serve: (send: Send) => void) {
    const server = createServer();
    new WebSocketServer({ server }).on('connection', (socket) =>
      serve((text, taken) => socket.send(text, taken)),
    );
    return `ws://127.0.0.1:${(await listen(server)).port}`;
  },
};

test.each(Object.keys(FLOODING))('a stdio host holds back a server on %s', async (transport) => {
  let server;
  const url = await FLOODING[transport]((send) =>
    (server = flood(send)).run().then(() => send(RESULT, () => {})),
  );
  const tap = start(['tap', '--url', url]);
  tap.stdin.write(`${CALL}\n`);
  await expectHeldBack(() => server?.sent() ?? 0);
  expect(await noticesIn(tap.stdout)).toBe(COUNT);
});

test('an HTTP server holds back a stdio host', async () => {
  const held = [];
  let accept = (incoming, response) => void held.push([incoming, response]);
  let accepted = 0;
  const { port } = await listen(createServer((...exchange) => accept(...exchange)));
  const { stdin } = start(['tap', '--url', `http://127.0.0.1:${port}`]);
  const host = flood((text, taken) => stdin.write(`${text}\n`, taken));
  void host.run();
  await expectHeldBack(host.sent);
  accept = (incoming, response) =>
    incoming.resume().on('end', () => (accepted++, response.writeHead(202).end()));
  for (const exchange of held) accept(...exchange);
  await expect.poll(() => accepted, { timeout: 40_000 }).toBe(COUNT);
});

test('an HTTP host holds back a stdio server', async () => {
  const progress = tempFile('progress');
  const server = scripted(`import { appendFileSync } from 'node:fs';
    serveLines({ async 'tools/call'() {
      for (let sent = 0; sent < ${COUNT}; sent++) {
        await notify('notifications/x', { a: 'x'.repeat(2 ** 18) });
        appendFileSync(${JSON.stringify(progress)}, '.');
      }
      return {};
    } })`);
  const { url } = await listening(['tap', ...serverArgs(server)]);
  const [response] = await once(request(url, { method: 'POST', agent: false }).end(CALL), 'response');
  await expectHeldBack(() => (existsSync(progress) ? readFileSync(progress).length : 0));
  expect(await noticesIn(response)).toBe(COUNT);
});

test('a stdio server holds back an HTTP host', async () => {
  const go = tempFile('go');
  const server = scripted(`import { existsSync } from 'node:fs';
    while (!existsSync(${JSON.stringify(go)})) await new Promise((resolve) => setTimeout(resolve, 50));
    let result = 0;
    serveLines({ 'notifications/x': () => result++, 'tools/call': () => result });`);
  const { url } = await listening(['tap', ...serverArgs(server)]);
  const post = (body: string) => fetch(url, { method: 'POST', body });
  const host = flood((text, taken) => post(text).then(taken));
  const sending = host.run();
  await expectHeldBack(host.sent);
  writeFileSync(go, '');
  await sending;
  expect(await (await post(CALL)).json()).toMatchObject({ result: COUNT });
});

// On Windows a write to stdout blocks, before the recording shows any count.
test.skipIf(process.platform === 'win32')(
  'a mock takes no more requests from a host that does not read',
  async () => {
    const header = {
      format: 'wirelens',
      version: 1,
      started: '2026-01-01T00:00:00Z',
      source: 'client',
      server: { name: 's', transport: 'stdio' },
    };
    const frames = [CALL, NOTICE, RESULT].map((text, at) => ({
      seq: at + 1,
      t: 0,
      type: 'frame',
      from: at ? 'server' : 'client',
      text,
    }));
    const file = tempFile(
      'a.wirelens',
      [header, ...frames].map((line) => `${JSON.stringify(line)}\n`).join(''),
    );
    const traffic = tempFile('traffic.wirelens');
    const mock = start(['mock', file, '--record', traffic]);
    mock.stdin.end(`${CALL}\n`.repeat(COUNT));
    await expectHeldBack(() =>
      existsSync(traffic) ? Math.floor(readFileSync(traffic).length / NOTICE.length) : 0,
    );
    let results = 0;
    for await (const line of createInterface({ input: mock.stdout })) if (line === RESULT) results++;
    expect(results).toBe(COUNT);
  },
);
