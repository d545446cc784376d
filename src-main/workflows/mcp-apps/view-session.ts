import { isDeepStrictEqual } from 'node:util';
import type { ViewAsk, ViewContext, ViewState } from '@shared/api/mcp-apps';
import { clip, formatBytes, formatDuration, messageOf } from '@shared/format';
import { RawJson } from '@shared/json/exact';
import { asNumber, definedFields, dig, type JsonObject } from '@shared/json/values';
import { Mailbox } from '@shared/mailbox';
import { sourceFor } from '@shared/mcp-apps/csp';
import { DISPLAY_MODES, type DisplayMode } from '@shared/mcp-apps/definitions';
import {
  PERMISSIONS,
  type Sandbox,
  type SandboxContents,
  type SandboxEvent,
  VIEW_LIMITS,
} from '@shared/mcp-apps/sandbox';
import type { Entry, ViewEvent } from '@shared/records';
import { visible } from '@shared/visible';
import { settlesWithin } from '../../connect/transports/waiting';
import type { Flow } from '../../recording/flows/flow';
import { listedItem } from '../../recording/flows/view-resource';
import { LiveRecording } from '../../recording/store/live-recording';
import type { Recording } from '../../recording/store/recording';
import { initializeResult } from './initialize-result';
import { feedToolCall } from './tool-call-feed';
import { Refusal, type ViewResponse, ViewChannel, type ViewRequest } from './view-channel';
import type { ServerResponse, ViewServer } from './view-server';

export interface ViewDesktop extends Sandbox {
  openLink(url: string): Promise<void>;
  chooseToSave(options: { title: string; defaultName: string }): Promise<string | undefined>;
}

export interface ViewPlan {
  call: Flow;
  uri: string;
  /** The resource's `_meta.ui`. */
  ui: unknown;
  contents: SandboxContents;
  /** Where the sandbox serves it. */
  url: string;
  context: ViewContext;
  partialInput: boolean;
}

const PROBLEMS_SHOWN = 5;

/** Wirelens as the host of one view, from its opening to its teardown. */
export class ViewSession {
  readonly recording: Recording;
  /** What is to be posted to the view. A new state wakes its reader too. */
  readonly outbox = new Mailbox<string>();
  state: ViewState = { displayMode: 'inline', modes: ['inline'], chat: [], problems: [] };
  /** The `seq` of its `opened` record. Undefined offline, where nothing is recorded. */
  private readonly seq?: number;
  private readonly channel: ViewChannel;
  private readonly initializeTimer: NodeJS.Timeout;
  private context: ViewContext;
  /** The context as the view last heard of it. Undefined before `ui/initialize`. */
  private told?: ViewContext;
  /** Set once the view has said that it is initialized. Nothing is sent to it before. */
  private feed?: AbortController;
  private respondToAsk?: (allowed: boolean) => void;
  private lastAsk = 0;
  private trafficLength = 0;
  private tearingDown?: Promise<void>;

  /** `saved` holds its `ui/set-view-state` as JSON text, and outlasts it. */
  constructor(
    private readonly plan: ViewPlan,
    readonly server: ViewServer,
    readonly desktop: ViewDesktop,
    readonly saved: { state?: string },
    respond: (view: ViewSession, request: ViewRequest) => Promise<ViewResponse>,
  ) {
    const { call, uri, context } = plan;
    this.recording = call.recording;
    this.context = { ...context, displayMode: 'inline' };
    this.seq = this.append({
      type: 'app-event',
      event: 'opened',
      call: call.seq,
      uri,
      message: `${uri}, for #${call.seq}`,
    });
    this.channel = new ViewChannel({
      record: (from, text) => this.recordMessage(from, text),
      post: (text) => this.outbox.push(text),
      onNotification: (method, params) => this.notified(method, params),
      onRequest: (request) => respond(this, request),
    });
    const message = `The view has not initialized within ${formatDuration(VIEW_LIMITS.initializeMs)}, so it gets no input and no result.`;
    this.initializeTimer = setTimeout(
      () => this.problem({ event: 'stalled', message }),
      VIEW_LIMITS.initializeMs,
    );
    this.watchSandbox().catch((error: unknown) => this.end(messageOf(error)));
  }

  receive(text: string): void {
    this.channel.receive(text);
  }

  show(change: Partial<ViewState>): void {
    this.state = { ...this.state, ...change };
    this.outbox.push();
  }

  /** A view that reloads itself initializes again. */
  initialize(params: unknown): JsonObject {
    const { call, ui, contents, context } = this.plan;
    const declared =
      dig(ui, 'availableDisplayModes') ?? dig(params, 'appCapabilities', 'availableDisplayModes');
    const listed = DISPLAY_MODES.filter((mode) => !Array.isArray(declared) || declared.includes(mode));
    const modes: DisplayMode[] = listed.length > 0 ? listed : ['inline'];
    const wishes = [context.displayMode, dig(ui, 'preferredDisplayMode'), ...modes];
    const displayMode =
      wishes.find((wish): wish is DisplayMode => modes.includes(wish as DisplayMode)) ?? 'inline';
    this.feed?.abort();
    this.feed = undefined;
    this.told = this.context = { ...this.context, displayMode };
    this.show({ modes, displayMode });
    const tool = listedItem(this.recording, 'tools', call.name);
    return initializeResult(contents, {
      ...this.context,
      availableDisplayModes: DISPLAY_MODES,
      toolInfo: tool && { id: new RawJson(call.id), tool: new RawJson(tool.text) },
      viewState: new RawJson(this.saved.state ?? 'null'),
    });
  }

  changeContext(change: ViewContext): void {
    const displayMode =
      this.state.modes.find((mode) => mode === change.displayMode) ?? this.state.displayMode;
    const { told } = this;
    this.context = { ...this.context, ...definedFields(change), displayMode };
    if (displayMode !== this.state.displayMode) this.show({ displayMode });
    if (!this.feed || !told) return;
    const news = Object.entries(this.context).filter(
      ([key, value]) => !isDeepStrictEqual(value, dig(told, key)),
    );
    this.told = this.context;
    if (news.length > 0)
      this.channel.notify('ui/notifications/host-context-changed', Object.fromEntries(news));
  }

  toServer(method: string, params: string, signal: AbortSignal): Promise<ServerResponse> {
    const response = this.server.request(method, params, signal, (frame) =>
      this.note({ event: 'forwarded', frame, message: `#${frame} was sent for the view.` }),
    );
    if (this.server.offline) response.catch((error: unknown) => this.list(messageOf(error)));
    return response;
  }

  /** Rejects with a `Refusal` unless the user agrees. */
  async ask(ask: Omit<ViewAsk, 'id'>, signal?: AbortSignal): Promise<void> {
    if (this.state.ask || this.state.ended || signal?.aborted)
      throw new Refusal('Another request is waiting for the user.');
    const id = ++this.lastAsk;
    const allowed = await new Promise<boolean>((resolve) => {
      this.respondToAsk = resolve;
      signal?.addEventListener('abort', () => resolve(false));
      this.show({ ask: { ...ask, id } });
    });
    this.show({ ask: undefined });
    if (!allowed) throw new Refusal('Denied by the user.');
  }

  respond(ask: number, allowed: boolean): void {
    if (this.state.ask?.id === ask) this.respondToAsk?.(allowed);
  }

  /** Records it, and lists it beside the view. */
  problem(event: ViewEvent): void {
    this.list(event.message, this.note(event));
  }

  teardown(reason: string): Promise<void> {
    const tell = async (): Promise<void> => {
      if (this.feed && !this.state.ended)
        await settlesWithin(this.channel.request('ui/resource-teardown', { reason }), VIEW_LIMITS.teardownMs);
      this.end(reason);
    };
    return (this.tearingDown ??= tell());
  }

  end(reason: string): void {
    if (this.state.ended) return;
    clearTimeout(this.initializeTimer);
    this.feed?.abort();
    this.channel.close();
    this.respondToAsk?.(false);
    this.note({ event: 'closed', message: reason });
    this.show({ ended: reason, ask: undefined });
    this.outbox.close();
    this.desktop.closeSandbox(this.plan.url).catch(() => {});
  }

  private notified(method: string, params: unknown): void {
    if (method === 'ui/notifications/size-changed')
      this.show({ height: asNumber(dig(params, 'height')) ?? this.state.height });
    else if (method === 'ui/notifications/request-teardown') void this.teardown('It asked to be closed.');
    else if (method === 'ui/notifications/initialized' && this.told && !this.feed) {
      clearTimeout(this.initializeTimer);
      this.feed = new AbortController();
      this.changeContext({});
      feedToolCall(this.channel, this.plan.call, this.plan.partialInput, this.feed.signal).catch(
        (error: unknown) => this.end(messageOf(error)),
      );
    }
  }

  private async watchSandbox(): Promise<void> {
    while (!this.state.ended)
      for (const event of await this.desktop.sandboxEvents(this.plan.url)) this.fromSandbox(event);
  }

  private fromSandbox(happened: SandboxEvent): void {
    if (happened.event === 'ended') this.end(happened.message);
    else if (happened.event === 'permission') {
      const wish = happened.permissions.map((key) => PERMISSIONS[key].wish).join(' and ');
      const grant = (granted: boolean): Promise<void> =>
        this.desktop.grantPermission(this.plan.url, happened.id, granted);
      void this.ask({ wish, action: 'Allow' }).then(
        () => grant(true),
        () => grant(false),
      );
    } else if (happened.event === 'blocked') {
      const url = clip(happened.url, 2000);
      const source = this.server.offline ? undefined : happened.list && sourceFor(url);
      const advice = source
        ? `Add "${source}" to csp.${happened.list}.`
        : this.server.offline
          ? 'A recorded view is offline.'
          : '';
      const message = `${url} (${happened.what}) was blocked. ${advice}`.trim();
      this.problem({ event: 'blocked', url, message, list: source ? happened.list : undefined, source });
    } else this.problem(happened);
  }

  private list(whole: string, seq?: number): void {
    const message = visible(clip(whole, 500));
    const others = this.state.problems.filter((each) => each.message !== message);
    this.show({ problems: [...others, { message, seq }].slice(-PROBLEMS_SHOWN) });
  }

  private recordMessage(from: 'view' | 'host', text: string): void {
    this.append({ type: 'app-message', view: this.seq ?? 0, from, text });
    if ((this.trafficLength += text.length) > VIEW_LIMITS.trafficLength)
      this.end(`Its messages came to over ${formatBytes(VIEW_LIMITS.trafficLength)}.`);
  }

  private note(event: ViewEvent): number | undefined {
    return this.append({ type: 'app-event', view: this.seq ?? 0, ...event });
  }

  private append(entry: Entry): number | undefined {
    const { recording } = this;
    return recording instanceof LiveRecording && !this.server.offline && !this.state.ended
      ? recording.append(entry)
      : undefined;
  }
}
