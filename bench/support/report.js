export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const digits = (number) =>
  number.toLocaleString(
    'en-US',
    number >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );
const amount = (number, unit) => (Number.isFinite(number) ? `${digits(number)} ${unit}` : 'no result');

/** With a `baseline`, a row's target is for the ratio to it; without one, for the value itself. */
function cellsOf(row) {
  const { label, value, unit = 'ms', baseline, against = 'floor', atMost } = row;
  const relative = 'baseline' in row;
  const compared = relative ? value / baseline : value;
  const verdict = Number.isFinite(compared) ? (compared <= atMost ? 'holds' : 'MISSED') : 'unknown';
  return [
    label,
    amount(value, unit),
    relative ? `${against} ${amount(baseline, unit)}` : '',
    relative && Number.isFinite(compared) ? `${digits(compared)}×` : '',
    atMost === undefined ? '' : `at most ${digits(atMost)}${relative ? '×' : ` ${unit}`}: ${verdict}`,
  ];
}

export function printRows(rows) {
  const table = rows.map(cellsOf);
  const width = (column) => Math.max(...table.map((cells) => cells[column].length));
  for (const cells of table)
    console.log(`  ${cells.map((cell, column) => cell.padEnd(width(column))).join('  ')}`.trimEnd());
}
