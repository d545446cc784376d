/** Generous, so that a peer that writes a few large messages before it reads is not deadlocked. */
export const BACKLOG_BYTES = 8 * 1024 * 1024;
/** What it costs to hold even the smallest message. */
const SMALLEST_BYTES = 1024;

/** Whoever is written to. `drained()` is undefined while it keeps up, and otherwise resolves when it has caught up. */
export interface Sink {
  drained?(): Promise<void> | undefined;
}

/** Counts the messages that their receiver has not taken yet. */
export class Backlog implements Sink {
  private bytes = 0;
  private count = 0;
  private waiting?: { promise: Promise<void>; resolve(): void };

  /** Returns the function to call once the message is taken or lost. Calling it again does nothing. */
  add(size: number): () => void {
    let held = Math.max(size, SMALLEST_BYTES);
    this.bytes += held;
    this.count++;
    return () => {
      if (held === 0) return;
      this.bytes -= held;
      this.count--;
      held = 0;
      if (this.isFull) return;
      this.waiting?.resolve();
      this.waiting = undefined;
    };
  }

  drained(): Promise<void> | undefined {
    if (!this.isFull) return undefined;
    if (!this.waiting) {
      let resolve!: () => void;
      this.waiting = { promise: new Promise((resolved) => (resolve = resolved)), resolve };
    }
    return this.waiting.promise;
  }

  /** One message never fills it, so that its cancellation can follow. */
  private get isFull(): boolean {
    return this.count > 1 && this.bytes > BACKLOG_BYTES;
  }
}

/** Call it after each chunk: it pauses the source for as long as the sink is behind. */
export function holdBack(source: { pause(): unknown; resume(): unknown }, sink: Sink): void {
  const drained = sink.drained?.();
  if (!drained) return;
  source.pause();
  void drained.then(() => source.resume());
}
