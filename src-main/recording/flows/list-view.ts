import { isMarkedDestructive } from '@shared/annotations';
import type { ListItem, ListView } from '@shared/api/catalog';
import { clip } from '@shared/format';
import { asString, dig, isObject } from '@shared/json/values';
import { callersMarkOf, viewUriOf } from '@shared/mcp-apps/definitions';
import { aboutItem, type ListKind, LISTS } from '@shared/lists';
import { headerAnnotations } from '@shared/mcp-headers';
import { isModern } from '@shared/protocol-versions';
import { revealedLine } from '@shared/visible';
import { LiveRecording } from '../store/live-recording';
import type { Recording } from '../store/recording';
import { type ListedItem, type Listing, listings } from './listing';
import { connectionState } from './peer';

export interface Catalog {
  view: ListView;
  items: ListedItem[];
}

/** Each one is read from disk again, so the search for a list that differs ends here. */
const MAX_REPEATS = 4;
/** While pages keep coming, a list is built again once they have grown by this share, so that all builds are linear. */
const GROWTH = 0.25;

const cached = new WeakMap<
  Recording,
  Partial<Record<ListKind, Catalog & { stamp: string; requests: number }>>
>();

/** A list as it stands in the recording. While it is fetched again, the earlier items stay in view. */
export function catalogOf(recording: Recording, kind: ListKind): Catalog {
  const requests = recording.requests(LISTS[kind].method);
  const last = requests.at(-1) ?? -1;
  const stamp = `${last} ${recording.responseSlot(last)} ${recording.index.flags[last]}`;
  const catalogs = cached.get(recording) ?? {};
  cached.set(recording, catalogs);
  const known = catalogs[kind];
  if (known?.stamp === stamp) return known;
  const goesOn = recording instanceof LiveRecording && recording.index.outcomeAt(last) === 'pending';
  if (
    goesOn &&
    known?.view.state === 'loading' &&
    requests.length - known.requests < known.view.pages * GROWTH
  )
    return known;
  const built = { ...buildCatalog(recording, kind), stamp, requests: requests.length };
  catalogs[kind] = built;
  return built;
}

export function keyOf({ value }: ListedItem, kind: ListKind): string {
  return asString(dig(value, LISTS[kind].key)) ?? '';
}

/** Many servers announce a change as they start. The same list again, in the same run, keeps the marks. */
function isRepeat(recording: Recording, earlier: Listing, later: Listing): boolean {
  const { index } = recording;
  const opensBetween = (slot: number): boolean => {
    const seq = index.nameAt(slot) === 'opening' ? (recording.recordAt(slot)?.seq ?? 0) : 0;
    return seq > (earlier.last?.seq ?? 0) && seq < (later.last?.seq ?? 0);
  };
  return (
    earlier.items.length === later.items.length &&
    earlier.items.every(({ text }, position) => text === later.items[position]?.text) &&
    !index.events.some(opensBetween)
  );
}

function buildCatalog(recording: Recording, kind: ListKind): Catalog {
  let newest: Listing | undefined;
  let shown: Listing | undefined;
  let before: Listing | undefined;
  let repeats = 0;
  for (const listing of listings(recording, kind)) {
    newest ??= listing;
    if (!listing.finished || listing.pages === 0) continue;
    if (!shown) shown = listing;
    else if (repeats++ === MAX_REPEATS || !isRepeat(recording, listing, shown)) {
      before = listing;
      break;
    }
  }
  if (!newest) return { view: { state: 'absent', items: [], removed: [], pages: 0 }, items: [] };

  shown ??= newest;
  const earlier = before && new Map(before.items.map((item) => [keyOf(item, kind), item.text]));
  const { transport, peer } = connectionState(recording);
  const mirrorsHeaders = kind === 'tools' && transport === 'http' && isModern(peer?.protocolVersion);
  const items = shown.items.map((item, position): ListItem => {
    const summary = summarize(item, kind, position);
    if (mirrorsHeaders) summary.excluded = headerAnnotations(dig(item.value, 'inputSchema')).invalid?.reason;
    const was = earlier?.get(summary.key);
    if (earlier && was !== item.text) summary.change = was === undefined ? 'added' : 'changed';
    return summary;
  });
  const keys = new Set(items.map((item) => item.key));
  const view: ListView = {
    state: newest.finished ? (newest.pages === 0 ? 'failed' : 'ready') : 'loading',
    items,
    removed: [...(earlier?.keys() ?? [])].filter((key) => !keys.has(key)),
    pages: shown.pages,
    problem: newest.problem,
    ttlMs: shown.ttlMs,
    cacheScope: shown.cacheScope,
    seq: shown.last?.seq,
  };
  return { view, items: shown.items };
}

function summarize(item: ListedItem, kind: ListKind, position: number): ListItem {
  const { value, text } = item;
  const key = keyOf(item, kind);
  const about = aboutItem(kind, value);
  const description = asString(dig(about, 'description'));
  const title = asString(dig(value, 'title') ?? dig(value, 'annotations', 'title'));
  const taskSupport = dig(value, 'execution', 'taskSupport');
  const readOnly = dig(value, 'annotations', 'readOnlyHint') === true;
  const problem = problemOf(value, kind);
  return {
    key,
    name: asString(dig(about, 'name')) || key,
    title: title && revealedLine(title),
    description: description && clip(revealedLine(description), 200),
    readOnly,
    destructive: isMarkedDestructive(value),
    taskSupport: taskSupport === 'optional' || taskSupport === 'required' ? taskSupport : undefined,
    view: kind === 'tools' ? viewUriOf(value) : undefined,
    callers: kind === 'tools' ? callersMarkOf(value) : undefined,
    size: Buffer.byteLength(text),
    problem:
      problem && `$.${LISTS[kind].field}[${position}]${problem} Hosts may drop the whole list over it.`,
  };
}

function problemOf(value: unknown, kind: ListKind): string | undefined {
  if (!isObject(value)) return ' is not an object.';
  const missing = [[LISTS[kind].key], kind === 'skills' ? ['frontmatter', 'name'] : ['name']].find(
    (path) => typeof dig(value, ...path) !== 'string',
  );
  if (missing) return `.${missing.join('.')} has to be a string.`;
  if (kind !== 'tools') return undefined;
  if (!isObject(value.inputSchema)) return '.inputSchema has to be an object.';
  return value.inputSchema.type === 'object' ? undefined : '.inputSchema.type has to be "object".';
}
