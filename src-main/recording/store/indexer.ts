import { asString } from '@shared/json/values';
import { type ParsedFrame, parseFrame, subjectOf } from '@shared/messages';
import type { Outcome } from '@shared/outcome';
import type { AbandonCause, ConnectionEntry, FrameEntry, InterceptEntry, WireRecord } from '@shared/records';
import { AppIndexer } from './app-indexer';
import { DiscoverNoise } from './discover-noise';
import { Pairing } from './pairing';
import { sizeOf, textOf } from './payload';
import { Flag, Kind, NONE, RecordIndex } from './record-index';

const ABANDONED: Partial<Record<AbandonCause, Outcome>> = {
  cancelled: 'cancelled',
  limit: 'cancelled',
  intercepted: 'cancelled',
  timeout: 'timeout',
};

/** Where a record's line lies in its file. */
export interface Place {
  offset: number;
  length: number;
}

export function parseRecordedFrame(frame: FrameEntry): ParsedFrame {
  return parseFrame(textOf(frame), frame.fullSize !== undefined);
}

/** Fills the index from records, in order. It does no I/O. */
export class Indexer {
  readonly index = new RecordIndex();
  private readonly pairing = new Pairing(this.index);
  private readonly apps = new AppIndexer(this.index);
  private readonly noise = new DiscoverNoise(this.index);

  add(record: WireRecord, { offset, length }: Place, parsed?: ParsedFrame): number {
    const { index } = this;
    const slot = index.push();
    index.seq[slot] = record.seq;
    index.offset[slot] = offset;
    index.length[slot] = length;
    index.t[slot] = record.t;
    if ('text' in record || 'base64' in record) index.size[slot] = Math.min(sizeOf(record), 2 ** 32 - 1);
    index.kind[slot] =
      record.type === 'frame' && parsed ? this.addFrame(slot, record, parsed) : this.addOther(slot, record);
    return slot;
  }

  private addFrame(slot: number, frame: FrameEntry, parsed: ParsedFrame): number {
    const { index } = this;
    const [first] = parsed.messages;
    if (frame.from === 'server') index.mark(slot, Flag.fromServer);
    if (parsed.problem || frame.base64 !== undefined) index.mark(slot, Flag.invalid);
    if (!first) return Kind.invalid;
    if (first.path.length > 0) index.mark(slot, Flag.batch);
    index.setLabel('method', slot, first.method);
    if (first.method === 'server/discover') this.noise.discoverSent();
    index.setLabel('name', slot, subjectOf(first));
    if (first.id) index.setId(slot, first.id);
    for (const message of parsed.messages) this.pairing.add(slot, frame, message);
    return Kind[first.kind];
  }

  private addOther(slot: number, record: WireRecord): number {
    const { index } = this;
    if ('http' in record && record.http !== undefined) index.parent[slot] = index.slotOf(record.http);
    switch (record.type) {
      case 'stderr':
        index.mark(slot, Flag.fromServer);
        this.noise.add(slot, record);
        return Kind.stderr;
      case 'process-start':
        return Kind.processStart;
      case 'process-exit':
        index.status[slot] = record.code ?? 0;
        index.mark(slot, Flag.fromServer | (record.code !== 0 && !record.requested ? Flag.error : 0));
        return Kind.processExit;
      case 'http-request':
        index.method[slot] = index.label(record.method);
        if (record.frame !== undefined) index.parent[slot] = index.slotOf(record.frame);
        // A frame that goes out again has no status until it gets another response.
        if (index.kind[index.parentOf(slot)] === Kind.request) index.status[index.parentOf(slot)] = 0;
        return Kind.httpRequest;
      case 'http-response':
        this.addHttpResponse(slot, record.status);
        return Kind.httpResponse;
      case 'http-body':
        index.mark(slot, Flag.fromServer);
        return Kind.httpBody;
      case 'sse':
        index.mark(slot, Flag.fromServer | (record.kind === 'stray' ? Flag.invalid : 0));
        if (record.event !== 'message') index.name[slot] = index.label(asString(record.event));
        return Kind.sse;
      case 'http-end':
        index.mark(
          slot,
          record.by === 'client' ? 0 : Flag.fromServer | (record.by === 'error' ? Flag.error : 0),
        );
        return Kind.httpEnd;
      case 'oauth':
        index.name[slot] = index.label(record.step);
        if (record.outcome === 'failed') index.mark(slot, Flag.error);
        return Kind.oauth;
      case 'intercept':
        this.addInterception(slot, record);
        return Kind.intercept;
      case 'app-message':
        return this.apps.addMessage(slot, record);
      case 'app-event':
        return this.apps.addEvent(slot, record);
      case 'connection':
        this.addEvent(slot, record);
        return Kind.connection;
      default:
        return Kind.other;
    }
  }

  private addInterception(slot: number, record: InterceptEntry): void {
    const { index } = this;
    const frame = index.slotOf(record.frame);
    const request = index.kind[frame] === Kind.response ? index.partnerOf(frame) : frame;
    index.name[slot] = index.label(record.action);
    if (index.outcomeAt(request)) this.pairing.adopt(request, slot);
    for (const each of [slot, frame, request, index.parentOf(slot)])
      if (each !== NONE) index.mark(each, Flag.intercepted);
  }

  private addHttpResponse(slot: number, status: number): void {
    const { index } = this;
    const request = index.parentOf(slot);
    // 405 is how the spec has a server decline the GET stream or DELETE.
    const declined = status === 405 && index.methodAt(request) !== 'POST';
    const failed = status >= 400 && !declined ? Flag.error : 0;
    index.status[slot] = status;
    index.mark(slot, Flag.fromServer | failed);
    if (request === NONE) return;
    index.partner[slot] = request;
    index.partner[request] = slot;
    index.status[request] = status;
    index.mark(request, failed);
    const frame = index.parentOf(request);
    if (frame !== NONE && index.kind[frame] !== Kind.response) index.status[frame] = status;
  }

  private addEvent(slot: number, record: ConnectionEntry): void {
    const { index } = this;
    index.name[slot] = index.label(record.event);
    if (record.event === 'abandoned') {
      const request = index.slotOf(record.request);
      if (record.cause === 'intercepted') index.mark(slot, Flag.intercepted);
      else if (record.cause !== 'cancelled') index.mark(slot, Flag.error);
      if (request === NONE) return;
      this.pairing.interrupt(request, slot, ABANDONED[record.cause] ?? 'lost');
      this.pairing.adopt(request, slot);
      return;
    }
    index.events.push(slot);
    if (record.event === 'failed') index.mark(slot, Flag.error);
    const endsChannel =
      record.event === 'fallback' ? record.reset : ['opening', 'failed', 'closed'].includes(record.event);
    if (endsChannel) this.pairing.reset(slot);
  }
}
