import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EVENTS, Gate, LINES } from '../../../src-main/proxy/intercept/gate';

const word = fc.stringMatching(/^[a-c]{1,6}$/);
const line = word.map((text) => `${text}\n`);
const event = fc
  .tuple(fc.array(word, { minLength: 1, maxLength: 3 }), fc.constantFrom('\n', '\r\n'))
  .map(([fields, end]) => fields.map((field) => field + end).join('') + end);
const step = fc.record({
  size: fc.integer({ min: 1, max: 9 }),
  isClosed: fc.boolean(),
  inserts: fc.boolean(),
});

test.each([
  ['lines', LINES, line, 'X\n'],
  ['events', EVENTS, event, 'X\n\n'],
] as const)('%s pass whole and in order, whenever rules come and go', (_, framing, unit, inserted) => {
  const property = fc.property(fc.array(unit), fc.array(step, { minLength: 1 }), (units, steps) => {
    const stream = units.join('');
    let [written, recorded, isClosed, insertions] = ['', '', false, 0];
    const gate = new Gate(framing, {
      isClosed: () => isClosed,
      write: (bytes) => void (written += bytes),
      record: (bytes) => void (recorded += bytes),
      take: () => false,
    });
    for (let at = 0, turn = 0; at < stream.length; turn++) {
      const next = steps[turn % steps.length]!;
      isClosed = next.isClosed;
      gate.push(Buffer.from(stream.slice(at, (at += next.size))));
      if (!next.inserts) continue;
      insertions++;
      gate.insert(Buffer.from(inserted));
    }
    gate.flush();
    expect(recorded).toBe(stream);
    const pieces = written.split(inserted);
    expect([pieces.length - 1, pieces.join('')]).toEqual([insertions, stream]);
    // A CR alone ends a line too, so an event is whole before its last LF.
    const ends = units.flatMap((each, at) => {
      const end = units.slice(0, at + 1).join('').length;
      return each.endsWith('\r\n') ? [end - 1, end] : [end];
    });
    pieces.forEach((_piece, at) => expect([0, ...ends]).toContain(pieces.slice(0, at + 1).join('').length));
  });
  fc.assert(property, { seed: 17, numRuns: 500 });
});

test('an open gate passes a chunk on as it came, before it is recorded, and reads no unit', () => {
  const [chunk, seen] = [Buffer.from('a\nb\nc'), [] as unknown[]];
  const note = (what: string) => (bytes: unknown) => seen.push([what, bytes === chunk]) < 0;
  new Gate(LINES, {
    isClosed: () => false,
    write: note('write'),
    record: note('record'),
    take: note('take'),
  }).push(chunk);
  expect(seen).toEqual([
    ['write', true],
    ['record', true],
  ]);
});
