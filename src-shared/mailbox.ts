/** Holds items for one reader, who asks again as soon as it has had some. */
export class Mailbox<Item> {
  private items: Item[] = [];
  private isDue = false;
  private closed = false;
  private wake?: () => void;

  /** With no item, it only wakes the reader. */
  push(...items: Item[]): void {
    this.items.push(...items);
    this.isDue = true;
    this.wake?.();
  }

  /** From here on, nobody waits. */
  close(): void {
    this.closed = true;
    this.push();
  }

  async take(): Promise<Item[]> {
    if (!this.isDue && !this.closed) await new Promise<void>((resolve) => (this.wake = resolve));
    this.isDue = false;
    return this.items.splice(0);
  }
}
