import { RawJson, stringifyExact } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import { dig } from '@shared/json/values';
import { messageOf } from '@shared/format';
import { VIEW_LIMITS } from '@shared/mcp-apps/sandbox';
import { type Message, parseFrame } from '@shared/messages';
import type { AppMessageEntry } from '@shared/records';

/** A request that gets an error. The specification's code for what the host will not do is -32000. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly code = -32000,
  ) {
    super(message);
  }
}

export interface ViewRequest {
  method: string;
  params: unknown;
  /** The params as JSON text. */
  text: string;
  signal: AbortSignal;
}

export type ViewResponse = { result: unknown } | { error: unknown };

interface ChannelEnds {
  record(from: AppMessageEntry['from'], text: string): void;
  post(text: string): void;
  onRequest(request: ViewRequest): Promise<ViewResponse>;
  onNotification(method: string, params: unknown): void;
}

/** JSON-RPC with one view. Each message is recorded before it is read or posted. */
export class ViewChannel {
  private readonly open = new Map<string, AbortController>();
  private readonly awaited = new Map<string, () => void>();
  private openCount = 0;
  private lastId = 0;
  private closed = false;

  constructor(private readonly ends: ChannelEnds) {}

  receive(text: string): void {
    if (!this.closed) this.ends.record('view', text);
    const { messages, problem } = parseFrame(text);
    const [message] = messages;
    if (this.closed || problem || !message || message.path.length > 0) return;
    const { kind, id = '', method = '', value } = message;
    if (kind === 'request') void this.respond(message, text);
    else if (kind === 'response') this.awaited.get(id)?.();
    else if (method === 'notifications/cancelled')
      this.open.get(JSON.stringify(dig(value.params, 'requestId')))?.abort();
    else this.ends.onNotification(method, value.params);
  }

  notify(method: string, params: unknown): void {
    this.send({ method, params });
  }

  /** Resolves on any response. */
  request(method: string, params: unknown): Promise<void> {
    const id = ++this.lastId;
    return new Promise((resolve) => {
      this.awaited.set(String(id), resolve);
      this.send({ id, method, params });
    });
  }

  close(): void {
    this.closed = true;
    for (const request of this.open.values()) request.abort();
    for (const resolve of this.awaited.values()) resolve();
  }

  private async respond({ id = 'null', method = '', value }: Message, frame: string): Promise<void> {
    const wanted = new AbortController();
    const { signal } = wanted;
    let response: ViewResponse;
    this.open.set(id, wanted);
    try {
      if (++this.openCount > VIEW_LIMITS.openRequests)
        throw new Refusal(`The view has ${VIEW_LIMITS.openRequests} requests open already.`);
      response = await this.ends.onRequest({
        method,
        params: value.params,
        text: textAt(frame, ['params']) ?? '{}',
        signal,
      });
    } catch (error) {
      response = {
        error: { code: error instanceof Refusal ? error.code : -32603, message: messageOf(error) },
      };
    }
    this.openCount--;
    this.open.delete(id);
    if (!signal.aborted) this.send({ id: new RawJson(id), ...response });
  }

  private send(message: object): void {
    if (this.closed) return;
    const text = stringifyExact({ jsonrpc: '2.0', ...message });
    this.ends.record('host', text);
    this.ends.post(text);
  }
}
