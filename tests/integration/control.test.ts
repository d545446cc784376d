import { once } from 'node:events';
import { statSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { dial } from '../../src-main/platform/control/dial';
import { listEndpoints } from '../../src-main/platform/control/endpoints';
import { serveControl } from '../../src-main/platform/control/serve';
import { takes } from '../../src-shared/api/procedure';

const heard: string[] = [];
const service = async () => ({
  procedures: { echo: takes({ text: z.string() }).gives<string>() },
  handlersFor: () => ({ echo: ({ text }) => (heard.push(text), text) }),
});
let server;
beforeAll(async () => void (server = await serveControl('proxy', 'one', service)));
afterAll(() => server.close());

test('a client with the token is served, and only what the procedures take', async () => {
  const [endpoint] = listEndpoints('proxy');
  const { remote, close } = (await dial<any>(endpoint))!;
  const text = 'a\nb\u2028\ud800'.repeat(50_000);
  expect(await remote.echo({ text })).toBe(text);
  await expect(remote.echo({ text: 1 })).rejects.toThrow('expected string');
  for (const name of ['constructor', 'toString', '__proto__'])
    await expect(remote.$call(name, {})).rejects.toThrow('not found');
  close();
});

test('a wrong token gets nothing done, and the endpoint stays', async () => {
  await expect(dial({ ...server.endpoint, token: crypto.randomUUID() })).rejects.toThrow();
  const socket = connect(server.endpoint.address).on('error', () => {});
  socket.resume().write('{"t":"q","i":"1","m":"echo","a":[{"text":"no token"}]}\n'.repeat(2));
  await once(socket, 'close');
  expect(heard).not.toContain('no token');
  expect(listEndpoints('proxy')).toHaveLength(1);
});

test.each(['not json', 'null', '{"t":"q","m":"echo","a":7,"i":{}}\n[', '"text"\n}'])(
  'the line %j ends its own link alone',
  async (line) => {
    const socket = connect(server.endpoint.address);
    socket.resume().write(`${server.endpoint.token}${line}\n`);
    await once(socket, 'close');
    const { remote, close } = (await dial<any>(server.endpoint))!;
    expect(await remote.echo({ text: 'still' })).toBe('still');
    close();
  },
);

test('a name is served once', async () => {
  await expect(serveControl('proxy', 'one', service)).rejects.toMatchObject({ code: 'EEXIST' });
  expect(listEndpoints('proxy')).toEqual([server.endpoint]);
});

test.skipIf(process.platform === 'win32')('only its user can reach the socket', () => {
  expect(statSync(dirname(server.endpoint.address)).mode & 0o077).toBe(0);
});
