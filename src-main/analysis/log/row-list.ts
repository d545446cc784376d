/** Negative if the row of slot `a` stands above the row of slot `b`. */
export type RowOrder = (a: number, b: number) => number;

/** The slots that have a row, in the order shown. A change costs only as much as the rows below it. */
export class RowList {
  length = 0;
  private slots = new Uint32Array(256);

  constructor(private readonly order: RowOrder) {}

  at(position: number): number {
    return this.slots[position] ?? 0;
  }

  /** Where the slot's row is, or would go. */
  placeFor(slot: number): number {
    return this.countWhile((other) => this.order(other, slot) < 0);
  }

  /** How many rows pass a test that holds from the top down to some row, and for none below it. */
  countWhile(holds: (slot: number) => boolean): number {
    let low = 0;
    for (let high = this.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (holds(this.at(middle))) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  positionOf(slot: number): number | undefined {
    const position = this.placeFor(slot);
    return position < this.length && this.at(position) === slot ? position : undefined;
  }

  /** Adds a row at the bottom, unless it belongs further up. */
  append(slot: number): boolean {
    if (this.length > 0 && this.order(this.at(this.length - 1), slot) >= 0) return false;
    this.push(slot);
    return true;
  }

  /** Adds a row that is known to belong at the bottom. */
  push(slot: number): void {
    this.reserve(1);
    this.slots[this.length++] = slot;
  }

  insert(slots: number[]): void {
    this.reserve(slots.length);
    let above = this.length - 1;
    let free = this.length + slots.length - 1;
    for (const slot of slots.toSorted(this.order).toReversed()) {
      while (above >= 0 && this.order(this.at(above), slot) > 0) this.slots[free--] = this.at(above--);
      this.slots[free--] = slot;
    }
    this.length += slots.length;
  }

  remove(slots: number[]): void {
    const positions = slots.flatMap((slot) => this.positionOf(slot) ?? []).toSorted((a, b) => a - b);
    positions.forEach((position, removed) =>
      this.slots.copyWithin(position - removed, position + 1, positions[removed + 1] ?? this.length),
    );
    this.length -= positions.length;
  }

  private reserve(more: number): void {
    if (this.length + more <= this.slots.length) return;
    const larger = new Uint32Array((this.length + more) * 2);
    larger.set(this.slots);
    this.slots = larger;
  }
}
