// For the commands whose SERVER may also be a session.
import type { Command } from 'commander';
import type { RecordedConnection } from '../../api/wiring';
import type { Invocation } from './command';
import type { ExitCode } from './errors';
import type { Operations } from './operation-procedures';
import { operationsOn } from './operations';
import { addConnectOptions, type ConnectOptions, withServer } from './with-server';

export interface OperationOptions extends ConnectOptions {
  session?: string;
}

/** The connection is the command's own, so there is none with a session. */
export type Job = (server: Operations, connection?: RecordedConnection) => Promise<ExitCode>;

export function addOperationOptions(command: Command): Command {
  return addConnectOptions(command).option('--session <name>', 'use a running session as the server');
}

export async function withOperations(
  invocation: Invocation<OperationOptions>,
  job: Job,
  { bare = false } = {},
): Promise<ExitCode> {
  const { session, answer } = invocation.options;
  if (session !== undefined) {
    const { refuseConnectOptions, withSession } = await import('./session/attach');
    refuseConnectOptions(invocation);
    return withSession(session, (server) => job(server), answer);
  }
  return withServer(invocation, (conversation, connection) => job(operationsOn(conversation), connection), {
    bare,
  });
}
