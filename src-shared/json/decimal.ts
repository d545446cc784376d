// Arithmetic on the text of JSON numbers. An exponent is never multiplied out, so 1e999999999 costs nothing.
import { canonicalJson } from './compare';

/** `digits` × 10^`power`. The digits have a sign, and no zero at either end. */
function parse(text: string): { digits: string; power: bigint } {
  const [digits = '0', power = '0'] = canonicalJson(text).split('e');
  return { digits, power: BigInt(power) };
}

export const isInteger = (text: string): boolean => parse(text).power >= 0n;

const order = <Value>(a: Value, b: Value): number => (a < b ? -1 : a > b ? 1 : 0);

/** Negative if `left` is the smaller. */
export function compareDecimals(left: string, right: string): number {
  const [a, b] = [parse(left), parse(right)];
  const [sign, otherSign] = [a, b].map(({ digits }) => Math.sign(Number(digits.slice(0, 2)))) as [
    number,
    number,
  ];
  if (sign !== otherSign) return sign - otherSign;
  const magnitude = order(a.power + BigInt(a.digits.length), b.power + BigInt(b.digits.length));
  return sign * (magnitude || order(a.digits, b.digits));
}

export function isMultiple(text: string, of: string): boolean {
  const [value, step] = [parse(text), parse(of)];
  if (value.digits === '0') return true;
  const shift = value.power - step.power;
  if (shift < 0n || step.digits === '0') return false;
  // A power of ten adds only twos and fives, of which the step has fewer than four for each digit.
  const useful = BigInt(4 * step.digits.length);
  return (BigInt(value.digits) * 10n ** (shift < useful ? shift : useful)) % BigInt(step.digits) === 0n;
}
