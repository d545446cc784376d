import type { Entry } from '@shared/records';
import { expect, test } from 'vitest';
import { HandshakeBuilder } from '../../src-main/analysis/present/handshake';

const frame = (from: 'client' | 'server', message: object, http?: number): Entry => ({
  type: 'frame',
  from,
  text: JSON.stringify({ jsonrpc: '2.0', ...message }),
  http,
});

/** The entries, 10 ms apart. */
function viewOf(entries: Entry[]) {
  const builder = new HandshakeBuilder();
  entries.forEach(
    (entry, index) => builder.done || builder.add({ ...entry, seq: index + 1, t: 500 + index * 10 }),
  );
  return builder.view;
}

test('HTTP steps fold into the frames that they carried, and the rest stand alone', () => {
  const url = 'http://127.0.0.1/mcp';
  const view = viewOf([
    frame('client', { id: 1, method: 'server/discover' }),
    { type: 'http-request', method: 'POST', url, headers: [], frame: 1 },
    { type: 'http-response', http: 2, status: 400, headers: [] },
    { type: 'connection', event: 'fallback', message: 'Trying initialize.' },
    frame('client', { id: 2, method: 'initialize', params: { protocolVersion: '2025-11-25' } }),
    { type: 'http-request', method: 'POST', url, headers: [], frame: 5 },
    { type: 'http-response', http: 6, status: 200, headers: [['Mcp-Session-Id', 'abc']] },
    frame('server', { id: 2, result: { protocolVersion: '2025-06-18' } }, 6),
    {
      type: 'connection',
      event: 'ready',
      transport: 'http',
      protocolVersion: '2025-06-18',
      message: 'Ready.',
    },
    frame('client', { id: 3, method: 'tools/list' }),
  ]);
  expect(view).toMatchObject({ url, sessionId: 'abc', cut: false });
  expect(view.steps).toMatchObject([
    { seq: 1, t: 0, label: 'server/discover', via: 'POST' },
    { seq: 3, label: '400', took: 10, tone: 'warning' },
    { seq: 4, label: 'Trying initialize.' },
    { seq: 5, label: 'initialize', detail: '2025-11-25' },
    { seq: 8, t: 70, label: 'initialize result', detail: '2025-06-18', via: '200', took: 30 },
    { seq: 9, tone: 'ok' },
  ]);
});

test('a reason that the next step repeats is told once', () => {
  const { steps } = viewOf([
    { type: 'connection', event: 'notice', message: 'It is slow.' },
    { type: 'connection', event: 'notice', message: 'It responded with 404.' },
    { type: 'connection', event: 'fallback', message: 'It responded with 404. Trying initialize.' },
  ]);
  expect(steps.map(({ label }) => label)).toEqual([
    'It is slow.',
    'It responded with 404. Trying initialize.',
  ]);
});

test('a run of stderr is one step, and a flood of stray lines is cut', () => {
  const stderr = Array.from({ length: 500 }, (): Entry => ({ type: 'stderr', text: 'loading' }));
  const stray = Array.from({ length: 500 }, (): Entry => ({ type: 'frame', from: 'server', text: 'hello' }));
  const { steps, cut } = viewOf([...stderr, ...stray]);
  expect(steps.slice(0, 2).map(({ label }) => label)).toEqual(['stderr', 'not JSON-RPC']);
  expect([steps.length, cut]).toEqual([200, true]);
});
