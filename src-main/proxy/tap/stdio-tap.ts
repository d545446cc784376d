// A stdio server's stand-in. Bytes are passed on first and recorded afterwards, and never parsed.
import type { Readable, Writable } from 'node:stream';
import type { ServerConfig } from '@shared/server-config';
import type { Recorder } from '../listen/traffic-log';
import { LineFrameRecorder } from '../../connect/transports/line-frames';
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
}

/** Resolves when the server has ended, and all that it started. Rejects with a `ConnectionError`. */
export async function tapStdio(server: ServerConfig, log: Recorder): Promise<TapExit> {
  let asked = false;
  const record: Recorder['record'] = (entry, arrivedAt) =>
    log.record(
      entry.type === 'process-exit' && asked && entry.signal ? { ...entry, requested: true } : entry,
      arrivedAt,
    );
  const fromHost = new LineFrameRecorder(log, 'client');
  const child = await ServerProcess.start(await planLaunch(server), { record }, new LineFrameRecorder(log));

  const releases = [forward(child.stdout, process.stdout), forward(child.stderr, process.stderr)];
  // What a server wrote before it ended is at most a pipe's worth, and must not wait on a slow host.
  void child.leaderExit.then(() => releases.forEach((release) => release()));
  // The server learns that the host has stopped reading the way it would without a tap.
  process.stdout.once('error', () => child.stdout.destroy());

  forward(process.stdin, child.stdin);
  const endOfInput = (): void => {
    asked = true;
    child.stdin.end();
    fromHost.flush();
    notice(log, 'The host closed the server’s stdin.');
  };
  process.stdin.on('data', (chunk: Buffer) => fromHost.push(chunk));
  process.stdin.once('end', endOfInput).on('error', endOfInput);

  const passOn = (signal: NodeJS.Signals): void => {
    asked = true;
    child.signal(signal);
    notice(log, `The host sent ${signal}.`);
  };
  for (const signal of SIGNALS) process.on(signal, passOn);

  const exit = await child.exited;
  process.stdin.destroy();
  fromHost.flush();
  await child.stop();
  for (const signal of SIGNALS) process.off(signal, passOn);
  return { ...exit, asked, stderr: child.lastStderr() };
}

/** Like `pipe`, but ahead of the other listeners, and it reads on when `to` breaks. Gives the function that ends the backpressure. */
function forward(from: Readable, to: Writable): () => void {
  let holdsBack = true;
  const release = (): void => {
    holdsBack = false;
    from.resume();
  };
  from.prependListener('data', (chunk: Buffer) => {
    if (!to.write(chunk) && holdsBack) from.pause();
  });
  to.on('drain', () => from.resume())
    .on('error', release)
    .once('close', release);
  return release;
}
