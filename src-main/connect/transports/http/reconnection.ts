import { setTimeout as sleep } from 'node:timers/promises';
import type { BodySummary } from './body-recorder';

export const MAX_FRUITLESS_ATTEMPTS = 5;
const FIRST_DELAY_MS = 250;
const DELAY_RANGE_MS = { min: 50, max: 2 ** 31 - 1 };

/** Where an event stream got to, and when to ask for its rest. */
export class Reconnection {
  lastEventId?: string;
  private retryMs?: number;
  private fruitless = 0;

  get exhausted(): boolean {
    return this.fruitless >= MAX_FRUITLESS_ATTEMPTS;
  }

  note(wasFruitful: boolean, stream?: BodySummary): void {
    this.lastEventId = stream?.lastEventId ?? this.lastEventId;
    this.retryMs = stream?.retryMs ?? this.retryMs;
    this.fruitless = wasFruitful ? 0 : this.fruitless + 1;
  }

  /** Waits as long as the server asked, or else longer after each fruitless attempt. An abort ends the wait. */
  async pause(signal: AbortSignal): Promise<void> {
    const wanted = this.retryMs ?? FIRST_DELAY_MS * 2 ** Math.max(0, this.fruitless - 1);
    const delay = Math.min(Math.max(wanted, DELAY_RANGE_MS.min), DELAY_RANGE_MS.max);
    await sleep(delay, undefined, { signal }).catch(() => {});
  }

  /** Header values are bytes, and the id goes back as the UTF-8 that it came in. */
  get header(): Record<string, string> {
    return this.lastEventId ? { 'Last-Event-ID': Buffer.from(this.lastEventId).toString('latin1') } : {};
  }
}
