import { pushTo } from './push-to';

/** How many of a text's first characters choose its bucket. */
const START = 4;
const BUCKETS = 0x10000;

const hashWith = (hash: number, code: number): number => (hash * 61 + code) & (BUCKETS - 1);

/** Items under texts. Finding the texts inside another takes no longer as there get to be more of them. */
export class TextIndex<Item> {
  private readonly items = new Map<string, Item[]>();
  /** The lengths of the texts that start alike. */
  private readonly lengths = new Map<number, Set<number>>();
  /** The keys of `lengths`, in a form that is quick enough to ask at every character. */
  private readonly isUsed = new Uint8Array(BUCKETS);

  /** The empty text is never found inside another. */
  add(text: string, item: Item): void {
    pushTo(this.items, text, item);
    let hash = 0;
    for (let at = 0; at < Math.min(START, text.length); at++) hash = hashWith(hash, text.charCodeAt(at));
    this.isUsed[hash] = 1;
    this.lengths.set(hash, (this.lengths.get(hash) ?? new Set<number>()).add(text.length));
  }

  /** In the order in which they were added. */
  get(text: string): Item[] {
    return this.items.get(text) ?? [];
  }

  /** Every place, from left to right. They may overlap. */
  placesIn(text: string): { start: number; found: string }[] {
    const { items, isUsed } = this;
    const places: { start: number; found: string }[] = [];
    for (let start = 0; start < text.length && items.size > 0; start++)
      for (let read = 1, hash = 0; read <= START && start + read <= text.length; read++) {
        hash = hashWith(hash, text.charCodeAt(start + read - 1));
        if (!isUsed[hash]) continue;
        for (const length of this.lengths.get(hash) ?? []) {
          if (Math.min(length, START) !== read || start + length > text.length) continue;
          const found = text.slice(start, start + length);
          if (items.has(found)) places.push({ start, found });
        }
      }
    return places;
  }

  /** Each one once. */
  textsIn(text: string): string[] {
    return [...new Set(this.placesIn(text).map(({ found }) => found))];
  }
}
