// What is compared of a call: `{"result"|"error", "questions"}`, less what belongs to one connection.
import { membersOf, objectText } from '@shared/json/compare';
import { compact } from '@shared/json/text';
import { LISTS } from '@shared/lists';
import { META } from '@shared/protocol-versions';
import { partOf } from '../../recording/store/recording';
import { keyOf } from '../../recording/flows/list-view';
import type { Listing } from '../../recording/flows/listing';
import type { FinalResponse, Flow } from '../../recording/flows/flow';
import type { InputRequest } from '../../recording/flows/input-requests';

type Members = Map<string | number, string>;

const OWN_META = [
  'progressToken',
  META.protocolVersion,
  META.clientInfo,
  META.clientCapabilities,
  META.serverInfo,
  META.relatedTask,
];

/** An object's members, without the `_meta` that each connection writes for itself. */
export function portableMembers(text: string): Members {
  const members = membersOf(text);
  const meta = members.get('_meta');
  if (!meta?.startsWith('{')) return members;
  const kept = [...membersOf(meta)].filter(([key]) => !OWN_META.includes(String(key)));
  if (kept.length > 0) members.set('_meta', objectText(kept));
  else members.delete('_meta');
  return members;
}

/** The legacy era has no cache hints, so across the eras they are left out. */
function resultMembers(text: string, acrossEras: boolean): Members {
  const members = portableMembers(text);
  if (members.get('resultType') === '"complete"') members.delete('resultType');
  if (acrossEras) for (const hint of ['ttlMs', 'cacheScope']) members.delete(hint);
  return members;
}

function inputRequestText({ method, params }: InputRequest): string {
  const members = portableMembers(params);
  members.delete('elicitationId');
  if (members.get('mode') === '"form"') members.delete('mode');
  return objectText([['method', JSON.stringify(method)], ...members]);
}

export function callResponse(
  final: FinalResponse | undefined,
  inputRequests: InputRequest[],
  acrossEras: boolean,
): string {
  const response: Members = new Map();
  // Servers ask for roots at any moment, so that request cannot be tied to a call.
  const asked = inputRequests.filter(({ method }) => method !== 'roots/list');
  if (asked.length > 0) response.set('questions', `[${asked.map(inputRequestText).join(',')}]`);
  if (final) {
    const { field, text } = final;
    const isResult = field === 'result' && text.startsWith('{');
    response.set(field, isResult ? objectText(resultMembers(text, acrossEras)) : text);
  }
  return objectText(response);
}

/** Each item under its name or URI, so that neither its place nor its page is a difference. */
export function itemsByKey({ items, kind }: Listing): Map<string, string> {
  const byKey = new Map<string, string>();
  const seen = new Map<string, number>();
  for (const item of items) {
    const key = keyOf(item, kind);
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    byKey.set(count === 1 ? key : `${key} (${count})`, item.text);
  }
  return byKey;
}

/** All pages as one result, with the items by key or `asArray`. Undefined where the last page is an error or no list: then that page is the response. */
export function listResponse(listing: Listing, acrossEras: boolean, asArray = false): string | undefined {
  const { field } = LISTS[listing.kind];
  const page = listing.last && partOf(listing.last, 'result');
  const members = page?.startsWith('{') ? resultMembers(page, acrossEras) : undefined;
  if (!members?.get(field)?.startsWith('[')) return undefined;
  members.delete('nextCursor');
  members.set(
    field,
    asArray ? `[${listing.items.map(({ text }) => text).join(',')}]` : objectText(itemsByKey(listing)),
  );
  return objectText([['result', objectText(members)]]);
}

/** A request's `params` as another connection can send them. Undefined if it has none. */
export function portableParams({ request }: Flow): string | undefined {
  const params = partOf(request, 'params');
  return params && compact(params.startsWith('{') ? objectText(portableMembers(params)) : params);
}
