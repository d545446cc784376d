import { once } from 'node:events';
import { connect, type NetConnectOpts, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { hostOf } from '@shared/links';
import { maskUrl } from '@shared/masking';
import type { Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { holdBack } from '../../platform/backpressure';
import { LineFrameRecorder, NEWLINE } from './line-frames';
import { networkFailure } from './network/network-failure';
import { CLOSED, UNDER_WAY, undelivered } from './notices';
import { ConnectionError, type Delivery, type Outgoing, type Transport, type Wire } from './transport';
import { settlesWithin } from './waiting';

const CLOSE_WAIT_MS = 500;

/** A Unix socket, a Windows named pipe or TCP, with stdio's framing. */
export class SocketTransport implements Transport {
  readonly kind = 'socket';
  private readonly frames: LineFrameRecorder;
  private socket?: Socket;
  private socketClosed?: Promise<void>;
  private ended?: Failure;

  constructor(
    private readonly server: ServerConfig,
    private readonly wire: Wire,
  ) {
    this.frames = new LineFrameRecorder(wire);
  }

  async start(): Promise<void> {
    if (this.ended) throw new ConnectionError(this.ended);
    const address = socketAddress(this.server.url ?? '');
    const place = 'path' in address ? address.path : `${address.host}:${address.port}`;
    const socket = (this.socket = connect(address));
    try {
      await once(socket, 'connect');
    } catch (error) {
      this.ended ??= networkFailure(error, place);
      throw new ConnectionError(this.ended);
    }
    let broken: Error | undefined;
    socket
      .on('error', (error) => (broken = error))
      .on('data', (chunk: Buffer) => {
        this.frames.push(chunk);
        holdBack(socket, this.wire);
      });
    this.socketClosed = new Promise((resolve) => socket.once('close', resolve)).then(() => {
      this.frames.flush();
      if (this.ended) return;
      this.ended = {
        stage: 'lost',
        message: `The server closed the connection to ${place}.`,
        evidence: broken && [broken.message],
      };
      this.wire.lost(this.ended);
    });
  }

  async send({ bytes, onTaken }: Outgoing): Promise<Delivery> {
    if (this.ended || !this.socket) return undelivered(this.ended);
    this.socket.write(Buffer.concat([bytes, NEWLINE]), onTaken);
    return UNDER_WAY;
  }

  flush(): void {
    this.frames.flush();
  }

  async close(): Promise<void> {
    this.ended ??= CLOSED;
    if (!this.socketClosed) return void this.socket?.destroy(new ConnectionError(CLOSED));
    this.socket?.end();
    await settlesWithin(this.socketClosed, CLOSE_WAIT_MS);
    this.socket?.destroy();
    await this.socketClosed;
  }
}

export function socketAddress(url: string, platform = process.platform): NetConnectOpts {
  const [, scheme = '', rest = ''] = /^(\w+):(?:\/\/)?(.*)$/.exec(url.trim()) ?? [];
  const kind = scheme.toLowerCase();
  if (kind === 'unix' && rest) return { path: unescape(rest) };
  if (kind === 'pipe' && rest) {
    if (platform === 'win32')
      return { path: `\\\\.\\pipe\\${unescape(rest).replace(/^[\\/]*\.[\\/]pipe[\\/]/, '')}` };
    throw new ConnectionError({
      stage: 'config',
      message: 'Named pipes exist only on Windows.',
      advice: 'Use unix:///path here.',
    });
  }
  const tcp = kind === 'tcp' ? URL.parse(url) : null;
  if (tcp?.port) return { host: hostOf(tcp), port: Number(tcp.port), noDelay: true, autoSelectFamily: true };
  throw new ConnectionError({
    stage: 'config',
    message: `"${maskUrl(url)}" is not a socket address.`,
    advice: 'Write unix:///path/to/socket, tcp://host:port or pipe://name.',
  });
}
