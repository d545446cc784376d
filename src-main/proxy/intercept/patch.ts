// Changes values in a frame and leaves every other byte as it was.
import { isUtf8 } from 'node:buffer';
import { parsePath } from '@shared/json/path';
import { replaceSpans, select } from '@shared/json/select';
import { compact } from '@shared/json/text';
import { parseFrame } from '@shared/messages';
import type { Side } from '@shared/records';

/** `edit` gets the frame's JSON, and the function that spells new text for it. */
export function editJson(
  frame: Buffer,
  edit: (json: string, spell: (text: string) => string) => string,
): Buffer {
  // As Latin-1, bytes that are not UTF-8 come back as they were.
  const encoding = isUtf8(frame) ? 'utf8' : 'latin1';
  const { json, prefix = '' } = parseFrame(frame.toString(encoding));
  if (json === undefined) return frame;
  return Buffer.from(prefix + edit(json, (text) => Buffer.from(text).toString(encoding)), encoding);
}

/** The changes of a rule's `patch` that are for the frame of this side. */
export function changesFor(side: Side, patch: Record<string, string> = {}): [path: string, value: string][] {
  return Object.entries(patch).filter(([path]) => (parsePath(path)[0] === 'params') === (side === 'client'));
}

export function patched(
  frame: Buffer,
  changes: [path: string, value: string][],
): { bytes: Buffer; matched: string[]; unmatched: string[] } {
  const matched: string[] = [];
  const bytes = editJson(frame, (json, spell) =>
    changes.reduce((text, [path, value]) => {
      const spans = select(text, parsePath(path));
      if (spans.length > 0) matched.push(path);
      return replaceSpans(text, spans, spell(compact(value)));
    }, json),
  );
  return { bytes, matched, unmatched: changes.flatMap(([path]) => (matched.includes(path) ? [] : path)) };
}
