// Finds, for each value of a recorded response that a client might send back, its counterpart in a new
// response. An item of a list is recognised by what it holds, never by its position.
import { type ExactObject, type ExactValue, RawJson } from '@shared/json/exact';
import { depthOf } from '@shared/json/text';
import { LIMITS } from '@shared/limits';
import { tryParseExact } from '@shared/schema/values';
import { pushTo } from '@shared/push-to';
import * as ids from './ids';
import { pairIds } from './ids-in-text';

export interface Counterpart {
  before: string;
  /** Undefined where the new response has none that can be told. */
  after?: string;
  /** It is likely, which is enough only for a call that changes nothing. */
  unsure: boolean;
  /** The field that held it. Undefined for a word out of a text. */
  key?: string;
  /** The kinds of record that it may name. */
  nouns: string[];
  /** A short number in a text with nothing to mark it as an id. It may be a count. */
  unlabelled?: boolean;
}

export interface Context {
  /** What the called tool's name speaks of. */
  nouns: string[];
  readOnly: boolean;
  /** The words that the recorded client has written so far, and whether this run has sent each. */
  written: Map<string, boolean>;
  /** The new value of one that an earlier response gave. */
  known(value: string): string | undefined;
}

/** JSON, with numbers as their digits and JSON inside strings opened. */
type Node = string | Node[] | Map<string, Node>;
type Place = { key: string; nouns: string[]; unsure: boolean };
/** `shape` is all that it holds but its `ids`. */
type Summary = { shape: string; ids: string[] };
type Grouped<Item> = { groups: Map<string, Item[]>; entries: (Summary & { item: Item; type: string })[] };

/** MCP's own arrays hold the parts of one response, and not records. */
const PARTS = new Set(['content', 'contents', 'messages']);
/** No other record gets such an id later on, as one may get `note-12`. */
const isRandom = (value: string): boolean => value.length >= 16 && ids.isDistinctive(value);

function parse(json: string | undefined, depth = 0): Node | undefined {
  const levels = json === undefined ? Infinity : depth + depthOf(json);
  const value = levels <= LIMITS.jsonDepth ? tryParseExact(json ?? '') : undefined;
  const convert = (item: ExactValue): Node => {
    if (item instanceof RawJson) return item.text;
    if (Array.isArray(item)) return item.map(convert);
    if (item instanceof Map) return convertObject(item);
    if (typeof item !== 'string') return '';
    return (/^\s*[{[]/.test(item) && parse(item, levels)) || (item.length > ids.LONGEST_TEXT ? '' : item);
  };
  const convertObject = (object: ExactObject): Node => {
    const members = [...object].map(([key, item]): [string, Node] => [key, convert(item)]);
    const isById = members.length > 0 && members.every(([key]) => /^\D{0,20}\d+$/.test(key) || isRandom(key));
    if (!isById) return new Map(members);
    return members.map(([id, item]) => new Map(Object.entries({ id, item })));
  };
  return value === undefined ? undefined : convert(value);
}

function textsOf(node: Node | undefined): string[] {
  if (node === undefined) return [];
  return typeof node === 'string' ? [node] : [...node.values()].flatMap(textsOf);
}

/** The plain words in a text, by which a record shows that the client wrote it. */
export function proseOf(text: string): string[] {
  return text.toLowerCase().match(/(?<![\p{L}\d-])\p{L}{2,}(?![\p{L}\d])/gu) ?? [];
}

/** Both are JSON. `after` is undefined where there is no new response. */
export function counterparts(before: string, after: string | undefined, context: Context): Counterpart[] {
  const old = parse(before);
  const fresh = after === before ? old : parse(after);
  return old === undefined ? [] : new Matcher(context, old, fresh).found;
}

class Matcher {
  readonly found: Counterpart[] = [];
  /** The new response lacks something that the client wrote, so it may be about another record. */
  private readonly lostText: boolean = false;
  private present?: Set<string>;

  constructor(
    private readonly context: Context,
    old: Node,
    private readonly fresh: Node | undefined,
  ) {
    let unsure = false;
    if (fresh !== undefined && fresh !== old) {
      const kept = new Set(textsOf(fresh).flatMap(proseOf));
      this.lostText = this.ownWords(old).some((word) => !kept.has(word));
      // A read-only call creates nothing, so where its response changed it may have found something else.
      unsure = context.readOnly && this.summary(old, '').shape !== this.summary(fresh, '').shape;
    }
    this.visit(old, fresh, { key: '', nouns: context.nouns, unsure });
  }

  private ownWords(node: Node): string[] {
    return textsOf(node)
      .flatMap(proseOf)
      .filter((word) => this.context.written.has(word));
  }

  private visit(old: Node, fresh: Node | undefined, place: Place): void {
    if (typeof old === 'string') return this.text(old, typeof fresh === 'string' ? fresh : undefined, place);
    if (Array.isArray(old)) {
      const news = Array.isArray(fresh) ? fresh : [];
      return this.list(old, news, place, PARTS.has(place.key), (...pair) => this.visit(...pair));
    }
    const named = ids.nounsOf(place.key);
    const nouns = named.length > 0 ? [...place.nouns, ...named] : place.nouns;
    for (const [key, member] of old)
      this.visit(member, fresh instanceof Map ? fresh.get(key) : undefined, { ...place, key, nouns });
  }

  private list<Item extends Node>(
    olds: Item[],
    news: Item[],
    place: Place,
    areParts: boolean,
    pair: (old: Item, fresh: Item | undefined, place: Place) => void,
  ): void {
    if (olds === news || news.length === 0) {
      for (const old of olds) pair(old, news.length > 0 ? old : undefined, place);
      return;
    }
    const [before, after] = [this.group(olds, place.key, areParts), this.group(news, place.key, areParts)];
    for (const { item, type, shape, ids: held } of before.entries) {
      const only = (label: string): Item | undefined => {
        const [first, second] = after.groups.get(label) ?? [];
        return second === undefined && before.groups.get(label)?.length === 1 ? first : undefined;
      };
      const holding = (values: string[]): Item | undefined => after.groups.get(shape + values)?.[0];
      const known = held.map((value) => this.context.known(value) ?? value);
      const part = areParts ? only(type) : undefined;
      const [renewed, same, alike] = [holding(known), holding(held), only(`=${shape}`)];
      const count = (side: typeof before): number | undefined => side.groups.get(`=${shape}`)?.length;
      const isOwn = (): boolean => this.ownWords(item).some((word) => this.context.written.get(word));
      if (part !== undefined) pair(item, part, place);
      // An earlier response gave these ids, and this one adds no certainty.
      else if (renewed !== undefined && renewed !== same) pair(item, renewed, { ...place, unsure: true });
      // With a new look-alike beside it, an id that is counted up may have gone to either.
      else if (same !== undefined && (count(before) === count(after) || held.some(isRandom)))
        pair(item, same, place);
      else if (areParts && olds.length === news.length) pair(item, alike, place);
      else pair(item, alike, { ...place, unsure: !isOwn() });
    }
  }

  /** Groups items by their type, by their shape, and by their shape and ids. */
  private group<Item extends Node>(items: Item[], key: string, areParts: boolean): Grouped<Item> {
    const groups = new Map<string, Item[]>();
    const entries = items.map((item) => {
      const type = `:${areParts && item instanceof Map ? item.get('type') : ''}`;
      const summary = this.summary(item, key);
      for (const label of [type, `=${summary.shape}`, summary.shape + summary.ids])
        pushTo(groups, label, item);
      return { item, type, ...summary };
    });
    return { groups, entries };
  }

  private summary(root: Node, rootKey: string): Summary {
    const held: string[] = [];
    const mask = (word: string): string => (ids.isTime(word) || held.push(word), '\0');
    const shapeOf = (node: Node, key: string): string => {
      if (Array.isArray(node)) return `[${node.map((item) => shapeOf(item, key))}]`;
      if (node instanceof Map)
        return `{${[...node.keys()].toSorted().map((name) => `${name}:${shapeOf(node.get(name) ?? '', name)}`)}}`;
      if (ids.namesAnId(key)) return `"${mask(node)}"`;
      const isId = key === 'text' && node.includes(' ') ? ids.looksLikeId : ids.isDistinctive;
      return `"${node.replace(/[^\s"'`,;()<>[\]{}]+/g, (word) => (isId(word) ? mask(word) : word))}"`;
    };
    return { shape: shapeOf(root, rootKey), ids: held };
  }

  private text(old: string, fresh: string | undefined, place: Place): void {
    const { key } = place;
    if (key !== 'text' && (ids.namesAnId(key) || !/\s/.test(old))) return this.field(old, fresh, place);
    if (!/\d|[a-z][A-Z]/.test(old)) return;
    const olds = old.trim().split('\n');
    const news = fresh === old ? olds : (fresh?.trim().split('\n') ?? []);
    this.list(olds, news, { ...place, key: 'text' }, true, (...pair) => this.line(...pair));
  }

  private field(old: string, fresh: string | undefined, place: Place): void {
    const { key } = place;
    const named = ids.nounsOf(key);
    const isId = ids.namesAnId(key) || named.some((noun) => place.nouns.includes(noun));
    const mayBeHandle = /^(?=.*\p{L})\S{4,200}$/u.test(old) && !ids.namesAKind(key);
    if (!isId && !mayBeHandle && !ids.isDistinctive(old)) return;
    this.add(old, fresh, place, { key, nouns: isId && named.length > 0 ? named : place.nouns });
  }

  private line(old: string, fresh: string | undefined, place: Place): void {
    const shape = (line: string): string => this.summary(line, 'text').shape;
    const isAlike = fresh !== undefined && shape(old) === shape(fresh);
    for (const [{ word, nouns, kind }, twin] of pairIds(old, fresh ?? '', isAlike, place.nouns))
      this.add(word, twin, place, { nouns, unlabelled: kind === 'number' });
  }

  /** Adds a value, and the ids inside it, as `note://7/raw` has one. */
  private add(
    before: string,
    after: string | undefined,
    place: Place,
    facts: Pick<Counterpart, 'key' | 'nouns' | 'unlabelled'>,
  ): void {
    const olds = ids.isTime(before) ? [before] : before.split(ids.CUTS[1]);
    const news = after?.split(ids.CUTS[1]);
    let front = '';
    for (const [at, word] of olds.length > 1 ? olds.entries() : []) {
      const isUri = /ur[il]s?$/i.test(place.key) && /[^/]\/$|^\w+:\/\/$/.test(front);
      const label = ids.isShortId(word) && (ids.idLabel(front, place.nouns) ?? (isUri && []));
      const twin = news?.length === olds.length ? news[at] : undefined;
      if (label || ids.isDistinctive(word))
        this.add(word, twin, place, { nouns: [...place.nouns, ...(label || [])] });
      front = (front + word).slice(-60);
    }
    if (before === '') return;
    const isUnique = isRandom(before) || !/\d/.test(before);
    if (after === before) this.found.push({ ...facts, before, after, unsure: this.lostText && !isUnique });
    else if (after) {
      const unsure = place.unsure || this.lostText || facts.unlabelled === true;
      this.found.push({ ...facts, before, after, unsure });
    } else this.found.push({ ...facts, before, after: this.ifPresent(before), unsure: !isUnique });
  }

  private ifPresent(value: string): string | undefined {
    this.present ??= new Set(
      textsOf(this.fresh).flatMap((text) => [text, ...text.split(ids.CUTS[0]), ...text.split(ids.CUTS[1])]),
    );
    return this.present.has(value) ? value : undefined;
  }
}
