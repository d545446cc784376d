import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { flowAt } from '../../src-main/recording/flows/flows';
import { OpenedRecording } from '../../src-main/recording/store/opened-recording';
import { readView } from '../../src-main/workflows/mcp-apps/read-view';
import { respondToView } from '../../src-main/workflows/mcp-apps/view-requests';
import { recordedServer } from '../../src-main/workflows/mcp-apps/view-server';
import { ViewSession } from '../../src-main/workflows/mcp-apps/view-session';
import { ROOT } from '../support/paths';

/** The host of the sample's view, with a desktop in which nothing happens. */
async function host(request?: (method, params, signal) => Promise<never>) {
  const recording = await OpenedRecording.read(join(ROOT, 'tests/samples/flows/app-view.wirelens'));
  const [call, uri] = [flowAt(recording, 13), 'ui://test/weather'];
  const server = recordedServer(recording, call.seq);
  const read = await readView(call, uri, server, new AbortController().signal);
  const desktop = { sandboxEvents: () => new Promise(() => {}), closeSandbox: vi.fn(async () => {}) };
  const plan = { ...read, call, uri, url: 'mcp-view://a/', context: {}, partialInput: false };
  const view = new ViewSession(
    plan,
    { ...server, request: request ?? server.request },
    desktop,
    {},
    respondToView,
  );
  onTestFinished(() => (view.end('The test is over.'), recording.close()));
  const send = (message: object) => view.receive(JSON.stringify({ jsonrpc: '2.0', ...message }));
  const posted = async () => {
    await new Promise(setImmediate);
    view.outbox.push();
    return (await view.outbox.take()).map((text) => JSON.parse(text));
  };
  return { view, desktop, send, posted };
}

test('a view is sent nothing before it says that it is initialized', async () => {
  const { view, send, posted } = await host();
  send({ id: 1, method: 'ui/initialize', params: {} });
  view.changeContext({ theme: 'dark' });
  expect(await posted()).toMatchObject([{ id: 1, result: { protocolVersion: '2026-01-26' } }]);
  send({ method: 'ui/notifications/initialized' });
  expect((await posted()).map(({ method }) => method.split('/').at(-1))).toEqual([
    'host-context-changed',
    'tool-input',
    'tool-result',
  ]);
});

test('a view can have 64 requests open, and cancelling one makes room', async () => {
  const { send, posted } = await host(
    (_method, _params, signal) => new Promise((_, reject) => signal.addEventListener('abort', reject)),
  );
  for (let id = 1; id <= 65; id++) send({ id, method: 'tools/call', params: { name: 'count' } });
  expect(await posted()).toMatchObject([
    { id: 65, error: { message: 'The view has 64 requests open already.' } },
  ]);
  send({ method: 'notifications/cancelled', params: { requestId: 1 } });
  expect(await posted()).toEqual([]);
  send({ id: 66, method: 'ping' });
  expect(await posted()).toMatchObject([{ id: 66, result: {} }]);
});

test('a state past its limit is refused, and a view past its traffic is ended', async () => {
  const { view, desktop, send, posted } = await host();
  send({ id: 1, method: 'ui/set-view-state', params: { state: { text: 'a'.repeat(256 * 1024) } } });
  expect(await posted()).toMatchObject([{ error: { code: -32602 } }]);
  expect(view.saved.state).toBeUndefined();
  const text = JSON.stringify('a'.repeat(16 * 1024 * 1024 - 2));
  for (let count = 0; count < 15; count++) view.receive(text);
  expect(view.state.ended).toBeUndefined();
  view.receive(text);
  expect(view.state.ended).toMatch(/^Its messages came to over/);
  expect(desktop.closeSandbox).toHaveBeenCalledOnce();
});
