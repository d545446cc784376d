// A recording read as what its server did in answer to each message of the client. It holds slots, not frames.
import { createHash } from 'node:crypto';
import { canonicalJson, membersOf } from '@shared/json/compare';
import { RawJson, stringifyExact } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import { errorOf, subjectOf } from '@shared/messages';
import { type CallRef, readCall, requestOf } from '../../recording/flows/recorded-calls';
import { Flag, Kind, NONE, pushTo } from '../../recording/store/record-index';
import { partOf, type RecordedMessage, type Recording } from '../../recording/store/recording';
import { claimedRevision, type Single } from '../listen/frames';

/** One request or notification of the client, and all that the server sent because of it. */
export interface Take extends CallRef {
  modern: boolean;
  answered: boolean;
  /** The server's notifications and requests, in order. Some may lie after the reply. */
  events: number[];
}

/** These differ from host to host, and say nothing about what is asked. */
const VOLATILE = ['_meta', 'task'];
const MATCHED_BY_METHOD = /^(initialize|server\/discover|logging\/setLevel|ping|notifications\/.*)$/;
/** The mock acknowledges each subscription itself, and has no reason to check on its host. */
const NOT_PLAYED = new Set(['ping', 'notifications/subscriptions/acknowledged', 'notifications/cancelled']);

/** The params that count in a match, as exact JSON. Without `answers`, only the names of `inputResponses` do. */
export function matchedParams(method: string, params = '{}', { answers = true } = {}): string {
  if (MATCHED_BY_METHOD.test(method) || params === 'null') return '{}';
  if (!params.startsWith('{')) return params;
  const members = membersOf(params);
  for (const name of VOLATILE) members.delete(name);
  for (const name of ['arguments', 'cursor'])
    if (/^(null|\{\s*\})$/.test(members.get(name) ?? '')) members.delete(name);
  const responses = members.get('inputResponses');
  if (responses && !answers)
    members.set('inputResponses', JSON.stringify([...membersOf(responses).keys()].toSorted()));
  return stringifyExact(new Map([...members].map(([name, text]) => [name, new RawJson(text)])));
}

function keyOf(method: string, params: string | undefined, answers: boolean): string {
  const text = canonicalJson(matchedParams(method, params, { answers }));
  return `${method} ${text.length > 200 ? createHash('sha256').update(text).digest('base64') : text}`;
}

export class Script {
  readonly takes: Take[] = [];
  /** Positions in `takes`. */
  private readonly exact = new Map<string, number[]>();
  private readonly whateverTheAnswers = new Map<string, number[]>();

  constructor(readonly recording: Recording) {
    const { index } = recording;
    const open = new Map<number, Take>();
    const latestOfCall = new Map<number, Take>();
    for (let slot = 0; slot < index.count; slot++) {
      const kind = index.kind[slot];
      const parent = index.parentOf(slot);
      if (!index.has(slot, Flag.fromServer)) {
        for (const take of this.addTakes(slot)) {
          latestOfCall.set(parent === NONE ? slot : parent, take);
          if (take.answered) open.set(slot, take);
        }
      } else if (kind === Kind.response) open.delete(index.partnerOf(slot));
      else if ((kind === Kind.request || kind === Kind.notification) && !NOT_PLAYED.has(index.methodAt(slot)))
        (latestOfCall.get(parent) ?? [...open.values()].at(-1) ?? this.takes.at(-1))?.events.push(slot);
    }
  }

  /** The takes that fit a host's message, in recorded order. `exact` is false where only its answers differ. */
  match({ text, message }: Single): { takes: Take[]; exact: boolean } {
    const { method = '' } = message;
    const params = textAt(text, ['params']);
    const exact = this.exact.get(keyOf(method, params, true));
    const positions = exact ?? this.whateverTheAnswers.get(keyOf(method, params, false)) ?? [];
    const takes = positions.flatMap((position) => this.takes[position] ?? []);
    const modern = claimedRevision(message) !== undefined;
    const answered = preferring(takes, (take) => take.answered);
    return { takes: preferring(answered, (take) => take.modern === modern), exact: exact !== undefined };
  }

  paramsOf(take: Take): string {
    return matchedParams(take.method, partOf(requestOf(this.recording, take), 'params'));
  }

  replyTo(take: Take): RecordedMessage | undefined {
    if (take.id === undefined) return this.recording.responseTo(take.slot);
    return readCall(this.recording, take).rounds[0]?.reply;
  }

  succeeded(take: Take): boolean {
    const reply = this.replyTo(take);
    return reply !== undefined && errorOf(reply.message) === undefined;
  }

  private addTakes(slot: number): Take[] {
    const { recording } = this;
    const kind = recording.index.kind[slot];
    if (kind !== Kind.request && kind !== Kind.notification) return [];
    const { messages = [], json = '' } = recording.arrivalAt(slot)?.parsed ?? {};
    return messages.flatMap((message) => {
      const { method, path, value } = message;
      if (!method || method === 'subscriptions/listen' || method === 'notifications/cancelled') return [];
      const take: Take = {
        slot,
        id: path.length > 0 ? message.id : undefined,
        method,
        name: subjectOf(message) ?? '',
        run: 0,
        modern: claimedRevision(message) !== undefined,
        answered: message.kind === 'request' && recording.responseSlot(slot) !== NONE,
        events: [],
      };
      const position = this.takes.push(take) - 1;
      const params = textAt(json, [...path, 'params']);
      pushTo(this.exact, keyOf(method, params, true), position);
      if (Object.hasOwn(Object(value.params), 'inputResponses'))
        pushTo(this.whateverTheAnswers, keyOf(method, params, false), position);
      return take;
    });
  }
}

/** Those that pass, or all if none does. */
export function preferring<Item>(items: Item[], passes: (item: Item) => boolean): Item[] {
  const passing = items.filter(passes);
  return passing.length > 0 ? passing : items;
}
