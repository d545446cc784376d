import { beforeAll, describe, expect, test } from 'vitest';
import { EVERY_TRANSPORT } from './every-transport';
import { open } from './harness';

describe.each(EVERY_TRANSPORT)('on %s', (name, start) => {
  let server: Awaited<ReturnType<typeof start>>;
  beforeAll(async () => {
    server = await start();
  });

  async function connect() {
    const link = await open(server.config);
    let lastId = 0;
    const messages = () => link.texts().map((text) => JSON.parse(text!));
    const post = (message: object) => link.send(JSON.stringify({ jsonrpc: '2.0', ...message }));
    async function request(method: string, params: object) {
      const id = ++lastId;
      await post({ id, method, params });
      const response = () => messages().find((message) => message.id === id && !message.method);
      await expect.poll(response).toBeDefined();
      return response();
    }
    await request('initialize', {
      protocolVersion: '2025-11-25',
      capabilities: {},
      clientInfo: { name: 't', version: '1' },
    });
    await post({ method: 'notifications/initialized' });
    return { ...link, messages, post, request };
  }

  const slowCall = (steps: number) => ({
    ...(name === 'HTTP+SSE'
      ? { name: 'trigger-long-running-operation', arguments: { steps, duration: steps / 20 } }
      : { name: 'slow', arguments: { steps, stepMs: 50 } }),
    _meta: { progressToken: 'p' },
  });

  test('calls made at once each get their response, large and non-ASCII ones too', async () => {
    const { request } = await connect();
    const sent = ['plain', 'Malmö\n😀', 'é'.repeat(300_000)];
    const responses = await Promise.all(
      sent.map((message) => request('tools/call', { name: 'echo', arguments: { message } })),
    );
    expect(responses.map(({ result }) => result.content[0].text)).toEqual(
      sent.map((message) => `Echo: ${message}`),
    );
  });

  test('progress comes in order before the response', async () => {
    const { request, messages } = await connect();
    const { id } = await request('tools/call', slowCall(3));
    const steps = messages().flatMap(
      (message) => message.params?.progress ?? (message.id === id ? 'response' : []),
    );
    expect(steps).toEqual([1, 2, 3, 'response']);
  });

  test('a close is no loss, can be repeated, and refuses later frames', async () => {
    const { transport, losses, post } = await connect();
    await Promise.all([transport.close(), transport.close()]);
    expect(await post({ id: 9, method: 'ping' })).toMatchObject({ final: true, failure: { stage: 'lost' } });
    expect(losses).toEqual([]);
  });

  test('a server that dies in mid-call is reported once, and what came is kept', async () => {
    const { post, messages, losses, all } = await connect();
    const delivery = post({ id: 9, method: 'tools/call', params: slowCall(600) });
    const progress = () => messages().filter((message) => message.params?.progress).length;
    await expect.poll(progress).toBeGreaterThan(0);
    if (server.stop) await server.stop();
    else process.kill(all('process-start')[0]!.pid!, 'SIGKILL');
    const { failure } = await delivery;
    await expect
      .poll(() => (failure ? [failure, ...losses] : losses))
      .toMatchObject([{ stage: expect.stringMatching(/lost|exit/) }]);
    expect(progress()).toBeGreaterThan(0);
  });
});
