import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextIndex } from '../../src-shared/text-index';

test('it finds every place that a search for each text finds', () => {
  const text = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom('a', 'b', '\0', 'é'), maxLength, size: 'max' });
  fc.assert(
    fc.property(fc.uniqueArray(text(7), { maxLength: 40, size: 'max' }), text(200), (texts, within) => {
      const index = new TextIndex();
      for (const each of texts) index.add(each, true);
      const expected = [...within].flatMap((_, start) =>
        texts.filter((each) => each && within.startsWith(each, start)).map((found) => `${start} ${found}`),
      );
      const places = index.placesIn(within).map(({ start, found }) => `${start} ${found}`);
      expect(places.toSorted()).toEqual(expected.toSorted());
    }),
    { seed: 1, numRuns: 300 },
  );
});
