// The frame that a view runs in, and the relay between it and the engine. It reads none of the messages.
import type { Input } from '@shared/api';
import type { OpenedView, ViewState } from '@shared/api/mcp-apps';
import { formatBytes, formatCount, messageOf } from '@shared/format';
import { floodMeter, PERMISSIONS, SANDBOX_FLAGS, VIEW_LIMITS } from '@shared/mcp-apps/sandbox';
import { engine } from '../../core/engine';

export interface FrameStatus {
  opened?: OpenedView;
  state?: ViewState;
  /** Why it could not be opened. */
  error?: string;
}

/** Resolves once the last frame has left the page. Two at once could post to each other. */
let vacant: Promise<unknown> = Promise.resolve();

/** A posted value may hold one part many times over, so its length is counted as it is written. */
function boundedJson(data: unknown): string {
  let length = 0;
  const text = JSON.stringify(data, (key, value: unknown) => {
    length += key.length + (typeof value === 'string' ? value.length : 0) + 8;
    if (length > VIEW_LIMITS.messageLength)
      throw new RangeError(`it is over ${formatBytes(VIEW_LIMITS.messageLength)}`);
    return value;
  }) as string | undefined;
  return text ?? 'null';
}

export class ViewFrame {
  readonly name = crypto.randomUUID();
  private readonly iframe = document.createElement('iframe');
  private readonly listening = new AbortController();
  private closed = false;

  /** `input` is asked for when its turn has come. */
  constructor(
    private readonly holder: HTMLElement,
    title: string,
    input: () => Omit<Input<'openView'>, 'view'>,
    private readonly onStatus: (status: FrameStatus) => void,
  ) {
    this.iframe.title = title;
    vacant = vacant
      .then(() => (this.closed ? undefined : this.run(input())))
      .catch((error: unknown) => this.closed || onStatus({ error: messageOf(error) }))
      .finally(() => this.remove());
  }

  /** The view gets its teardown, and the status says that it has ended. */
  stop(reason: string): void {
    void engine.closeView({ view: this.name, reason, teardown: true });
  }

  /** For a holder that is about to go. The frame waits out of sight for the view to respond to its teardown. */
  close(reason: string): void {
    this.closed = true;
    this.iframe.hidden = true;
    // Unlike `append`, it does not load the frame afresh.
    if (this.iframe.isConnected) document.body.moveBefore(this.iframe, null);
    this.stop(reason);
  }

  private async run(input: Omit<Input<'openView'>, 'view'>): Promise<void> {
    const { iframe, name: view } = this;
    const opened = await engine.openView({ ...input, view });
    if (this.closed) return;
    const origin = opened.url.slice(0, -1);
    this.listen(origin);
    iframe.sandbox.value = SANDBOX_FLAGS;
    const features = opened.permissions.map((key) => PERMISSIONS[key].feature);
    iframe.allow = [...features, "focus-without-user-activation 'none'"].join('; ');
    iframe.referrerPolicy = 'no-referrer';
    iframe.src = opened.url;
    this.holder.append(iframe);
    this.onStatus({ opened });
    for (let ended; !ended;) {
      const { messages, state } = await engine.viewUpdates({ view });
      for (const text of messages) iframe.contentWindow?.postMessage(JSON.parse(text), origin);
      if (!this.closed) this.onStatus({ opened, state });
      ended = state.ended;
    }
  }

  private listen(origin: string): void {
    const isFlood = floodMeter();
    const receive = (event: MessageEvent): void => {
      if (event.source === window) return;
      // The frames inside a view can post here too. They count, and are not heard.
      if (isFlood())
        return this.halt(`It sent over ${formatCount(VIEW_LIMITS.perSecond)} messages in a second.`);
      if (event.source !== this.iframe.contentWindow || event.origin !== origin) return;
      try {
        void engine.fromView({ view: this.name, text: boundedJson(event.data) });
      } catch (error) {
        this.halt(`It sent a message that cannot be taken as JSON: ${messageOf(error).split('\n')[0]}.`);
      }
    };
    window.addEventListener('message', receive, { signal: this.listening.signal });
  }

  private halt(reason: string): void {
    this.remove();
    void engine.closeView({ view: this.name, reason, teardown: false });
  }

  private remove(): void {
    this.listening.abort();
    this.iframe.remove();
  }
}
