// A stdio server's stand-in. With no rule, bytes are passed on first and recorded afterwards, and never parsed.
import type { Readable, Writable } from 'node:stream';
import type { Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import type { Recorder } from '../listen/traffic-log';
import type { Interceptor } from '../intercept/interceptor';
import { DISCONNECTED } from '../intercept/verdict';
import { StdioRelay } from './stdio-relay';
import { notice } from '../../connect/transports/notices';
import { planLaunch } from '../../connect/transports/process/launch-plan';
import { type ProcessExit, ServerProcess } from '../../connect/transports/process/server-process';

const SIGNALS: NodeJS.Signals[] =
  process.platform === 'win32'
    ? ['SIGINT', 'SIGTERM']
    : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];

export interface TapExit extends ProcessExit {
  /** The host had closed stdin or sent a signal. */
  asked: boolean;
  stderr: string[];
  /** Set if the tap itself ended the connection. */
  failure?: Failure;
}

/** Resolves when the server has ended, and all that it started. Rejects with a `ConnectionError`. */
export async function tapStdio(
  server: ServerConfig,
  log: Recorder,
  interceptor: Interceptor,
): Promise<TapExit> {
  let asked = false;
  const record: Recorder['record'] = (entry, arrivedAt) =>
    log.record(
      entry.type === 'process-exit' && asked && entry.signal ? { ...entry, requested: true } : entry,
      arrivedAt,
    );
  let failure: Failure | undefined;
  const { fromHost, fromServer } = new StdioRelay(log, interceptor, {
    toServer: (bytes) => input.write(bytes),
    toHost: (bytes) => output.write(bytes),
    // A host that does not read must not go on sending requests that never reach the server.
    responded: () => process.stdout.writableNeedDrain && process.stdin.pause(),
    disconnect() {
      failure = DISCONNECTED;
      process.stdin.destroy();
      void child.stop(0);
    },
  });
  const child = await ServerProcess.start(await planLaunch(server), { record }, fromServer);

  const input = new Forwarder(process.stdin, child.stdin);
  const output = new Forwarder(child.stdout, process.stdout);
  process.stdout.on('drain', () => child.stdin.writableNeedDrain || process.stdin.resume());
  const errors = new Forwarder(child.stderr, process.stderr);
  child.stderr.prependListener('data', (chunk: Buffer) => errors.write(chunk));
  // What a server wrote before it ended is at most a pipe's worth, and must not wait on a slow host.
  void child.leaderExit.then(() => [output, errors].forEach((forwarder) => forwarder.release()));
  // The server learns that the host has stopped reading the way it would without a tap.
  process.stdout.once('error', () => {
    child.stdout.destroy();
    process.stdin.resume();
  });

  const endOfInput = (): void => {
    asked = true;
    fromHost.flush();
    interceptor.endOfInput();
    child.stdin.end();
    notice(log, 'The host closed the server’s stdin.');
  };
  process.stdin.on('data', (chunk: Buffer) => fromHost.push(chunk));
  process.stdin.once('end', endOfInput).on('error', endOfInput);

  const passOn = (signal: NodeJS.Signals): void => {
    asked = true;
    child.signal(signal);
    if (!signal.startsWith('SIGUSR')) interceptor.releaseAll(`The host sent ${signal}.`);
    notice(log, `The host sent ${signal}.`);
  };
  for (const signal of SIGNALS) process.on(signal, passOn);

  const exit = await child.exited;
  process.stdin.destroy();
  fromHost.flush();
  await child.stop();
  if (!failure) {
    interceptor.endOfInput('The server ended.');
    await interceptor.delaysOver();
  }
  interceptor.releaseAll('The connection ended.');
  for (const signal of SIGNALS) process.off(signal, passOn);
  return { ...exit, asked, stderr: child.lastStderr(), failure };
}

/** Holds `from` back while `to` is behind, like `pipe`, but it reads on when `to` breaks. */
class Forwarder {
  private holdsBack = true;

  constructor(
    private readonly from: Readable,
    private readonly to: Writable,
  ) {
    to.on('drain', () => from.resume())
      .on('error', () => this.release())
      .once('close', () => this.release());
  }

  write(bytes: Buffer): void {
    if (!this.to.write(bytes) && this.holdsBack) this.from.pause();
  }

  /** Ends the backpressure. */
  release(): void {
    this.holdsBack = false;
    this.from.resume();
  }
}
