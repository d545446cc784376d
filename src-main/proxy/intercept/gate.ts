import { BoundedBytes, type KeptBytes } from '../../platform/bounded-bytes';

const LF = 0x0a;
const CR = 0x0d;

/** How a byte stream divides into units. */
export interface Framing {
  /** The offset after the first end of a unit from `from` on, or 0. `previous` is the unit's byte before `from`. */
  nextEnd(chunk: Buffer, from: number, previous: number): number;
  /** Whether a unit ends with the last three bytes, given as one number. */
  endsWith(tail: number): boolean;
}

export const LINES: Framing = {
  nextEnd: (chunk, from) => chunk.indexOf(LF, from) + 1,
  endsWith: (tail) => (tail & 0xff) === LF,
};

/** An event ends with a blank line, and a line with LF, CR or both. */
const endsBlankLine = (previous: number, byte?: number): boolean =>
  byte === LF ? previous === LF : byte === CR && (previous === LF || previous === CR);

export const EVENTS: Framing = {
  nextEnd(chunk, from, previous) {
    for (let at = from, before = previous; at < chunk.length; before = chunk[at++] ?? 0)
      if (endsBlankLine(before, chunk[at])) return at + (chunk[at] === CR && chunk[at + 1] === LF ? 2 : 1);
    return 0;
  },
  endsWith(tail) {
    const [first, second, third] = [tail >> 16, (tail >> 8) & 0xff, tail & 0xff];
    return endsBlankLine(second, third) || (second === CR && third === LF && endsBlankLine(first, second));
  },
};

export interface GateEnds {
  /** Whether units have to be looked at before they pass. */
  isClosed(): boolean;
  write(bytes: Buffer): void;
  /** Gets every byte that is pushed, and a unit's bytes before `take` does. */
  record(bytes: Buffer): void;
  /** Gets a unit with its ending. False lets it pass as it is. One past the limit of a frame cannot pass. */
  take(unit: KeptBytes): boolean;
}

/**
 * Stands in a byte stream. While it is open, chunks pass as they come, before they are recorded. While it is closed,
 * whole units do. It changes between the two only where a unit ends, so rules can come and go at any time.
 */
export class Gate {
  private readonly unit = new BoundedBytes();
  private tail = 0x0a0a0a;
  private readonly inserted: Buffer[] = [];

  constructor(
    private readonly framing: Framing,
    private readonly ends: GateEnds,
  ) {}

  push(chunk: Buffer): void {
    for (let start = 0; start < chunk.length;) {
      if (this.unit.size === 0 && this.inserted.length === 0 && !this.ends.isClosed())
        return this.pass(start === 0 ? chunk : chunk.subarray(start));
      const atStart = this.framing.endsWith(this.tail);
      const end = this.framing.nextEnd(chunk, start, atStart ? LF : this.tail & 0xff);
      const piece = chunk.subarray(start, end || undefined);
      start += piece.length;
      if (this.isHalfPassed) {
        this.pass(piece);
        if (end) this.writeInserted();
        continue;
      }
      this.advance(piece);
      this.unit.add(piece);
      if (end) this.offer();
    }
  }

  /** Writes a whole unit, as soon as it will not land inside another. */
  insert(unit: Buffer): void {
    if (this.isHalfPassed) this.inserted.push(unit);
    else this.ends.write(unit);
  }

  /** At the stream's end, once what it left unfinished is recorded. */
  flush(): void {
    if (this.unit.size > 0) this.offer();
    this.tail = 0x0a0a0a;
    this.writeInserted();
  }

  private get isHalfPassed(): boolean {
    return this.unit.size === 0 && !this.framing.endsWith(this.tail);
  }

  private pass(bytes: Buffer): void {
    this.ends.write(bytes);
    this.advance(bytes);
  }

  private advance(bytes: Buffer): void {
    for (let at = Math.max(0, bytes.length - 3); at < bytes.length; at++)
      this.tail = ((this.tail << 8) | (bytes[at] ?? 0)) & 0xffffff;
    this.ends.record(bytes);
  }

  private offer(): void {
    const unit = this.unit.take();
    if (!this.ends.take(unit) && unit.fullSize === undefined) this.ends.write(unit.bytes);
  }

  private writeInserted(): void {
    for (const unit of this.inserted.splice(0)) this.ends.write(unit);
  }
}
