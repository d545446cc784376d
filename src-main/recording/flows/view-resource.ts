// The tools and the HTML of MCP Apps, as a recording has them.
import { asArray, asString, dig } from '@shared/json/values';
import type { Recording } from '../store/recording';
import type { Flow } from './flow';
import { latestFlows } from './flows';
import { type Catalog, catalogOf, keyOf } from './list-view';
import type { ListedItem } from './listing';

export interface ViewResource {
  /** Its place in `contents`. */
  position: number;
  mimeType?: string;
  html: string;
  /** Its `_meta.ui`, or else that of its entry in the list of resources. */
  ui: unknown;
}

const byKey = new WeakMap<Catalog, Map<string, ListedItem>>();

/** A tool or a resource as it was last listed. */
export function listedItem(
  recording: Recording,
  kind: 'tools' | 'resources',
  key: string,
): ListedItem | undefined {
  const catalog = catalogOf(recording, kind);
  const items = byKey.get(catalog) ?? new Map(catalog.items.map((item) => [keyOf(item, kind), item]));
  byKey.set(catalog, items);
  return items.get(key);
}

/** From the result of `resources/read`. Undefined if it has neither `text` nor `blob`. */
export function viewResourceIn(recording: Recording, uri: string, result: unknown): ViewResource | undefined {
  const all = asArray(dig(result, 'contents'));
  const position = Math.max(
    0,
    all.findIndex((each) => dig(each, 'uri') === uri),
  );
  const contents = all[position];
  const blob = asString(dig(contents, 'blob'));
  const html = asString(dig(contents, 'text')) ?? (blob && Buffer.from(blob, 'base64').toString());
  if (!html) return undefined;
  const ui =
    dig(contents, '_meta', 'ui') ?? dig(listedItem(recording, 'resources', uri)?.value, '_meta', 'ui');
  return { position, mimeType: asString(dig(contents, 'mimeType')), html, ui };
}

/** The read that a call's view was made from: the next in that run of the server, or else the last before. */
export function recordedViewRead({ recording, seq }: Flow, uri: string): Flow | undefined {
  const { index } = recording;
  const restart = index.events.find((slot) => index.seqAt(slot) > seq && index.nameAt(slot) === 'opening');
  const runEnd = restart === undefined ? Infinity : index.seqAt(restart);
  const reads = [...latestFlows(recording, 'resources/read')].filter(
    ({ name, outcome }) => name === uri && outcome === 'ok',
  );
  return (
    reads.findLast((read) => read.seq > seq && read.seq < runEnd) ??
    reads.find((read) => read.seq < seq) ??
    reads.at(-1)
  );
}
