import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoundedBytes } from '../../../src-main/platform/bounded-bytes';
import { lineOf } from '../../../src-main/recording/store/line-of';
import { piecesOf } from '../../../src-shared/pieces';

const MIB = 1024 * 1024;

test('the pieces of a text encode to the same bytes as the whole', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.integer({ min: 1, max: 5 }), (text, length) => {
      const pieces = [...piecesOf(text, length)];
      expect(Buffer.concat(pieces.map((piece) => Buffer.from(piece)))).toEqual(Buffer.from(text));
    }),
    { seed: 20261229 },
  );
});

test('a long record has the same line as any other', () => {
  const text = '😀"\\\né\u0001'.repeat(MIB);
  const record = { seq: 1, t: 0, type: 'frame', sse: { id: ',"text":""' }, from: 'server', text, http: 3 };
  expect(Buffer.from(`${JSON.stringify(record)}\n`).equals(lineOf(record))).toBe(true);
});

test('large bytes come back whole, do not change with the next ones, and still stop at the limit', () => {
  const bounded = new BoundedBytes(20 * MIB);
  const fill = (first: number, count: number) => {
    const chunks = Array.from({ length: count }, (_, at) => Buffer.alloc(MIB, first + at));
    for (const chunk of chunks) bounded.add(chunk);
    return { kept: bounded.take(), whole: Buffer.concat(chunks) };
  };
  const [first, second, over] = [fill(0, 20), fill(30, 18), fill(60, 22)];
  expect([first, second].map(({ kept, whole }) => kept.bytes.equals(whole))).toEqual([true, true]);
  expect([over.kept.fullSize, over.kept.bytes[0], over.kept.end?.[0]]).toEqual([22 * MIB, 60, 81]);
});
