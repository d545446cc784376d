import type { ServerConfig } from '@shared/server-config';
import type { TransportKind } from '@shared/transport-kind';
import { CLOSED, failureOf, undelivered } from '../notices';
import {
  type Authorizer,
  ConnectionError,
  type Delivery,
  type Outgoing,
  type Transport,
  type Wire,
} from '../transport';
import { settlesWithin } from '../waiting';
import { HttpChannel, RefusedError } from './http-channel';

const WIND_DOWN_WAIT_MS = 1000;

/** What both HTTP transports share: a channel, and responses that are all closed and recorded by the end. */
export abstract class HttpTransport implements Transport {
  abstract readonly kind: TransportKind;
  private channel?: HttpChannel;
  private readonly running = new Map<AbortController, Promise<unknown>>();
  private closing?: Promise<void>;
  protected closed = false;

  constructor(
    protected readonly server: ServerConfig,
    protected readonly wire: Wire,
    private readonly authorizer?: Authorizer,
  ) {}

  abstract start(): Promise<void>;
  protected abstract post(frame: Outgoing, signal: AbortSignal): Promise<Delivery>;
  /** Runs after every response is closed and before the sockets are. */
  protected async takeLeave(): Promise<void> {}

  async send(frame: Outgoing): Promise<Delivery> {
    if (this.closed) return undelivered();
    try {
      return await this.run((signal) => this.post(frame, signal), frame.signal);
    } catch (error) {
      if (frame.signal.aborted) return { final: true };
      const { status, headers } = error instanceof RefusedError ? error.response : ({} as Partial<Delivery>);
      return { final: true, status, headers, failure: failureOf(error, 'http') };
    }
  }

  close(): Promise<void> {
    this.closed = true;
    return (this.closing ??= this.windDown());
  }

  protected open(): HttpChannel {
    if (!this.channel && this.closed) throw new ConnectionError(CLOSED);
    return (this.channel ??= new HttpChannel(this.server, this.wire, this.authorizer));
  }

  /** Runs work whose signal fires when the transport closes, or when `outer` does. */
  protected async run<T>(work: (signal: AbortSignal) => Promise<T>, outer?: AbortSignal): Promise<T> {
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    if (this.closed || outer?.aborted) abort();
    outer?.addEventListener('abort', abort);
    const result = work(controller.signal);
    this.running.set(controller, result);
    try {
      return await result;
    } finally {
      this.running.delete(controller);
      outer?.removeEventListener('abort', abort);
    }
  }

  private async windDown(): Promise<void> {
    for (const controller of this.running.keys()) controller.abort();
    await settlesWithin(Promise.allSettled(this.running.values()), WIND_DOWN_WAIT_MS);
    await this.takeLeave();
    await this.channel?.close();
  }
}
