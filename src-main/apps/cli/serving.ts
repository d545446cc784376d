// What `tap` and `mock` share: where they listen, where they record and how they end.
import { messageOf } from '@shared/format';
import type { RecordedServer } from '@shared/records';
import { type Command, InvalidArgumentError } from 'commander';
import { setHome } from '../../platform/home';
import { exitCodeAfter, onStopSignal } from '../../platform/signals';
import { serveProxyControl } from '../../proxy/control/serve-control';
import { Interceptor } from '../../proxy/intercept/interceptor';
import type { Serving } from '../../proxy/listen/responder';
import { TrafficLog } from '../../proxy/listen/traffic-log';
import { failureOf, notice } from '../../connect/transports/notices';
import { ConnectionError } from '../../connect/transports/transport';
import { EXIT, type ExitCode } from './errors';
import { print, warn } from './terminal';

export interface ServingOptions {
  listen?: number;
  record?: string;
  rules?: string;
}

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('It takes a port from 0 to 65535. The address is always 127.0.0.1.');
  return Number(text);
}

export function addServingOptions(command: Command): Command {
  return command
    .option('--listen <port>', 'serve HTTP on loopback, not stdio; 0 picks a port', port)
    .option('--record <file>', 'record here, not in the library')
    .option(
      '--rules <file>',
      'delay, change, break or hold calls as this file says; it is read again on a change',
    )
    .option('--home <dir>', 'Wirelens’s data folder, for hosts that pass no WIRELENS_HOME on')
    .on('option:home', setHome);
}

export function startLog(source: 'tap' | 'mock', server: RecordedServer, path?: string): TrafficLog {
  const onFailure = (reason: string): void =>
    warn(`wirelens: ${reason.replace(/\.?$/, '.')} The ${source} goes on without recording.`, 'yellow');
  return new TrafficLog({
    source,
    server,
    path,
    onFailure,
    onNotice: (message) => warn(`wirelens: ${message}`, 'yellow'),
  });
}

/** Reads the files first, so that a bad one is refused before anything is recorded. Throws a `StoredFileError`. */
export async function prepareInterceptor({
  rules,
  lock,
}: {
  rules?: string;
  lock?: string;
}): Promise<(log: TrafficLog) => Interceptor> {
  const toolLock =
    lock === undefined
      ? undefined
      : await (
          await import('../../proxy/intercept/tool-lock')
        ).ToolLock.read(lock, (message) => warn(`wirelens: ${message}`, 'yellow'));
  const rulesFile =
    rules === undefined
      ? undefined
      : await (await import('../../proxy/intercept/rules-file')).RulesFile.read(rules);
  return (log) => {
    const interceptor = new Interceptor(log, toolLock);
    rulesFile?.applyTo(interceptor, (message, isProblem) => {
      notice(log, message);
      warn(`wirelens: ${message}`, isProblem ? 'yellow' : 'dim');
    });
    serveProxyControl(interceptor, log).catch((error: unknown) => {
      const message = `The window and wirelens held cannot reach this process: ${messageOf(error)}`;
      notice(log, message);
      // Without rules, no frame will wait for them.
      if (rulesFile) warn(`wirelens: ${message}`, 'yellow');
    });
    return interceptor;
  };
}

/** Serves until the host or the server leaves, or a signal comes. Rejects with a `ConnectionError`. */
export async function serveUntilEnd(
  log: TrafficLog,
  start: () => Serving | Promise<Serving>,
): Promise<ExitCode> {
  let stopListening!: () => void;
  const interrupted = new Promise<ExitCode>((resolve) => {
    stopListening = onStopSignal((signal) => resolve(exitCodeAfter(signal)));
  });
  try {
    const serving = await start();
    if (serving.url) print(serving.url);
    if (serving.url && log.path) warn(`Recording to ${log.path}`, 'dim');
    const end = await Promise.race([interrupted, serving.ended]);
    await serving.stop();
    if (typeof end === 'object') throw new ConnectionError(end);
    log.end();
    return end ?? EXIT.done;
  } catch (error) {
    log.end(failureOf(error, 'start'));
    throw error;
  } finally {
    stopListening();
  }
}
