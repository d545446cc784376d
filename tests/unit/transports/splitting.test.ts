import { isUtf8 } from 'node:buffer';
import { createParser } from 'eventsource-parser';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { KeptBytes } from '../../../src-main/platform/bounded-bytes';
import { LineSplitter } from '../../../src-main/platform/line-splitter';
import { type SseEvent, SseReader } from '../../../src-main/connect/transports/http/sse-reader';

const RUNS = { seed: 20260728, numRuns: 400 };
const cuts = fc.array(fc.nat(), { maxLength: 30 });

function chunked(bytes: Buffer, places: number[]) {
  const ends = [...places.map((place) => place % (bytes.length + 1)), bytes.length].toSorted((a, b) => a - b);
  return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
}

describe('lines', () => {
  const stream = fc
    .array(fc.constantFrom(10, 10, 13, 0, 0x61, 0x7b, 0xe9, 0xff), { size: 'medium' })
    .map((bytes) => Buffer.from(bytes));

  function split(chunks: Buffer[], limit?: number) {
    const lines: KeptBytes[] = [];
    const splitter = new LineSplitter((line) => lines.push(line), limit);
    for (const chunk of chunks) splitter.push(chunk);
    return [...lines, splitter.peek()];
  }

  test('any chunking gives the bytes between the newlines', () => {
    fc.assert(
      fc.property(stream, cuts, (bytes, places) => {
        const lines = split(chunked(bytes, places)).map((line) => line.bytes.toString('latin1'));
        expect(lines).toEqual(bytes.toString('latin1').split('\n'));
      }),
      RUNS,
    );
  });

  test('a line past the limit keeps a readable start and its size, and harms no other', () => {
    const texts = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '€', '😀') }), { minLength: 1 });
    fc.assert(
      fc.property(texts, cuts, (lines, places) => {
        const found = split(chunked(Buffer.from(lines.join('\n')), places), 12);
        expect(found.length).toBe(lines.length);
        lines.forEach((line, index) => {
          const { bytes, fullSize } = found[index]!;
          const size = Buffer.byteLength(line);
          expect(fullSize).toBe(size > 12 ? size : undefined);
          expect(isUtf8(bytes) && line.startsWith(bytes.toString())).toBe(true);
          expect(bytes.length).toBeGreaterThanOrEqual(size > 12 ? 8 : size);
          expect(bytes.length).toBeLessThanOrEqual(12);
        });
      }),
      RUNS,
    );
  });

  test.each(['\n', '\r\n'])(
    'the late %j of a flushed line makes no line, but the next one does',
    (ending) => {
      const lines: string[] = [];
      const splitter = new LineSplitter(({ bytes }) => lines.push(bytes.toString()));
      splitter.push(Buffer.from('{}'));
      expect(splitter.flush()?.bytes.toString()).toBe('{}');
      splitter.push(Buffer.from(`${ending}\nx\n`));
      expect(lines).toEqual(['', 'x']);
    },
  );
});

describe('event streams', () => {
  const value = fc.string({ unit: fc.constantFrom('a', ' ', ':', '1', '\xe9', '\xff'), maxLength: 5 });
  const name = fc.constantFrom('data:', 'data: ', 'data', 'event: ', 'id: ', 'retry: ', ':', 'datum: ');
  const line = fc.oneof(
    fc.constant(''),
    fc.tuple(name, value).map((parts) => parts.join('')),
  );
  const stream = fc
    .array(fc.tuple(line, fc.constantFrom('\n', '\r', '\r\n')), { maxLength: 25, size: 'max' })
    .map((lines) => Buffer.from(`${lines.flat().join('')}:\n`, 'latin1'));

  function read(chunks: Buffer[], limit?: number) {
    const events: SseEvent[] = [];
    const lines: [string, string][] = [];
    const reader = new SseReader(
      {
        event: (event) => events.push(event),
        line: (kind, { bytes }) => lines.push([kind, bytes.toString('latin1')]),
      },
      limit,
    );
    for (const chunk of chunks) reader.push(chunk);
    reader.flush();
    return { events, lines, whole: events.filter((event) => !event.unterminated) };
  }

  test('any chunking gives the same events and lines', () => {
    fc.assert(
      fc.property(stream, cuts, (bytes, places) => {
        expect(read(chunked(bytes, places))).toEqual(read([bytes]));
      }),
      RUNS,
    );
  });

  test('the data agrees with an independent parser, byte for byte', () => {
    fc.assert(
      fc.property(stream, (bytes) => {
        const expected: string[] = [];
        createParser({ onEvent: ({ data }) => expected.push(data) }).feed(bytes.toString('latin1'));
        const found = read([bytes]).whole.map(({ data }) => data.bytes.toString('latin1'));
        expect(found.filter(Boolean)).toEqual(expected.filter(Boolean));
      }),
      RUNS,
    );
  });

  test('a stream cut at any byte gives the events before the cut, and at most one marked as cut', () => {
    fc.assert(
      fc.property(stream, (bytes) => {
        const { whole } = read([bytes]);
        for (let end = 0; end < bytes.length; end++) {
          const cut = read([bytes.subarray(0, end)]);
          expect(cut.whole).toEqual(whole.slice(0, cut.whole.length));
          expect(cut.events.length - cut.whole.length).toBeLessThanOrEqual(1);
        }
      }),
      { ...RUNS, numRuns: 50 },
    );
  });

  test('a byte order mark is skipped, even in pieces', () => {
    const { whole } = read(chunked(Buffer.from('\uFEFFdata: 1\n\n'), [1, 2]));
    expect(whole.map(({ data }) => data.bytes.toString())).toEqual(['1']);
  });

  test('data past the limit keeps its start and size, whether in one line or several', () => {
    const { whole } = read(
      [Buffer.from(`data: ${'x'.repeat(30)}\n\ndata: 123456\ndata: 123456\n\ndata: 0123456789\n\n`)],
      10,
    );
    expect(whole.map(({ data }) => [data.bytes.toString(), data.fullSize])).toEqual([
      ['xxxxxxxxxx', 30],
      ['123456\n123', 13],
      ['0123456789', undefined],
    ]);
  });
});
