// Values that the recorded client took from responses, such as the id of what it created, each bound to the
// response that first gave it. A request is sent with their new values only where those are certain.
import { clip } from '@shared/format';
import { eachToken } from '@shared/json/text';
import { type Counterpart, counterparts, proseOf } from './counterparts';
import * as ids from './ids';
import type { Replacement } from './known-changes';

/** The call that a request or a response belongs to. */
export interface Caller {
  number: number;
  name: string;
  mayWrite: boolean;
}

export interface Rewritten {
  text: string;
  replaced: Replacement[];
  /** Why it must not be sent. */
  problem?: string;
  /** It went by a value that is only likely, so nothing in its response is certain either. */
  unsure: boolean;
  /** Its values as they were recorded, each with its fields. */
  values: Map<string, Set<string>>;
  origins: Origin[];
}

/** A value of a request that a response gave. */
export interface Origin {
  value: string;
  /** The request's field, and whether the value is only a part of its text. */
  usedAs: string;
  inText: boolean;
  /** The call that gave it, and the field there. */
  call: number;
  key?: string;
}

interface Binding extends Counterpart {
  call: number;
  /** Why that call has no new response. */
  missing?: string;
}

/** Where a request holds a value. `front` is the text in front of a word, and undefined for a whole value. */
type Use = { key: string; caller: Caller; front?: string };

const overlap = (some: string[], others: string[]): boolean => some.some((noun) => others.includes(noun));
const isSure = ({ after, unsure }: Binding): boolean => after !== undefined && !unsure;

export class Bindings {
  private readonly bound = new Map<string, Binding[]>();
  /** What the client sent before any response gave it. */
  private readonly chosen = new Set<string>();
  private readonly written = new Map<string, boolean>();

  /** Takes the values of a recorded response. Give every call in order, with `missing` if it has no new response. */
  learn(
    caller: Caller,
    request: Rewritten | undefined,
    before: string,
    now: { after: string } | { missing: string },
  ): void {
    const { after, missing } = { after: undefined, missing: undefined, ...now };
    for (const [value, keys] of caller.mayWrite ? (request?.values ?? []) : [])
      if (!this.bound.has(value) && ![...keys].every(ids.namesAKind) && value !== caller.name)
        for (const word of proseOf(value)) this.written.set(word, this.written.get(word) || !missing);
    const found = counterparts(before, after, {
      nouns: ids.nounsOf(caller.name),
      readOnly: !caller.mayWrite,
      written: this.written,
      known: (value) => this.bound.get(value)?.findLast(isSure)?.after,
    });
    for (const each of found) {
      const { before: value, key } = each;
      const sentAs = request?.values.get(value);
      const isEcho = sentAs && (key === undefined || sentAs.has(key)) && (each.after ?? value) === value;
      if (isEcho || this.chosen.has(value)) continue;
      const unsure = each.unsure || (request?.unsure === true && each.after !== value);
      this.bind({ ...each, unsure, call: caller.number, missing });
    }
  }

  /** JSON text with the new values in place of the old, and every other byte as it was. */
  rewrite(json: string, caller: Caller): Rewritten {
    const result: Rewritten = { text: '', replaced: [], unsure: false, values: new Map(), origins: [] };
    const keys: string[] = [''];
    const colon = /\s*:/y;
    let copied = 0;
    eachToken(json, (start, end) => {
      const token = json.slice(start, end);
      const value = ids.plain(token);
      colon.lastIndex = end;
      if (token === '{') keys.push('');
      else if (token === '}') keys.pop();
      else if (value !== undefined && colon.test(json)) {
        keys[keys.length - 1] = value;
        if (/\d/.test(value) && this.renew(value, { key: 'id', caller }, result) !== value)
          result.problem ??= `${clip(value, 60)} has a new value, and the name of a field is not replaced.`;
      } else if (value) {
        const key = keys.at(-1) ?? '';
        result.values.set(value, (result.values.get(value) ?? new Set<string>()).add(key));
        const fresh = this.renew(value, { key, caller }, result);
        // A short number may be an id of another kind later on.
        if (fresh === value && !this.bound.has(value) && /^(?!\d{1,8}$)\S{4,200}$/.test(value))
          this.chosen.add(value);
        if (fresh === value) return;
        const staysNumber = !token.startsWith('"') && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(fresh);
        result.text += json.slice(copied, start) + (staysNumber ? fresh : JSON.stringify(fresh));
        copied = end;
      }
    });
    result.text += json.slice(copied);
    return result;
  }

  private bind(binding: Binding): void {
    const { before, after, call } = binding;
    const earlier = this.bound.get(before) ?? [];
    const isFirst = (earlier[0]?.call ?? call) === call;
    if (ids.isDistinctive(before)) {
      // Only a second record that is known to stand in its place makes it ambiguous.
      if (!isFirst && (!isSure(binding) || after === before)) return;
      // A URI around an id follows that id.
      const isOlder = (word: string): boolean =>
        word !== before && ids.isDistinctive(word) && (this.bound.get(word)?.[0]?.call ?? call) !== call;
      if (before.split(ids.CUTS[1]).some(isOlder)) return;
    }
    const alike = earlier.filter(
      (other) =>
        other.key === binding.key &&
        other.unlabelled === binding.unlabelled &&
        other.nouns.join() === binding.nouns.join(),
    );
    const same = alike.filter((other) => other.after === after);
    const addsNothing = same.length > 0 ? same.some(isSure) || !isSure(binding) : alike.length > 2;
    if (!addsNothing) this.bound.set(before, [...earlier, binding]);
  }

  private renew(value: string, use: Use, result: Rewritten, level = 0): string {
    const { candidates, fits } = this.candidates(value, use);
    const [first] = candidates;
    if (first) {
      const rival = candidates.find(({ after }) => after !== first.after);
      const { after, key } = first;
      const inText = use.front !== undefined;
      if (fits || !inText) result.origins.push({ value, usedAs: use.key, inText, call: first.call, key });
      const unsure = !candidates.some(isSure) || (!fits && after !== value);
      if (rival || after === undefined || (unsure && use.caller.mayWrite)) {
        result.problem ??= problemWith(first, rival, fits);
        return value;
      }
      result.unsure ||= unsure;
      if (after === value) return value;
      result.replaced.push({ before: value, after, key });
      return after;
    }
    const cut = ids.CUTS[level];
    if (!cut || this.bound.size === 0) return value;
    const words = value.split(cut);
    if (words.length === 1) return this.renew(value, use, result, level + 1);
    let front = use.front ?? '';
    const renewed = words.map((word, at) => {
      const fresh = at % 2 ? word : this.renew(word, { ...use, front }, result, level + 1);
      front = (front + word).slice(-60);
      return fresh;
    });
    return renewed.join('');
  }

  /** The bindings that a value in this place may stem from, and whether they are known to be meant. */
  private candidates(value: string, { key, caller, front }: Use): { candidates: Binding[]; fits: boolean } {
    const all = this.bound.get(value);
    if (!all) return { candidates: [], fits: true };
    if (ids.isDistinctive(value)) return { candidates: best(all, () => true), fits: true };
    const sameKey = (binding: Binding): boolean => binding.key === key;
    if (!ids.isShortId(value)) {
      const mayBeMeant = (binding: Binding): boolean =>
        front === undefined &&
        (sameKey(binding) || ids.namesAnId(key) || (value.length >= 4 && ids.namesAnId(binding.key)));
      const usable = all.filter(mayBeMeant);
      const firsts = usable.filter(({ call }) => call === usable[0]?.call);
      return { candidates: best(firsts, () => true), fits: true };
    }

    const known = all.flatMap(({ nouns }) => nouns);
    const isUri = /ur[il]s?$/i.test(key);
    const label = front === undefined ? ids.nounsOf(key) : (ids.idLabel(front, known) ?? (isUri && []));
    const standsAsId = front !== undefined || ids.namesAnId(key) || all.some(sameKey);
    if (!label || !(standsAsId || known.includes(ids.nounsOf(ids.wordsOf(key).at(-1) ?? '')[0] ?? '')))
      return { candidates: [], fits: true };
    const nouns = label.length > 0 ? label : isUri ? [] : ids.nounsOf(caller.name);
    const labelled = all.filter(({ unlabelled }) => !unlabelled);
    const pool = labelled.length > 0 ? labelled : all;
    const matching = pool.filter((each) => nouns.length === 0 || overlap(each.nouns, nouns));
    const meant = [...new Set([...matching, ...pool.filter((each) => each.nouns.length === 0)])];
    // Within one response the field of the same name is the one.
    const narrowed = (meant.length > 0 ? meant : pool).filter(
      (each, _, among) => sameKey(each) || !among.some((other) => other.call === each.call && sameKey(other)),
    );
    // A number in prose or in a query is too easily something else.
    const fits = meant.length > 0 && (front === undefined || isUri);
    return { candidates: best(narrowed, (one, other) => one.call === other.call), fits };
  }
}

/** Leaves out each uncertain binding that a certain one speaks for. */
function best(bindings: Binding[], speaksFor: (sure: Binding, other: Binding) => boolean): Binding[] {
  const sure = bindings.filter(isSure);
  const firstCall = bindings[0]?.call;
  const isOutweighed = (other: Binding): boolean =>
    sure.some((one) => speaksFor(one, other) && (other.call !== firstCall || one.call === firstCall));
  return bindings.filter((each) => isSure(each) || !isOutweighed(each));
}

function problemWith(first: Binding, rival: Binding | undefined, fits: boolean): string {
  const value = clip(first.before, 60);
  const { call, missing, after } = [first, rival].find((each) => each && each.after === undefined) ?? first;
  const source = `${value} came from call ${call}`;
  if (missing) return `${source}, which ${missing}.`;
  if (after === undefined) return `${source}, whose new response has nothing that clearly takes its place.`;
  if (rival)
    return `${value} was given twice: call ${call} now gives ${clip(after, 60)}, and call ${rival.call} gives ${clip(rival.after ?? '', 60)}.`;
  return fits
    ? `${source}, whose new response has ${clip(after, 60)}, but that may be another record.`
    : `${value} may be the id from call ${call}, which is now ${clip(after, 60)}, or something else.`;
}
