/** A map that keeps at least its last `size` keys, and never more than twice as many. */
export class Recent<Key, Value> {
  private young = new Map<Key, Value>();
  private old = new Map<Key, Value>();

  constructor(private readonly size = 10_000) {}

  get(key: Key): Value | undefined {
    return this.young.get(key) ?? this.old.get(key);
  }

  set(key: Key, value: Value): void {
    if (this.young.size >= this.size) [this.old, this.young] = [this.young, new Map()];
    this.young.set(key, value);
  }

  delete(key: Key): void {
    this.young.delete(key);
    if (this.old.size > 0) this.old.delete(key);
  }

  clear(): void {
    this.young.clear();
    this.old.clear();
  }

  values(): Value[] {
    return [...new Map([...this.old, ...this.young]).values()];
  }
}
