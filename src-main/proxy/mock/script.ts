// A recording read as what its server did in response to each message of the client. It holds positions, not frames.
import { createHash } from 'node:crypto';
import { canonicalJson, membersOf } from '@shared/json/compare';
import { RawJson, stringifyExact } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import { pushTo } from '@shared/push-to';
import { errorOf, subjectOf } from '@shared/messages';
import type { Flow } from '../../recording/flows/flow';
import { flowOf, flowsAt } from '../../recording/flows/flows';
import { partOf, type Recording } from '../../recording/store/recording';
import { summaries } from '../../recording/store/summaries';
import { claimedVersion, type Single } from '../frames';

/** One request or notification of the client, and all that the server sent because of it. */
export interface ScriptEntry {
  /** Undefined for a notification. */
  flow?: Flow;
  t: number;
  modern: boolean;
  /** The `seq` of the server's notifications and requests, in order. Some may lie after the response. */
  events: number[];
}

export const hasResponse = ({ flow }: ScriptEntry): boolean => flow?.firstResponseMs !== undefined;

export function succeeded({ flow }: ScriptEntry): boolean {
  const response = flow?.firstResponse;
  return response !== undefined && errorOf(response.message) === undefined;
}

/** These differ from host to host, and say nothing about what is asked. */
const VOLATILE = ['_meta', 'task'];
const MATCHED_BY_METHOD = /^(initialize|server\/discover|logging\/setLevel|ping|notifications\/.*)$/;
/** The mock acknowledges each subscription itself, and has no reason to check on its host. */
const NOT_PLAYED = new Set(['ping', 'notifications/subscriptions/acknowledged', 'notifications/cancelled']);

/** The params that count in a match, as exact JSON. Without `withResponses`, only the names of `inputResponses` do. */
export function matchedParams(method: string, params = '{}', { withResponses = true } = {}): string {
  if (MATCHED_BY_METHOD.test(method) || params === 'null') return '{}';
  if (!params.startsWith('{')) return params;
  const members = membersOf(params);
  for (const name of VOLATILE) members.delete(name);
  for (const name of ['arguments', 'cursor'])
    if (/^(null|\{\s*\})$/.test(members.get(name) ?? '')) members.delete(name);
  const responses = members.get('inputResponses');
  if (responses && !withResponses)
    members.set('inputResponses', JSON.stringify([...membersOf(responses).keys()].toSorted()));
  return stringifyExact(new Map([...members].map(([name, text]) => [name, new RawJson(text)])));
}

/** A call's params as the server got them. */
export function paramsOf(call: Flow): string | undefined {
  return partOf(call.editedRequest ?? call.request, 'params');
}

function keyOf(method: string, params: string | undefined, withResponses: boolean): string {
  const text = canonicalJson(matchedParams(method, params, { withResponses }));
  return `${method} ${text.length > 200 ? createHash('sha256').update(text).digest('base64') : text}`;
}

export class Script {
  /** The requests that have a response. */
  readonly calls: Flow[] = [];
  /** The first of those for each method and params, by method and by the name that the server got. */
  readonly distinctCalls = new Map<string, Map<string, Flow[]>>();
  private readonly calledKeys = new Set<string>();
  private readonly exact = new Map<string, ScriptEntry[]>();
  private readonly whateverTheInput = new Map<string, ScriptEntry[]>();

  constructor(readonly recording: Recording) {
    const open: { entry: ScriptEntry; until?: number }[] = [];
    const newestOpen = (seq: number): ScriptEntry | undefined => {
      for (let last; (last = open.at(-1)); open.pop())
        if ((last.until ??= last.entry.flow?.firstResponse?.seq ?? 0) > seq) return last.entry;
      return undefined;
    };
    const latestOfCall = new Map<number | undefined, ScriptEntry>();
    let latest: ScriptEntry | undefined;
    for (const { seq, t, from, method } of summaries(recording, { kinds: ['request', 'notification'] })) {
      const call = flowOf(recording, seq)?.seq;
      if (from === 'client')
        for (latest of this.addEntries(seq, t)) {
          latestOfCall.set(call ?? seq, latest);
          if (hasResponse(latest)) open.push({ entry: latest });
        }
      else if (!NOT_PLAYED.has(method))
        (latestOfCall.get(call) ?? newestOpen(seq) ?? latest)?.events.push(seq);
    }
  }

  /** The entries that fit a host's message, in recorded order. `exact` is false where only its input responses differ. */
  match({ text, message }: Single): { entries?: ScriptEntry[]; exact: boolean } {
    const { method = '' } = message;
    const params = textAt(text, ['params']);
    const exact = this.exact.get(keyOf(method, params, true));
    return {
      entries: exact ?? this.whateverTheInput.get(keyOf(method, params, false)),
      exact: exact !== undefined,
    };
  }

  /** The entries that have the same method and params as a recorded call. */
  entriesLike(call: Flow): ScriptEntry[] | undefined {
    return this.exact.get(keyOf(call.method, paramsOf(call), true));
  }

  private addEntries(seq: number, t: number): ScriptEntry[] {
    const { messages = [], json = '' } = this.recording.arrival(seq)?.parsed ?? {};
    const flows = flowsAt(this.recording, seq);
    return messages.flatMap((message) => {
      const { kind, method, path, value } = message;
      const flow = kind === 'request' ? flows.shift() : undefined;
      if (!method || method === 'subscriptions/listen' || method === 'notifications/cancelled') return [];
      // The time for which a tap held the request is not the server's.
      const passedOn = flow?.interceptions.findLast(({ frame }) => frame === seq)?.t ?? t;
      const entry: ScriptEntry = {
        flow,
        t: passedOn,
        modern: claimedVersion(message) !== undefined,
        events: [],
      };
      // The server never saw such a request, so the recording does not say what it would have responded.
      if (flow?.interruption?.cause === 'intercepted') return [];
      const edited = flow?.editedRequest;
      const params = edited ? textAt(edited.json, ['params']) : textAt(json, [...path, 'params']);
      const received = edited?.message.method ?? method;
      const key = keyOf(received, params, true);
      if (flow && hasResponse(entry)) {
        this.calls.push(flow);
        if (!this.calledKeys.has(key) && received === method) {
          const byName = this.distinctCalls.get(method) ?? new Map<string, Flow[]>();
          this.distinctCalls.set(method, byName);
          pushTo(byName, edited ? (subjectOf(edited.message) ?? '') : flow.name, flow);
        }
        this.calledKeys.add(key);
      }
      pushTo(this.exact, key, entry);
      if (Object.hasOwn(Object(value.params), 'inputResponses'))
        pushTo(this.whateverTheInput, keyOf(received, params, false), entry);
      return entry;
    });
  }
}

/** Those that pass, or all if none does. */
export function preferring<Item>(items: Item[], passes: (item: Item) => boolean): Item[] {
  const passing = items.filter(passes);
  return passing.length > 0 ? passing : items;
}
