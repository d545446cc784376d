/** From this size on, a copy that waits for the garbage collector decides how much memory a command takes. */
export const LARGE_BYTES = 4 * 1024 * 1024;

/** Bytes that grow in place, and can be freed at once. */
export class LargeBytes {
  private readonly memory: ArrayBuffer;

  constructor(limit: number) {
    this.memory = new ArrayBuffer(0, { maxByteLength: limit });
  }

  get bytes(): Buffer {
    return Buffer.from(this.memory, 0, this.memory.byteLength);
  }

  /** Adds so many bytes at the end, and gives them to fill. */
  grow(length: number): Buffer {
    const offset = this.memory.byteLength;
    this.memory.resize(offset + length);
    return Buffer.from(this.memory, offset, length);
  }
}

/** Frees bytes that came from `LargeBytes`, which leaves them empty. Others stay as they are. */
export function free({ buffer }: Buffer): void {
  if (buffer instanceof ArrayBuffer && buffer.resizable) buffer.resize(0);
}
