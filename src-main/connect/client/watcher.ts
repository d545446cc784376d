import { setTimeout as sleep } from 'node:timers/promises';
import { asString, dig } from '@shared/json/values';
import { declares, LIST_KINDS, type ListKind, LISTS } from '@shared/lists';
import { describeError } from '@shared/messages';
import type { RecordedMessage } from '../../recording/store/recording';
import { notice } from '../transports/notices';
import type { Conversation } from './conversation';
import type { SentFrame } from './sent-frame';

/** Keeps a server that sends change notices in a loop from being asked in one. */
const REFRESH_PAUSE_MS = 200;
const RELISTEN_PAUSE_MS = 1000;
const MAX_RELISTENS = 3;

/** Keeps the lists and the resource subscriptions of a connection current, across restarts. */
export class Watcher {
  /** By URI, the `seq` of its last update notice. */
  readonly subscriptions = new Map<string, number | undefined>();
  /** Resolves once the newest conversation has been through its lists. */
  listed: Promise<unknown> = Promise.resolve();
  private conversation?: Conversation;
  private stream?: SentFrame;
  /** The lists being fetched, each with whether it has to be fetched again. */
  private refreshing = new Map<ListKind, boolean>();

  begin(conversation: Conversation): void {
    this.conversation = conversation;
    this.stream = undefined;
    this.refreshing = new Map();
    if (conversation.isBare) return;
    const { peer, sender } = conversation;
    const offered = LIST_KINDS.filter((kind) =>
      peer ? declares(peer.capabilities, LISTS[kind]) : !LISTS[kind].extension,
    );
    this.listed = Promise.all(offered.map((kind) => this.refresh(kind)));
    if (sender.modern) this.listen();
    else for (const uri of this.subscriptions.keys()) conversation.call('resources/subscribe', { uri });
  }

  receive({ message, seq }: RecordedMessage): void {
    if (message.method === 'notifications/resources/updated') {
      const uri = asString(dig(message.value, 'params', 'uri')) ?? '';
      if (this.subscriptions.has(uri)) this.subscriptions.set(uri, seq);
    } else if (message.method?.endsWith('/list_changed') && this.conversation?.isBare === false) {
      const changed = LIST_KINDS.filter(
        (kind) => message.method === `notifications/${LISTS[kind].capability}/list_changed`,
      );
      queueMicrotask(() => changed.forEach((kind) => void this.refresh(kind)));
    }
  }

  /** Never rejects: what went wrong is in the recording, and so in the list's view. */
  async refresh(kind: ListKind): Promise<void> {
    const { refreshing, conversation } = this;
    const busy = refreshing.has(kind);
    refreshing.set(kind, busy);
    if (busy) return;
    await conversation?.list(kind).catch(() => {});
    const again = refreshing.get(kind);
    if (again) await sleep(REFRESH_PAUSE_MS);
    refreshing.delete(kind);
    if (again && conversation === this.conversation) await this.refresh(kind);
  }

  async subscribe(conversation: Conversation, uri: string, on: boolean): Promise<void> {
    if (!conversation.sender.modern) {
      const { field, value } = await conversation.call(on ? 'resources/subscribe' : 'resources/unsubscribe', {
        uri,
      }).outcome;
      if (field === 'error') throw new Error(`The server refused: ${describeError(value)}`);
    }
    if (on) this.subscriptions.set(uri, undefined);
    else this.subscriptions.delete(uri);
    if (conversation.sender.modern) this.listen();
  }

  /** A stream's filter cannot be changed, so a new one takes the old one's place. */
  private listen(relistens = 0): void {
    const { conversation, stream: old } = this;
    if (!conversation || conversation.sender.channel.ended) return;
    const { sender, peer } = conversation;
    const announces = (capability: string): true | undefined =>
      dig(peer?.capabilities, capability, 'listChanged') === true || undefined;
    const notifications = {
      toolsListChanged: announces('tools'),
      promptsListChanged: announces('prompts'),
      resourcesListChanged: announces('resources'),
      resourceSubscriptions: this.subscriptions.size > 0 ? [...this.subscriptions.keys()] : undefined,
    };
    const stream = Object.values(notifications).some(Boolean)
      ? sender.request('subscriptions/listen', { notifications })
      : undefined;
    this.stream = stream;
    if (old) sender.cancel(old, 'cancelled', { stage: 'answer', message: 'The subscriptions have changed.' });
    const since = Date.now();
    stream?.response.catch(() => {
      if (this.stream !== stream || sender.channel.ended) return;
      const tries = Date.now() - since > 10 * RELISTEN_PAUSE_MS ? 1 : relistens + 1;
      if (tries > MAX_RELISTENS)
        return notice(
          sender.channel.wire,
          'The stream of change notices keeps breaking off, so it stays closed. Refresh the lists by hand.',
        );
      setTimeout(() => this.stream === stream && this.listen(tries), RELISTEN_PAUSE_MS).unref();
    });
  }
}
