import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRecord } from '../../../src-main/recording/store/record-line';

test('a frame as the writer spells it reads as every other spelling does, damaged or not', () => {
  const frames = fc.record(
    {
      seq: fc.nat(2 ** 33),
      t: fc.nat().map((hundredths) => hundredths / 100),
      type: fc.constant('frame'),
      from: fc.constantFrom('client', 'server'),
      text: fc.string({ unit: fc.constantFrom(...'"\\{}:,a0\né') }),
      later: fc.string(),
    },
    { requiredKeys: ['seq', 't', 'type', 'from', 'text'] },
  );
  const damage = fc.tuple(fc.nat(120), fc.constantFrom('', '"', '\\', '0', '.', '}', ' '));
  fc.assert(
    fc.property(frames, fc.option(damage), (frame, change) => {
      const whole = JSON.stringify(frame);
      const line = change ? whole.slice(0, change[0]) + change[1] + whole.slice(change[0] + 1) : whole;
      expect(parseRecord(line)).toEqual(parseRecord(` ${line}`));
      if (!change && frame.seq < 2 ** 32) expect(parseRecord(line)).toEqual(frame);
    }),
    { seed: 5, numRuns: 3000 },
  );
});
