import { asObject, asString, dig } from '@shared/json/values';
import type { ObservedMessage, ObservedRequest } from '../observed';
import { Recent } from '../recent';
import { quote, type Rule, specPage } from '../rule';

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
/** Of an argument, and of a response. */
const SEARCHED_CHARACTERS = 10_000;

const uuidsIn = (text = ''): string[] => text.slice(0, SEARCHED_CHARACTERS).match(UUID) ?? [];

interface Marked {
  call: ObservedRequest;
  tool: string;
  uuid: string;
  /** The `seq` of its response. */
  end?: number;
}

/** A call whose arguments have just one UUID can be told from its neighbours by it. */
function markOf({ method, call }: ObservedMessage): Marked | undefined {
  if (method !== 'tools/call' || !call) return undefined;
  const uuids = Object.values(asObject(dig(call.params, 'arguments'))).flatMap((value) =>
    uuidsIn(asString(value)),
  );
  const [uuid] = uuids;
  return uuid && uuids.length === 1 ? { call, uuid, tool: String(dig(call.params, 'name')) } : undefined;
}

export const crossedResponse: Rule = {
  id: 'crossed-response',
  severity: 'warning',
  title: 'A result that seems to belong to another call',
  why: 'Hosts make calls side by side. If they share state in the server, one caller gets another’s data. This is seen only for a tool that returns a UUID from its arguments.',
  fix: 'Keep a call’s arguments in its own variables, not in one that outlives an await.',
  spec: specPage('basic#responses'),
  watch(report) {
    const byUuid = new Recent<string, Marked>();
    const byCall = new WeakMap<ObservedRequest, Marked>();
    /** The tools that have returned the UUID that they were given. */
    const echoing = new Set<string>();
    return {
      request(seen) {
        const marked = markOf(seen);
        if (!marked) return;
        byUuid.set(marked.uuid, marked);
        byCall.set(marked.call, marked);
      },
      response(seen) {
        const own = seen.call && byCall.get(seen.call);
        const { json = '' } = seen.parsed;
        if (!own || seen.parsed.messages.length > 1) return;
        own.end = seen.record.seq;
        if (json.includes(own.uuid)) return void echoing.add(own.tool);
        if (!echoing.has(own.tool)) return;
        const other = uuidsIn(json)
          .map((uuid) => byUuid.get(uuid))
          .find((each) => each?.tool === own.tool && (each.end ?? Infinity) > own.call.seq);
        if (other)
          report(
            seen,
            `The result of ${quote(own.tool)} lacks the UUID in its arguments, and has that of the call #${other.call.seq}, which was in flight with it.`,
            { tool: own.tool, key: own.tool },
          );
      },
    };
  },
};
