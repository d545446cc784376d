import { expect, test } from 'vitest';
import { tableText } from '../../src-main/apps/cli/table';

test('columns line up, numbers to the right, with nothing after the last cell', () => {
  const rows = [
    ['a', '1', 'first'],
    ['longer', '200', ''],
    ['b', '', ''],
  ];
  expect(tableText(rows, { right: [1], indent: 1 })).toEqual([' a         1  first', ' longer  200', ' b']);
});

test('a cell is measured as it is shown, and cannot start a line', () => {
  expect(
    tableText([
      ['a\nb', 'x'],
      ['c', 'y'],
    ]),
  ).toEqual(['a\\nb  x', 'c     y']);
});

test('one very long cell does not push every row aside', () => {
  expect(
    tableText([
      ['a'.repeat(500), 'x'],
      ['b', 'y'],
    ])[1],
  ).toHaveLength(51);
});
