import type { ServerResponse } from 'node:http';
import { expect, test } from 'vitest';
import { EVENT_STREAM, serveHttp } from '../../servers/transports/http-fixture';
import { open, prepare, startFailure } from './harness';

async function serveSse(announced: string | undefined, postPath = '/msg') {
  let stream: ServerResponse;
  const server = await serveHttp(({ method, url, body }, response) => {
    if (method === 'GET') {
      stream = response.writeHead(200, EVENT_STREAM);
      stream.write(announced ? `event: endpoint\ndata: ${announced}\n\n` : ': hello\n\n');
    } else if (url.startsWith(postPath)) {
      response.writeHead(202).end('Accepted');
      stream.write(`event: message\ndata: ${body}\n\n`);
    } else response.writeHead(404).end();
  });
  return {
    ...server,
    endStream: () => stream.end(),
    config: { url: `${server.origin}/x/sse`, transport: 'sse' as const },
  };
}

test('frames go to the announced address and responses come on the stream, until it ends', async () => {
  const server = await serveSse('/msg?token=hunter2');
  const link = await open(server.config);
  expect(await link.send('{"id":1}')).toMatchObject({ final: false, status: 202 });
  await expect.poll(link.texts).toEqual(['{"id":1}']);
  expect(server.seen[1]?.url).toBe('/msg?token=hunter2');
  expect(JSON.stringify(link.records)).not.toContain('hunter2');
  server.endStream();
  await expect.poll(() => link.losses).toMatchObject([{ stage: 'lost' }]);
});

test('a prefix lost behind a reverse proxy is explained with both addresses', async () => {
  const server = await serveSse('/msg', '/x/msg');
  const { final, failure } = await (await open(server.config)).send('{}');
  expect(final).toBe(true);
  expect(failure?.evidence).toEqual(
    expect.arrayContaining(['Announced: /msg', `Resolved: ${server.origin}/msg`]),
  );
  expect(failure?.advice).toContain('/x/msg');
});

test('an address on another origin is refused', async () => {
  const other = await serveHttp((_, response) => response.end());
  const failure = await startFailure((await serveSse(other.url)).config);
  expect(failure.evidence).toContain(`Announced: ${other.url}`);
  expect(other.seen).toEqual([]);
});

test('the wait for the endpoint, and for the headers before it, is bounded', async () => {
  const failure = await startFailure({ ...(await serveSse(undefined)).config, connectTimeoutSeconds: 1 });
  expect(failure.message).toMatch(/no "endpoint" event/);
  const mute = await serveHttp(() => {});
  expect((await startFailure({ url: mute.url, transport: 'sse', connectTimeoutSeconds: 0.1 })).stage).toBe(
    'answer',
  );
});

test('a refused stream names its status', async () => {
  const server = await serveHttp((_, response) => response.writeHead(401).end());
  expect((await startFailure({ url: server.url, transport: 'sse' })).stage).toBe('authorization');
});

test('closing ends a start that still waits', async () => {
  const link = await prepare((await serveSse(undefined)).config);
  const started = expect(link.transport.start()).rejects.toThrow(/closed/);
  await expect.poll(() => link.all('sse').length).toBe(1);
  await Promise.all([link.transport.close(), started]);
  expect(link.losses).toEqual([]);
});
