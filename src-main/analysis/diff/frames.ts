import type { SideBySide } from '@shared/api/compare';
import { depthOf } from '@shared/json/text';
import { tryParse } from '@shared/json/values';
import { LIMITS } from '@shared/limits';
import { deepDifferences } from './differences';
import { Classifier } from './classify';
import { LONGEST_SHOWN, sideBySide } from './side-by-side';

const isJson = (text: string): boolean => tryParse(text) !== undefined && depthOf(text) <= LIMITS.jsonDepth;

/** Two frames as JSON, or as plain text if either is none. */
export function compareFrames(before: string, after: string): SideBySide {
  if (isJson(before) && isJson(after)) {
    const differences = new Classifier([]).classify({ method: '', name: '' }, deepDifferences(before, after));
    return sideBySide(before.trim(), after.trim(), differences);
  }
  return {
    before: before.slice(0, LONGEST_SHOWN),
    after: after.slice(0, LONGEST_SHOWN),
    clipped: Math.max(before.length, after.length) > LONGEST_SHOWN,
    differences: [],
    differenceCount: before === after ? 0 : 1,
  };
}
