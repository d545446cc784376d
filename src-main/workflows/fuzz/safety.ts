import { asObject, dig } from '@shared/json/values';
import { misleadingAnnotation } from '../../analysis/rules/vetting/annotations';

/** Why a listed tool is fuzzed only on request. */
export function whyUnsafe(tool: unknown): string | undefined {
  if (dig(tool, 'annotations', 'readOnlyHint') !== true) return 'It is not marked read-only.';
  if (dig(tool, 'annotations', 'destructiveHint') === true)
    return 'It is marked read-only, but also destructive.';
  const misleading = misleadingAnnotation(asObject(tool));
  return misleading && `It is marked read-only, but ${misleading.evidence}`;
}
