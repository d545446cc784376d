import { dig } from './json/values';

/** `destructiveHint` means nothing on a tool that is read-only. */
export const isMarkedDestructive = (tool: unknown): boolean =>
  dig(tool, 'annotations', 'destructiveHint') === true && dig(tool, 'annotations', 'readOnlyHint') !== true;
