import { maskServer } from '@shared/masking';
import type { Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { isOverHttp, transportKindOf } from '@shared/transport-kind';
import { Option } from 'commander';
import { exitCodeAfter } from '../../../platform/signals';
import type { Interceptor } from '../../../proxy/intercept/interceptor';
import type { Outlet, Responder, Serving } from '../../../proxy/listen/responder';
import type { TrafficLog } from '../../../proxy/listen/traffic-log';
import { type TapExit, tapStdio } from '../../../proxy/tap/stdio-tap';
import { failureOf } from '../../../connect/transports/notices';
import { ConnectionError } from '../../../connect/transports/transport';
import { describeExit } from '../../../connect/transports/process/server-process';
import type { CliCommand } from '../command';
import { type ExitCode, UsageError } from '../errors';
import { reportFailure } from '../failure-report';
import { requireServer } from '../find-server';
import { checkOutputs } from '../outputs';
import { addTransportOptions, type ServerOptions } from '../server-options';
import {
  addServingOptions,
  prepareInterceptor,
  serveUntilEnd,
  type ServingOptions,
  startLog,
} from '../serving';
import { warn } from '../terminal';

interface TapOptions extends ServerOptions, ServingOptions {
  name?: string;
  login?: boolean;
  lock?: string;
}

export const command: CliCommand<TapOptions> = {
  define: (tap) =>
    addServingOptions(addTransportOptions(tap).optionsGroup('Options:'))
      .addOption(
        new Option('--transport <kind>', 'pin the HTTP transport of a bridge').choices([
          'auto',
          'http',
          'sse',
        ]),
      )
      .option('--name <name>', 'the server’s name in the recording')
      .option(
        '--lock <file>',
        'keep tools that differ from this lock file from the host, and refuse calls to them',
      )
      .option('--login', 'use the token that Wirelens has saved for the server'),

  async run({ options, serverCommand }) {
    const { listen, login, name, record } = options;
    checkOutputs(undefined, options);
    const found = await requireServer(options, serverCommand);
    const server = { ...found, name: name || found.name };
    const kind = transportKindOf(server);
    const isHttp = isOverHttp(kind);
    if (login && !isHttp) throw new UsageError('--login is for a server with an http or https URL.');
    if (server.tls?.skipVerification) warn('warning: The server’s certificate is not verified.', 'yellow');
    const startInterceptor = await prepareInterceptor(options);
    const log = startLog('tap', maskServer(server), record);
    const interceptor = startInterceptor(log);
    if (kind === 'stdio' && listen === undefined) return standIn(server, log, interceptor);

    const authorizer = login
      ? (await import('../../../connect/auth/authorization')).Authorization.for(server, log)
      : undefined;
    return serveUntilEnd(log, async (): Promise<Serving> => {
      if (isHttp && listen !== undefined) {
        if (login || Object.keys(server.headers ?? {}).length > 0)
          warn('warning: Any program on this machine can use your credentials through this tap.', 'yellow');
        const { serveProxy } = await import('../../../proxy/tap/reverse-proxy');
        return serveProxy(listen, server, log, interceptor, authorizer, reportingChanges());
      }
      const { Bridge } = await import('../../../proxy/tap/bridge');
      const start = (host: Outlet): Responder => new Bridge(server, log, host, authorizer);
      if (listen === undefined)
        return (await import('../../../proxy/listen/stdio-front')).serveStdio(log, start, interceptor, {
          records: false,
        });
      if (kind === 'stdio')
        await (await import('../../../connect/transports/process/launch-plan')).planLaunch(server);
      return (await import('../../../proxy/listen/http-front')).serveHttp(listen, log, start, interceptor);
    }).finally(() => authorizer?.close());
  },
};

/** A host that keeps trying gets the same failure again and again. */
function reportingChanges(): (failure: Failure) => void {
  let last: string | undefined;
  return (failure) => {
    if (failure.message !== last) reportFailure(failure);
    last = failure.message;
  };
}

async function standIn(server: ServerConfig, log: TrafficLog, interceptor: Interceptor): Promise<ExitCode> {
  const exit = await tapStdio(server, log, interceptor).catch((error: unknown) => {
    log.end(failureOf(error, 'start'));
    throw error;
  });
  log.end(exit.failure ?? crashOf(exit));
  if (exit.failure) throw new ConnectionError(exit.failure);
  if (!exit.signal) return exit.code ?? 1;
  const signal = exit.signal as NodeJS.Signals;
  // By then all output is written. Node keeps SIGUSR1 for its debugger.
  if (signal !== 'SIGUSR1') process.once('exit', () => process.kill(process.pid, signal));
  return exitCodeAfter(signal);
}

function crashOf({ code, signal, asked, stderr }: TapExit): Failure | undefined {
  if (asked && (signal || code === 0)) return undefined;
  return { stage: 'exit', message: describeExit({ code, signal }), evidence: stderr };
}
