import { asNumber, dig } from '@shared/json/values';
import { errorOf, parseFrame, subjectOf } from '@shared/messages';
import { outcomeIn } from '@shared/outcome';
import type { AppEventEntry, AppMessageEntry } from '@shared/records';
import { Flag, Kind, NONE, type RecordIndex } from './record-index';

const KINDS = { request: Kind.appRequest, response: Kind.appResponse, notification: Kind.appNotification };

/** Indexes what passed between views and their host. It is no MCP traffic, so it is paired but forms no flows. */
export class AppIndexer {
  /** Requests with no response: by view, then by sender and id. */
  private readonly open = new Map<number, Map<string, number>>();

  constructor(private readonly index: RecordIndex) {}

  addMessage(slot: number, { view, from, text }: AppMessageEntry): number {
    const { index } = this;
    const { messages, problem } = parseFrame(text);
    const [message] = messages;
    index.mark(slot, Flag.app);
    if (problem || !message || message.path.length > 0) {
      index.mark(slot, Flag.invalid);
      return Kind.appNotification;
    }
    index.setLabel('method', slot, message.method);
    index.setLabel('name', slot, subjectOf(message));
    if (message.id) index.setId(slot, message.id);
    const open = this.open.get(view) ?? new Map<string, number>();
    this.open.set(view, open);
    if (message.kind === 'request') {
      open.set(`${from} ${message.id}`, slot);
      index.mark(slot, Flag.pending);
    } else if (message.kind === 'response') {
      const key = `${from === 'view' ? 'host' : 'view'} ${message.id}`;
      index.status[slot] = asNumber(dig(errorOf(message), 'code')) ?? 0;
      this.pair(open.get(key) ?? NONE, slot, outcomeIn(message.value) === 'ok' ? 0 : Flag.error);
      open.delete(key);
    }
    return KINDS[message.kind];
  }

  addEvent(slot: number, record: AppEventEntry): number {
    const { index } = this;
    index.name[slot] = index.label(record.event);
    index.mark(slot, Flag.app);
    if (record.event === 'forwarded') {
      const frame = index.slotOf(record.frame);
      if (index.kind[frame] !== Kind.request) return Kind.appEvent;
      index.parent[slot] = frame;
      index.mark(frame, Flag.app);
    } else if (record.event === 'closed') {
      for (const request of this.open.get(record.view)?.values() ?? []) index.mark(request, 0, Flag.pending);
      this.open.delete(record.view);
    } else if (record.event !== 'opened' && dig(record, 'level') !== 'warning') index.mark(slot, Flag.error);
    return Kind.appEvent;
  }

  private pair(request: number, response: number, failed: number): void {
    const { index } = this;
    if (request === NONE) return index.mark(response, Flag.invalid);
    index.partner[request] = response;
    index.partner[response] = request;
    index.method[response] = index.method[request] ?? 0;
    index.name[response] = index.name[request] ?? 0;
    index.mark(request, failed, Flag.pending);
    index.mark(response, failed);
  }
}
