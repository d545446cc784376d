import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '@shared/format';
import type { Failure, FailureStage } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { withinFrameLimit } from '../../platform/bounded-bytes';
import { payloadOfKept } from '../../recording/store/payload';
import { CLOSED, notice, UNDER_WAY, undelivered } from './notices';
import { ConnectionError, type Delivery, type Outgoing, type Transport, type Wire } from './transport';
import { settlesWithin } from './waiting';

const CLOSE_WAIT_MS = 2000;
const INTERFACE_ADVICE =
  'Its default export has to be a function that returns { send, close }. See docs/transports.md.';

/** What a user's module is given. docs/transports.md promises this, so it may only grow. */
export interface ModuleHost {
  url?: string;
  headers: Record<string, string>;
  env: Record<string, string>;
  /** Fires when the user cancels before the connection is open. */
  signal: AbortSignal;
  receive(message: string | Uint8Array): void;
  closed(reason?: unknown): void;
  log(message: string): void;
}

export interface ModuleChannel {
  send(message: Buffer): unknown;
  close?(): unknown;
}

export type ModuleConnect = (host: ModuleHost) => ModuleChannel | Promise<ModuleChannel>;

/** A server whose transport is an object of this process, with no file to load. */
export interface InProcessServer extends ServerConfig {
  connectModule?: ModuleConnect;
}

/** A transport that the user wrote. */
export class ModuleTransport implements Transport {
  readonly kind = 'module';
  private readonly connecting = new AbortController();
  private channel?: ModuleChannel;
  private ended?: Failure;
  private closing?: Promise<unknown>;

  constructor(
    private readonly server: InProcessServer,
    private readonly wire: Wire,
  ) {}

  start(): Promise<void> {
    return new Promise((started, failed) => {
      this.connecting.signal.addEventListener('abort', () =>
        failed(new ConnectionError(this.ended ?? CLOSED)),
      );
      this.open().then(started, failed);
    });
  }

  async send({ bytes, onTaken }: Outgoing): Promise<Delivery> {
    if (this.ended || !this.channel) return undelivered(this.ended);
    try {
      await this.channel.send(bytes);
      onTaken?.();
      return UNDER_WAY;
    } catch (error) {
      return undelivered(moduleFailure('lost', 'could not send the frame', error));
    }
  }

  async close(): Promise<void> {
    this.ended ??= CLOSED;
    if (!this.channel) return this.connecting.abort();
    const { channel } = this;
    await (this.closing ??= settlesWithin((async () => channel.close?.())(), CLOSE_WAIT_MS));
  }

  private async open(): Promise<void> {
    const { connectModule, cwd = '', transportModule = '' } = this.server;
    const connect = connectModule ?? (await loadModule(resolve(cwd, transportModule)));
    if (this.ended) throw new ConnectionError(this.ended);
    let channel: Partial<ModuleChannel> | undefined;
    try {
      channel = await connect(this.host());
    } catch (error) {
      throw new ConnectionError(moduleFailure('start', 'could not connect', error));
    }
    if (typeof channel?.send !== 'function') {
      throw new ConnectionError({
        stage: 'config',
        message: 'The transport module returned no send function.',
        advice: INTERFACE_ADVICE,
      });
    }
    this.channel = channel as ModuleChannel;
    if (this.ended) await this.close();
  }

  private host(): ModuleHost {
    const { url, headers = {}, env = {} } = this.server;
    return {
      url,
      headers: { ...headers },
      env: { ...env },
      signal: this.connecting.signal,
      receive: (message) => {
        if (this.ended) return;
        if (typeof message !== 'string' && !(message instanceof Uint8Array)) {
          return notice(
            this.wire,
            'The transport module called receive() with neither text nor bytes. It takes JSON text.',
          );
        }
        this.wire.record({
          type: 'frame',
          from: 'server',
          ...payloadOfKept(withinFrameLimit(Buffer.from(message))),
        });
      },
      closed: (reason) => {
        if (this.ended) return;
        this.ended = moduleFailure('lost', 'lost its connection', reason ?? 'the server closed it');
        if (this.channel) this.wire.lost(this.ended);
        void this.close();
      },
      log: (message) => {
        if (!this.ended) notice(this.wire, String(message));
      },
    };
  }
}

async function loadModule(file: string): Promise<ModuleConnect> {
  if (!existsSync(file))
    throw new ConnectionError({ stage: 'config', message: `The transport module ${file} does not exist.` });
  let exported: unknown;
  try {
    // The time in the address makes a restart pick up an edited module.
    const address = `${pathToFileURL(file).href}?changed=${Math.round(statSync(file).mtimeMs)}`;
    exported = ((await import(/* @vite-ignore */ address)) as { default?: unknown }).default;
  } catch (error) {
    throw new ConnectionError(moduleFailure('config', `${file} could not be loaded`, error));
  }
  if (typeof exported === 'function') return exported as ModuleConnect;
  throw new ConnectionError({
    stage: 'config',
    message: `${file} is not a transport module.`,
    advice: INTERFACE_ADVICE,
  });
}

function moduleFailure(stage: FailureStage, what: string, cause: unknown): Failure {
  const evidence = cause instanceof Error ? cause.stack?.split('\n').slice(0, 6) : undefined;
  return { stage, message: `The transport module ${what}: ${messageOf(cause)}`, evidence };
}
