import type { Entry, FrameEntry } from '@shared/records';

/** What each HTTP exchange of a bridge is for, as its records show. */
export class BridgeExchanges {
  /** By the exchange's `seq`, the `seq` of the host's frame that it carries. */
  private readonly carried = new Map<number, number>();
  /** Those that the bridge made by itself: its GET streams and its DELETE. */
  private readonly own = new Map<number, { method: string; isAccepted?: boolean }>();

  note(entry: Entry, seq: number): void {
    if (entry.type === 'http-request') {
      if (entry.frame === undefined) this.own.set(seq, { method: entry.method });
      else this.carried.set(seq, entry.frame);
    } else if (entry.type === 'http-response') {
      const own = this.own.get(entry.http);
      if (own) own.isAccepted = own.method === 'GET' && entry.status < 300;
    } else if (entry.type === 'http-end' || entry.type === 'http-body') this.own.delete(entry.http);
  }

  /** The `seq` of the host's frame that the server sent this one in response to. */
  causeOf({ http = 0 }: FrameEntry): number | undefined {
    return this.carried.get(http);
  }

  /** False for what the server says about a request of the bridge's own, such as the 405 to its GET. */
  isForHost({ http = 0, sse }: FrameEntry, isAwaited: boolean): boolean {
    const own = this.own.get(http);
    return !own || (own.isAccepted === true && (sse !== undefined || isAwaited));
  }

  /** For a frame whose responses are all over. */
  forget(frame: number): void {
    for (const [http, carried] of this.carried) if (carried === frame) this.carried.delete(http);
  }
}
