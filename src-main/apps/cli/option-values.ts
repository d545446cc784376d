// Parsers for the numbers that options take.
import { formatCount } from '@shared/format';
import { InvalidArgumentError } from 'commander';

export const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It takes a whole number from ${least} to ${formatCount(most)}.`);
  };

export const positiveNumber =
  (most: number) =>
  (text: string): number => {
    if (/^\d*\.?\d+$/.test(text) && Number(text) > 0 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It takes a number above 0 and up to ${formatCount(most)}, with no unit.`);
  };
