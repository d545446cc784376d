import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Log } from '../../src-main/analysis/log/log';
import { logDetail, recordText } from '../../src-main/analysis/log/detail';
import { OpenedRecording } from '../../src-main/recording/store/opened-recording';
import type { LogMode } from '../../src-shared/api/log';
import type { Entry } from '../../src-shared/records';
import { appendRecords, frame, TROUBLED_SESSION, writeRecording } from '../support/log-samples';

const rowsOf = (log: Log, filter: string, mode: LogMode = 'paired') =>
  log.view(filter, mode).page(0, 500).rows;
const seqsOf = (...query: Parameters<typeof rowsOf>) => rowsOf(...query).map(({ seq }) => seq);

async function withLog(entries: Entry[], check: (log: Log, recording: OpenedRecording) => unknown) {
  const recording = await OpenedRecording.read(writeRecording(entries));
  await check(new Log(recording, () => {}), recording);
  await recording.close();
}

test('paired rows hold their responses, with progress under its call', () =>
  withLog(TROUBLED_SESSION, (log) => {
    expect(seqsOf(log, '')).toEqual([1, 2, 3, 4, 6, 9, 7, 8, 11, 13, 14, 15, 16, 17]);
    expect(rowsOf(log, 'method:tools|progress')).toMatchObject([
      { seq: 6, response: 12, status: 'ok', duration: 600 },
      { seq: 9, nested: true, summary: '40 / 100' },
      { seq: 7, response: 10, status: '-32602', summary: 'refund → No such order' },
      { seq: 16, status: 'pending' },
    ]);
    expect(log.view('', 'paired').find(12, 0)).toEqual({ position: 4, seq: 6 });
    expect(log.values().name).toEqual(['crash', 'refund', 'search_orders']);
  }));

const post = (sent: number): Entry => ({
  type: 'http-request',
  method: 'POST',
  url: 'http://127.0.0.1/mcp',
  headers: [],
  frame: sent,
});
const OLDER_SERVER: Entry[] = [
  frame('client', { id: 1, method: 'server/discover' }),
  post(1),
  { type: 'http-response', http: 2, status: 400, headers: [] },
  frame('server', { id: null, error: { code: -32000, message: 'No session' } }, { http: 2 }),
  frame('client', { id: 2, method: 'initialize' }),
  post(5),
  { type: 'http-response', http: 6, status: 200, headers: [] },
  frame('server', { id: 2, result: {} }, { http: 6 }),
];

test('a healthy HTTP exchange folds into its frame, and a refused probe is listed but not painted red', () =>
  withLog(OLDER_SERVER, (log, recording) => {
    expect(rowsOf(log, '').map(({ seq, status, statusTone }) => [seq, status, statusTone])).toEqual([
      [1, '-32000', undefined],
      [2, '400', undefined],
      [5, 'ok', 'ok'],
    ]);
    expect(log.timeline.read().errors.some(Boolean)).toBe(false);
    expect(seqsOf(log, 'is:http')).toEqual([2, 6]);
    expect([5, 6, 7, 8].map((seq) => logDetail(recording, seq)?.sent)).toEqual([5, 5, 5, 5]);
  }));

test('a refused initialize is painted red, unless a slow server went on to respond to server/discover', async () => {
  const probe = frame('client', { id: 1, method: 'server/discover' });
  const initialize = frame('client', { id: 2, method: 'initialize' });
  const accepted = frame('server', { id: 1, result: { supportedVersions: ['2026-07-28'] } });
  const refused = (id: number) => frame('server', { id, error: { code: -32601, message: 'no' } });
  const expectRed = (entries: Entry[], red: boolean) =>
    withLog(entries, (log) => {
      expect(rowsOf(log, 'method:initialize')[0].statusTone).toBe(red ? 'error' : undefined);
      expect(log.timeline.read().errors.some(Boolean)).toBe(red);
    });
  await expectRed([probe, initialize, accepted, refused(2)], false);
  await expectRed([probe, initialize, refused(1), refused(2)], true);
  await expectRed([probe, accepted, initialize, refused(2)], true);
});

test('a completion is summed up by its argument and its count', () =>
  withLog(
    [
      frame('client', {
        id: 1,
        method: 'completion/complete',
        params: { argument: { name: 'a', value: 'x' } },
      }),
      frame('server', { id: 1, result: { completion: { values: ['xy', 'xz'] } } }),
    ],
    (log) => expect(rowsOf(log, '')[0].summary).toBe('{"name":"a","value":"x"} → 2 suggestions'),
  ));

test('a log that grows ends with the same rows as one that is opened whole', async () => {
  const id = fc.nat(3);
  const entry: fc.Arbitrary<Entry> = fc.oneof(
    id.map((n) =>
      frame('client', { id: n, method: 'tools/call', params: { name: 'a', _meta: { progressToken: n } } }),
    ),
    id.map((n) => frame('server', { id: n, result: { text: 'ripe' } })),
    id.map((n) => frame('server', { id: n, error: { code: -1, message: 'no' } })),
    id.map((n) => frame('server', { method: 'notifications/progress', params: { progressToken: n } })),
    id.map((n) => frame('client', { method: 'notifications/cancelled', params: { requestId: n } })),
    id.map((n) => frame('server', { id: n, method: 'roots/list' })),
    id.map((n) => frame('client', { id: n, result: {} })),
    fc.constantFrom<Entry>(
      { type: 'stderr', text: 'ripe' },
      { type: 'connection', event: 'closed', message: '' },
    ),
  );
  const queries = fc.tuple(
    fc.constantFrom('', 'is:pending', 'is:error', '-is:error', 'ripe', '-ripe', 'duration>200ms'),
    fc.constantFrom<LogMode>('paired', 'wire'),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(entry, { maxLength: 5 })), queries, (batches, query) =>
      withLog([], async (growing, recording) => {
        for (const batch of batches) {
          appendRecords(recording.path, recording.index.count + 1, batch);
          await recording.load();
          rowsOf(growing, ...query);
        }
        await withLog(batches.flat(), (whole) =>
          expect(rowsOf(growing, ...query)).toEqual(rowsOf(whole, ...query)),
        );
      }),
    ),
    { seed: 6, numRuns: 150 },
  );
});

test('a request with no response says whether it was cancelled, timed out or lost', () => {
  const call = (id: number) => frame('client', { id, method: 'tools/call', params: { name: 'slow' } });
  const cancel = (requestId: number) =>
    frame('client', { method: 'notifications/cancelled', params: { requestId } });
  const giveUp = (request: number, cause: 'cancelled' | 'timeout'): Entry => ({
    type: 'connection',
    event: 'abandoned',
    request,
    cause,
    message: 'No response.',
  });
  const closed: Entry = { type: 'connection', event: 'closed', message: 'Disconnected.' };
  const calls = [1, 2, 3, 4].map(call);
  return withLog(
    [...calls, giveUp(1, 'cancelled'), giveUp(2, 'timeout'), cancel(2), cancel(3), closed],
    (log) =>
      expect(rowsOf(log, 'method:tools/call').map(({ status }) => status)).toEqual([
        'cancelled',
        'timeout',
        'cancelled',
        'no response',
      ]),
  );
});

test('requests are pending until the moment they end, and a subscription that ends is no error', () =>
  withLog(
    [
      frame('client', { id: 1, method: 'subscriptions/listen' }),
      frame('client', { id: 2, method: 'tools/list' }),
      { type: 'connection', event: 'closed', message: 'Disconnected.' },
    ],
    (log, recording) => {
      expect(seqsOf(log, 'is:error')).toEqual([2]);
      recording.horizon = 2;
      const wound = new Log(recording, () => {});
      expect(rowsOf(wound, '').map(({ status }) => status)).toEqual(['pending', 'pending']);
      expect(seqsOf(wound, 'is:error')).toEqual([]);
    },
  ));

const stderr = (...lines: string[]) => lines.map((text): Entry => ({ type: 'stderr', text }));
const DISCOVER = frame('client', { id: 1, method: 'server/discover' });
const PLAIN = [
  'WARNING:root:Failed to validate request: 2 validation errors',
  'PingRequest.method',
  "  Input should be 'ping'",
];
const RICH = [
  '[10:00:00] WARNING  Failed to validate request: 2',
  '                    validation errors',
  '                    PingRequest.method',
];

test.each([
  ['plain', PLAIN, 'Listening'],
  ['Rich', RICH, '           INFO     Processing request'],
])('the %s lines that server/discover causes are folded, and no others', (_, noise, next) =>
  withLog([DISCOVER, ...stderr('my banner', ...noise, next, ...noise)], (log) => {
    expect(seqsOf(log, '')).toEqual([1, 2, 3, 6, 7, 8, 9]);
    expect(rowsOf(log, '')[2].summary).toMatch(/^3 lines caused by server\/discover: .*Failed to validate/);
    expect(log.view('', 'paired').find(5, 0)).toEqual({ position: 2, seq: 3 });
    expect(seqsOf(log, 'method:server/discover')).toEqual([1, 3, 4, 5]);
    expect(seqsOf(log, '', 'wire')).toHaveLength(9);
  }),
);

test('folding hides the rows under a call and no others, and every step lands on a row that is shown', () => {
  const progress = (progressToken: number) =>
    frame('server', { method: 'notifications/progress', params: { progressToken, progress: 1 } });
  const calls = [1, 2, 3, 4].map((id) =>
    frame('client', { id, method: 'tools/call', params: { name: 'a', _meta: { progressToken: id } } }),
  );
  return withLog([...calls, ...[1, 4, 2, 1, 4, 4].map(progress)], (log) =>
    fc.assert(
      fc.property(
        fc.subarray([1, 2, 3, 4, 5, 99]),
        fc.constantFrom('', 'method:progress'),
        (folded, filter) => {
          const view = log.view(filter, 'paired');
          const all = view.page(0, 99).rows;
          const shown = all.filter(({ nested, group }) => !nested || !folded.includes(group));
          expect(view.page(0, 99, folded)).toMatchObject({ total: shown.length, rows: shown });
          expect(view.page(undefined, 2, folded).rows).toEqual(shown.slice(-2));
          for (const row of all) {
            const isShown = shown.includes(row);
            const position = shown.findIndex(({ seq }) => seq === (isShown ? row.seq : row.group));
            expect(view.find(row.seq, 0, folded)).toEqual({
              position,
              seq: shown[position].seq,
              inFold: !isShown || undefined,
            });
            expect(view.find(row.seq, 1, folded).seq).toBe((shown[position + 1] ?? shown.at(-1)).seq);
          }
          expect(view.find(undefined, 1, folded).seq).toBe(shown[0].seq);
          expect(view.find(undefined, -1, folded).seq).toBe(shown.at(-1).seq);
        },
      ),
      { seed: 1 },
    ),
  );
});

test('a match past the part of a payload that is shown is quoted, with its page', () =>
  withLog(
    [frame('server', { method: 'a', params: { text: `${'é'.repeat(600_000)}needle` } })],
    (_, recording) => {
      expect(recordText(recording, 1, 'NEEDLE')).toMatchObject({
        hits: [],
        notes: [{ title: 'The match is on page 74 of Bytes.', quote: expect.stringContaining('éneedle') }],
      });
      expect(logDetail(recording, 1, '-needle').hit).toBeUndefined();
    },
  ));
