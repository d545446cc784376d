import { LIMITS } from '@shared/limits';
import { LARGE_BYTES, LargeBytes } from './large-bytes';

/** Bytes as they came. With `fullSize` they were past a limit, and `bytes` is only their start. */
export interface KeptBytes {
  bytes: Buffer;
  fullSize?: number;
  /** Their last few, where they were past the limit. The TypeScript SDK writes a message's id last. */
  end?: Buffer;
}

const END_BYTES = 512;

/** Collects chunks in linear time. Past its limit it keeps their start and end, and only counts the rest. */
export class BoundedBytes {
  size = 0;
  private chunks: Buffer[] = [];
  private end?: Buffer;
  /** Takes the chunks of something large as they come, so that they are not held until all can be joined. */
  private large?: LargeBytes;

  constructor(private readonly limit: number = LIMITS.frameBytes) {}

  /** `size` is larger than the chunk where the chunk is itself the start of something oversize. */
  add(chunk: Buffer, size = chunk.length): void {
    const wasOversize = this.size > this.limit;
    this.size += size;
    if (wasOversize) this.end = endOf([this.end!, chunk]);
    if (wasOversize || size === 0) return;
    this.chunks.push(chunk);
    if (this.size <= this.limit) return this.size > LARGE_BYTES ? this.gather() : undefined;
    this.large = undefined;
    this.end = endOf(this.chunks);
    const held = this.size - size + chunk.length;
    const start = Buffer.concat(this.chunks, Math.min(held, this.limit, LIMITS.oversizeKeptBytes));
    this.chunks = [withoutCutCharacter(start)];
  }

  peek(): KeptBytes {
    const bytes = this.chunks.length === 1 ? this.chunks[0]! : Buffer.concat(this.chunks);
    return this.size > this.limit ? { bytes, fullSize: this.size, end: this.end } : { bytes };
  }

  take(): KeptBytes {
    const kept = this.peek();
    this.chunks = [];
    this.size = 0;
    this.large = undefined;
    return kept;
  }

  private gather(): void {
    const fresh = this.large ? this.chunks.slice(1) : this.chunks;
    const large = (this.large ??= new LargeBytes(this.limit));
    for (const chunk of fresh) chunk.copy(large.grow(chunk.length));
    this.chunks = [large.bytes];
  }
}

function endOf(chunks: Buffer[]): Buffer {
  const ends = chunks.slice(-END_BYTES).map((chunk) => chunk.subarray(-END_BYTES));
  return Buffer.concat(ends).subarray(-END_BYTES);
}

/** For a message that arrives whole. */
export function withinFrameLimit(bytes: Buffer): KeptBytes {
  const bounded = new BoundedBytes();
  bounded.add(bytes);
  return bounded.take();
}

/** A cut through a character would make valid text look like invalid UTF-8. */
function withoutCutCharacter(bytes: Buffer): Buffer {
  let end = bytes.length;
  while (end > 0 && bytes.length - end < 3 && (bytes[end - 1]! & 0xc0) === 0x80) end--;
  return end > 0 && bytes[end - 1]! >= 0xc0 ? bytes.subarray(0, end - 1) : bytes;
}
