/**
 * A map for large values that come and go by the thousand. V8 chains a Map's outgrown tables, so each value that
 * was ever in one would stay until a full collection. Here only an empty holder does.
 */
export class ChurningMap<Key, Value> {
  private readonly holders = new Map<Key, { value?: Value }>();

  get size(): number {
    return this.holders.size;
  }

  get(key: Key): Value | undefined {
    return this.holders.get(key)?.value;
  }

  set(key: Key, value: Value): void {
    this.holders.set(key, { value });
  }

  /** Removes a value, and gives it. */
  take(key: Key): Value | undefined {
    const holder = this.holders.get(key);
    if (!holder) return undefined;
    const { value } = holder;
    holder.value = undefined;
    this.holders.delete(key);
    return value;
  }

  /** Oldest first. */
  values(): Value[] {
    return Array.from(this.holders.values(), ({ value }) => value as Value);
  }
}
