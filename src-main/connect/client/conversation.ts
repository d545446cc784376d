import type { Peer } from '@shared/api/workspace';
import { formatDuration } from '@shared/format';
import { dig, type JsonObject } from '@shared/json/values';
import { DEFAULT_TIMEOUT_SECONDS } from '@shared/limits';
import { type ListKind, LISTS } from '@shared/lists';
import { headerAnnotations } from '@shared/mcp-headers';
import type { Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { ChurningMap } from '../../platform/churning-map';
import type { RecordedMessage, Recording } from '../../recording/store/recording';
import { flowOf } from '../../recording/flows/flows';
import { Listing } from '../../recording/flows/listing';
import { connectionState } from '../../recording/flows/peer';
import { Call, type CallContext } from './call';
import {
  respondToInputRequest,
  cancelledResponse,
  isForPerson,
  isRefusal,
  inputRequestIn,
  withFileUri,
  type InputHandler,
} from './input-handling';
import type { HeaderOverrides, MessageSender } from './message-sender';
import { NoResponse, type SentFrame } from './sent-frame';

/** Handlers for what the server sends unrequested. */
export interface Listeners {
  /** By default every input request is declined. */
  onInputRequest?: InputHandler;
  handlesRoots?: boolean;
  /** Each notification from the server. */
  onNotification?(notification: RecordedMessage): void;
}

export interface ConversationHost {
  server: ServerConfig;
  recording: Recording;
  options: Listeners;
}

/** The requests and responses between one handshake and the end of its channel or session. */
export class Conversation {
  /** The calls under way, by the `seq` of their first request. */
  readonly calls: ChurningMap<number, Call>;
  /** The server's open requests, by id. */
  private readonly inputRequests: Map<string, AbortController>;
  private tools?: Map<unknown, unknown>;
  private knownPeer?: Peer;

  /** A renewed session takes over what `previous` has under way on the same channel. */
  constructor(
    readonly sender: MessageSender,
    private readonly host: ConversationHost,
    previous?: Conversation,
  ) {
    this.calls = previous?.calls ?? new ChurningMap();
    this.inputRequests = previous?.inputRequests ?? new Map();
    this.tools = previous?.tools;
  }

  get recording(): Recording {
    return this.host.recording;
  }

  get isBare(): boolean {
    return this.sender.protocolVersion === undefined;
  }

  /** Undefined where the server has not said what it is. */
  get peer(): Peer | undefined {
    return this.isBare ? undefined : (this.knownPeer ??= connectionState(this.host.recording).peer);
  }

  get knowsTools(): boolean {
    return this.tools !== undefined;
  }

  /** A tool's definition as it was last listed. */
  tool(name: string): unknown {
    return this.tools?.get(name);
  }

  call(method: string, params: JsonObject = {}, signal?: AbortSignal): Call {
    signal?.throwIfAborted();
    const call = new Call(this.context(), this.sender.request(method, params), { method, params });
    call.cancelOn(signal);
    return this.track(call);
  }

  /** Sends any bytes as one frame. If they hold a request, `call` waits for its first response. */
  sendRaw(text: string | Buffer, headers?: HeaderOverrides): { sent: SentFrame; call?: Call } {
    const sent = this.sender.sendText(text, headers);
    return { sent, call: sent.id === '' ? undefined : this.track(new Call(this.context(), sent)) };
  }

  /** All pages. A refusal ends up in the listing's `problem`; no response at all rejects. */
  async list(kind: ListKind, signal?: AbortSignal): Promise<Listing> {
    const listing = new Listing(kind);
    while (!listing.finished) listing.add((await this.nextPage(listing, {}, signal).outcome).response);
    this.remember(listing);
    return listing;
  }

  /** Only an item is progress, so a run of empty pages has the timeout of one request. */
  nextPage({ kind, nextCursor, emptyForMs }: Listing, params: JsonObject = {}, signal?: AbortSignal): Call {
    const { method } = LISTS[kind];
    const call = this.call(method, { ...params, cursor: nextCursor }, signal);
    const { timeoutMs } = call.context;
    // A request that is given up is how the recording shows where and why the list ended.
    if (emptyForMs >= timeoutMs)
      call.abandon('limit', {
        stage: 'answer',
        message: `${method} gave only empty pages for ${formatDuration(timeoutMs)}.`,
        advice: 'The last page must have no nextCursor. If the server needs longer, raise the timeout.',
      });
    return call;
  }

  remember({ kind, items }: Listing): void {
    if (kind === 'tools') this.tools = new Map(items.map(({ value }) => [dig(value, 'name'), value]));
  }

  receive(incoming: RecordedMessage): void {
    const { message } = incoming;
    if (message.kind === 'request') return queueMicrotask(() => void this.respond(incoming));
    if (message.method === 'notifications/progress') this.callOf(incoming)?.deadline.extend();
    if (message.method === 'notifications/cancelled')
      this.inputRequests.get(JSON.stringify(dig(message.value, 'params', 'requestId')))?.abort();
    this.host.options.onNotification?.(incoming);
  }

  end(failure: Failure): void {
    for (const input of this.inputRequests.values()) input.abort();
    for (const call of this.calls.values()) call.interrupt(failure);
  }

  private async respond(request: RecordedMessage): Promise<void> {
    const id = request.message.id ?? 'null';
    const wanted = new AbortController();
    // A server's pings are no sign that the call is getting anywhere.
    const call = isForPerson(request.message.method) ? this.callOf(request) : undefined;
    // Any response, even a refusal, would bring the next request, with no call left to stop.
    if (call && !call.admitsInputRequest()) return;
    const release = call?.deadline.hold();
    // An input request outlives a call that got its response, but not one that was cancelled or timed out.
    const withdraw = (): void => {
      if (this.inputRequests.get(id) !== wanted || wanted.signal.aborted) return;
      wanted.abort();
      this.sender.respond(id, cancelledResponse(request.message.method));
    };
    call?.outcome.catch(withdraw);
    // At once, since Ctrl+C closes the connection before the outcome settles.
    call?.signal.addEventListener('abort', () => call.signal.reason instanceof NoResponse && withdraw());
    this.inputRequests.set(id, wanted);
    const response = await respondToInputRequest(
      this.context(),
      inputRequestIn(request),
      wanted.signal,
    ).catch(() => undefined);
    this.inputRequests.delete(id);
    release?.();
    if (!response || wanted.signal.aborted) return;
    this.sender.respond(id, response);
    if (isRefusal(response)) call?.noteRefusal();
  }

  private callOf({ seq }: RecordedMessage): Call | undefined {
    return this.calls.get(flowOf(this.recording, seq)?.seq ?? 0);
  }

  private track(call: Call): Call {
    const forget = (): void => void this.calls.take(call.seq);
    this.calls.set(call.seq, call);
    call.outcome.then(forget, forget);
    return call;
  }

  private context(): CallContext {
    const { host } = this;
    const mirrored = (name: string): string =>
      JSON.stringify(headerAnnotations(dig(this.tool(name), 'inputSchema')).mirrored);
    return {
      sender: this.sender,
      timeoutMs: (host.server.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
      onInputRequest: host.options.onInputRequest ?? (async () => undefined),
      handlesRoots: host.options.handlesRoots,
      roots: () => (host.server.roots ?? []).map(withFileUri),
      headersChanged: async (name) => {
        const before = mirrored(name);
        await this.list('tools').catch(() => {});
        return mirrored(name) !== before;
      },
    };
  }
}
