// The connection that a command makes: recorded, reported on stderr and always closed.
import type { ServerConfig } from '@shared/server-config';
import type { Command } from 'commander';
import { RecordedConnection } from '../../api/wiring';
import type { AuthorizationGuide } from '../../connect/auth/authorization';
import type { Connection } from '../../connect/client/connection';
import type { Conversation } from '../../connect/client/conversation';
import { applyLogLevel } from '../../connect/client/log-level';
import { diagnosisSteps } from '../../connect/diagnosis/steps';
import { exitCodeAfter, onStopSignal } from '../../platform/signals';
import { ConnectionError } from '../../connect/transports/transport';
import { inputHandlerFor } from './input-handler';
import type { Invocation } from './command';
import { type ExitCode, UsageError } from './errors';
import { requireServer } from './find-server';
import { reportFindings, reportSteps } from './finding-report';
import { addServerOptions, collect, type ServerOptions } from './server-options';
import { hasTerminal, warn } from './terminal';
import { terminalGuide } from './terminal-guide';
import { reportTraffic } from './traffic-report';

export interface ConnectOptions extends ServerOptions {
  json?: boolean;
  answer?: string[];
  /** In place of the terminal's own. */
  loginGuide?: AuthorizationGuide;
}

export function addConnectOptions(command: Command): Command {
  return addServerOptions(command)
    .option('--json', 'print JSON, with the server’s text exact')
    .option('--answer <json>', 'the result for the server’s next input request; repeatable', collect);
}

export async function withServer(
  { options, serverCommand }: Invocation<ConnectOptions>,
  job: (conversation: Conversation, connection: RecordedConnection) => Promise<ExitCode>,
  { bare = false } = {},
): Promise<ExitCode> {
  const [server, muted] = [await requireServer(options, serverCommand), await savedMutes(options)];
  const connection = createConnection(server, options);
  const { findings } = connection;
  findings.mute(muted);
  reportFindings(findings);
  return closingAfter(connection, async () => {
    const conversation = await connection.open({ bare });
    await applyLogLevel(conversation, connection.server.logLevel).catch((error: Error) =>
      warn(`warning: ${error.message}`, 'yellow'),
    );
    const code = await job(conversation, connection);
    await Promise.all([findings.settled(), connection.close()]);
    return code;
  });
}

/** Only a server that is named by --server takes its muted rules along, so that a command line means the same on every machine. */
export async function savedMutes({ server }: ServerOptions): Promise<string[]> {
  if (server === undefined) return [];
  const { mutedRules } = await import('../../analysis/rules/muting');
  return mutedRules(server).catch((error: Error) => Promise.reject(new UsageError(error.message)));
}

export function createConnection(
  server: ServerConfig,
  options: ConnectOptions,
  source?: string,
): RecordedConnection {
  const onInputRequest = inputHandlerFor(options.answer ?? []);
  if (server.tls?.skipVerification) warn('warning: The server’s certificate is not verified.', 'yellow');
  const loginGuide = options.loginGuide ?? (hasTerminal() ? terminalGuide() : undefined);
  const connection = new RecordedConnection(server, {
    record: options.record,
    source,
    replaceOnClose: true,
    onNotice: (message) => warn(`note: ${message}`, 'yellow'),
    onInputRequest,
    loginGuide,
    handlesRoots: !server.roots,
    offersApps: source === 'check',
    // A check or a replay has to see the server as a new client does.
    remembersEra: options.server !== undefined && options.config === undefined && source === undefined,
  });
  reportTraffic(connection.recording);
  return connection;
}

/** A signal cancels the calls under way and still ends the server's processes. */
export async function closingAfter(
  connection: Connection,
  job: () => Promise<ExitCode>,
  onSignal?: () => void,
): Promise<ExitCode> {
  let stopListening!: () => void;
  const interrupted = new Promise<ExitCode>((resolve) => {
    stopListening = onStopSignal((signal) => {
      resolve(exitCodeAfter(signal));
      onSignal?.();
      for (const call of connection.conversation?.calls.values() ?? []) call.cancel();
    });
  });
  try {
    return await Promise.race([interrupted, job()]);
  } catch (error) {
    connection.recording.keepEarlier();
    // The server's last words come first, so that the steps stand next to the failure.
    await connection.close();
    if (error instanceof ConnectionError) reportSteps(diagnosisSteps(connection.recording, error.failure));
    throw error;
  } finally {
    await connection.close();
    await connection.recording.close();
    stopListening();
  }
}
