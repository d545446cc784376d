import type { Reach } from '@shared/api/workspace';
import type { WireRecord } from '@shared/records';

/** HTTP has no connection that ends with the server, so what became of each request says whether it is there. */
export class Reachability {
  reach: Reach = {};
  private phase: 'initializing' | 'ready' | 'renewing' = 'initializing';
  private readonly awaitingHeaders = new Set<number>();

  /** Says whether `reach` changed. */
  take(record: WireRecord): boolean {
    const before = this.reach;
    if (record.type === 'http-request') this.awaitingHeaders.add(record.seq);
    else if (record.type === 'http-response') {
      this.awaitingHeaders.delete(record.http);
      if (before.unreachable) this.reach = {};
    } else if (record.type === 'http-end') {
      if (this.awaitingHeaders.delete(record.http) && record.by === 'error' && this.phase === 'ready')
        this.reach = { unreachable: { seq: record.seq, reason: record.message ?? record.code ?? '' } };
    } else if (record.type === 'connection') this.takeEvent(record.event, record.seq);
    return this.reach !== before;
  }

  private takeEvent(event: string, seq: number): void {
    if (event === 'fallback' && this.phase === 'ready') this.phase = 'renewing';
    else if (event === 'ready') {
      if (this.phase === 'renewing') this.reach = { newSession: seq };
      this.phase = 'ready';
    } else if (['opening', 'failed', 'closed'].includes(event)) {
      this.phase = 'initializing';
      this.reach = {};
    }
  }
}
