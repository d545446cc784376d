import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bytesPage, firstInvalidByte } from '../../src-main/analysis/log/bytes-page';
import { RowList } from '../../src-main/analysis/log/row-list';
import { patternsFor } from '../../src-main/analysis/log/search/patterns';
import { scanLines } from '../../src-main/analysis/log/search/scan';

const frame = (text: string, more = {}) => ({
  seq: 12,
  t: 3.5,
  type: 'frame',
  from: 'server',
  text,
  ...more,
});
const finds = (text: string, record: object | string) => {
  const line = typeof record === 'string' ? record : JSON.stringify(record);
  return scanLines(Buffer.from(`${line}\n`), patternsFor(text)).length > 0;
};

describe('free text', () => {
  test.each([
    ['ACME', '{"customer":"acme"}'],
    ['"customer":"acme"', '{"customer":"acme"}'],
    ['"customer": "acme"', '{"customer":"acme"}'],
    ['MALMÖ', '{"city":"Malmö"}'],
    ['malmö', '{"city":"Malm\\u00F6"}'],
    ['🙂', '"\\ud83d\\ude42"'],
    ['C:\\dir', '{"path":"C:\\\\dir"}'],
    ['say "hi"', '{"text":"say \\"hi\\""}'],
    ['a.*b', 'a.*b'],
    ['frame', 'a frame of mine'],
  ])('%s is found in %s', (text, payload) => {
    expect(finds(text, frame(payload))).toBe(true);
  });

  test.each(['seq', 'frame', 'server', 'text', '12', 'http', 'unterminated', 'n', 'u001b', '1b', '"', '}'])(
    '%s does not match the record around the payload, nor its escapes',
    (text) => {
      expect(finds(text, frame('\n\u001b', { http: 3, unterminated: true }))).toBe(false);
    },
  );

  test('looks inside bytes that are not UTF-8, and not at their base64', () => {
    const base64 = Buffer.from('caf\xe9 closed', 'latin1').toString('base64');
    const record = { seq: 1, t: 0, type: 'stderr', base64 };
    expect([finds('closed', record), finds(base64.slice(0, 4), record)]).toEqual([true, false]);
  });

  test('looks at the values of other records, and not at their field names', () => {
    const record = {
      seq: 1,
      t: 0,
      type: 'http-response',
      http: 1,
      status: 401,
      headers: [['x-why', 'expired']],
    };
    expect(['expired', 'x-why', '401', 'headers', 'status'].filter((text) => finds(text, record))).toEqual([
      'expired',
      'x-why',
      '401',
    ]);
  });

  test('reads a file that another program has written out again', () => {
    expect(finds('Malmö', '{"type": "frame", "text": "Malm\\u00f6", "seq": 1, "t": 0}\r')).toBe(true);
  });

  test('finds every line of a long stretch, whether few match or all', () => {
    const lines = Array.from({ length: 3000 }, (_, at) => `${JSON.stringify(frame(`order ${at}.`))}\n`);
    const scan = (text: string) => [...scanLines(Buffer.from(lines.join('')), patternsFor(text))];
    let offset = 0;
    const starts = lines.map((line) => (offset += line.length) - line.length);
    expect(scan('order')).toEqual(starts);
    expect(scan('999.')).toEqual([starts[999], starts[1999], starts[2999]]);
  });

  test('finds in the file exactly the lines whose payloads match', () => {
    const text = (minLength: number, maxLength: number) =>
      fc.string({ unit: fc.constantFrom(...'"\\nNu01be:, \n\u001béÉt}'), minLength, maxLength });
    fc.assert(
      fc.property(fc.array(text(0, 12), { maxLength: 8 }), text(1, 3), (payloads, wanted) => {
        const lines = payloads.map(
          (payload, at) => `${JSON.stringify(frame(payload, at % 2 ? { http: 1 } : {}))}\n`,
        );
        const patterns = patternsFor(wanted);
        const starts = payloads.flatMap((payload, at) =>
          patterns.payload.test(payload) ? [Buffer.byteLength(lines.slice(0, at).join(''))] : [],
        );
        expect([...scanLines(Buffer.from(lines.join('')), patterns)]).toEqual(starts);
        expect(patterns.payload.test(`x${wanted.toUpperCase()}x`)).toBe(true);
      }),
      { seed: 3, numRuns: 3000 },
    );
  });
});

describe('the bytes of a frame', () => {
  test('name the first offset that is not UTF-8, past any real replacement character', () => {
    expect(firstInvalidByte(Buffer.concat([Buffer.from('é\ufffdx'), Buffer.of(0xe9, 0x20)]))).toBe(6);
    expect(firstInvalidByte(Buffer.from('é\ufffd'))).toBeUndefined();
  });

  test('are paged without cutting a character', () => {
    const text = '€'.repeat(12_000);
    expect([0, 1, 2].map((page) => bytesPage(Buffer.from(text), page, 'text').text).join('')).toBe(text);
  });

  test('show control and direction characters as escapes', () => {
    expect(bytesPage(Buffer.from('a\u202eb\u001b\r'), 0, 'text').text).toBe('a\\u202eb\\u001b\\r');
  });
});

test('a list of rows stays in order through any insertions and removals', () => {
  const order = (a: number, b: number) => (a % 7) - (b % 7) || a - b;
  fc.assert(
    fc.property(fc.array(fc.uniqueArray(fc.nat(400), { size: 'medium' })), (batches) => {
      const rows = new RowList(order);
      const model = new Set<number>();
      for (const batch of batches) {
        rows.remove(batch.filter((slot) => model.has(slot)));
        rows.insert(batch.filter((slot) => !model.has(slot) && !rows.append(slot)));
        for (const slot of batch) if (!model.delete(slot)) model.add(slot);
      }
      expect(Array.from({ length: rows.length }, (_, at) => rows.at(at))).toEqual([...model].toSorted(order));
    }),
    { seed: 4 },
  );
});
