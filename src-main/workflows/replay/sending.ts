// Recorded requests, put on a connection that has its own ids, progress tokens and cursors.
import { membersOf } from '@shared/json/compare';
import { RawJson, stringifyExact } from '@shared/json/exact';
import type { JsonObject } from '@shared/json/values';
import type { ListKind } from '@shared/lists';
import type { Call } from '../../connect/client/call';
import type { Conversation } from '../../connect/client/conversation';
import { Listing } from '../../recording/flows/listing';

/** Every value keeps its text. The connection adds to `_meta`, and reads `name`. */
export function paramsFrom(text: string): JsonObject {
  const exact = (source: string): JsonObject =>
    Object.fromEntries([...membersOf(source)].map(([key, value]) => [key, new RawJson(value)]));
  const members = membersOf(text);
  const [meta, name] = [members.get('_meta'), members.get('name')];
  return {
    ...exact(text),
    ...(meta?.startsWith('{') && { _meta: exact(meta) }),
    ...(name?.startsWith('"') && { name: JSON.parse(name) as string }),
  };
}

export async function startCall(conversation: Conversation, method: string, params: string): Promise<Call> {
  const { sender } = conversation;
  // Only the list says which arguments go into headers too.
  if (method === 'tools/call' && sender.modern && sender.channel.kind === 'http' && !conversation.knowsTools)
    await conversation.list('tools');
  if (params.startsWith('{'))
    return conversation.call(method, { ...paramsFrom(params), ...(sender.modern && { task: undefined }) });
  // Params that are no object were a test of the server's error handling, and stay one.
  const { id } = JSON.parse(sender.compose(method)) as JsonObject;
  const frame = stringifyExact({ jsonrpc: '2.0', id, method, params: new RawJson(params) });
  return conversation.sendRaw(frame).call as Call;
}

export async function turnPages(
  conversation: Conversation,
  kind: ListKind,
  params: string,
  mostPages: number,
  finish: (call: Call) => Call['outcome'],
): Promise<void> {
  const listing = new Listing(kind);
  while (!listing.finished && listing.pages < mostPages) {
    const page = conversation.nextPage(listing, paramsFrom(params));
    listing.add((await finish(page)).response);
  }
  if (listing.finished) conversation.remember(listing);
}
