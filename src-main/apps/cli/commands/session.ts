import { spawn } from 'node:child_process';
import { formatDuration } from '@shared/format';
import { Argument, InvalidArgumentError } from 'commander';
import { entryPath } from '../../../platform/bundled';
import { findEndpoint, listEndpoints } from '../../../platform/control/endpoints';
import type { CliCommand, Invocation } from '../command';
import { EXIT, UsageError } from '../errors';
import { requireServer } from '../find-server';
import { addServerOptions, type ServerOptions } from '../server-options';
import { checkName, withEndpoint, withSession } from '../session/attach';
import type { SessionPlan, SessionView } from '../session/procedures';
import { printTable } from '../table';
import { printJson, warn } from '../terminal';
import { savedMutes } from '../with-server';

interface SessionOptions extends ServerOptions {
  idle?: number;
  json?: boolean;
}

const DEFAULT_IDLE_MINUTES = 30;
const LONGEST_IDLE_MINUTES = 7 * 24 * 60;

function minutes(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= LONGEST_IDLE_MINUTES) return value;
  throw new InvalidArgumentError(`It takes a number of minutes above 0, up to ${LONGEST_IDLE_MINUTES}.`);
}

export const command: CliCommand<SessionOptions> = {
  define: (session) =>
    addServerOptions(
      session
        .addArgument(new Argument('<action>').choices(['start', 'list', 'restart', 'stop']))
        .argument('[name]'),
    )
      .option('--idle <minutes>', `end after this long unused (default: ${DEFAULT_IDLE_MINUTES})`, minutes)
      .option('--json', 'print JSON')
      .addHelpText(
        'after',
        '\nExample:\n  wirelens session start dev -- node build/index.js\n  wirelens call search query=shoes --session dev',
      ),

  ownsOperand: (_word, position) => position === 1,

  async run(invocation) {
    const [action, name] = invocation.args;
    const { json, ...settings } = invocation.options;
    if (action !== 'start' && Object.keys(settings).length + invocation.serverCommand.length > 0)
      throw new UsageError('Only session start takes a server and its options.');
    if (action === 'list') return printSessions(await runningSessions(), json);
    if (name === undefined) throw new UsageError(`Name the session: wirelens session ${action} NAME`);
    if (action === 'start') await startProcess(checkName(name), invocation);
    const view = await withSession(name, (session) =>
      action === 'stop' ? session.stop({}) : session.open({}),
    );
    if (json) printJson(JSON.stringify(view));
    else if (action === 'stop') warn(`The session "${name}" has ended. Its recording: ${view.recording}`);
    else warn(`Connected to ${view.server}. Use it with --session ${name}. Recording to ${view.recording}`);
    return EXIT.done;
  },
};

async function startProcess(
  name: string,
  { options, serverCommand }: Invocation<SessionOptions>,
): Promise<void> {
  if (await withEndpoint(findEndpoint('session', name), (session) => session.view({})))
    throw new UsageError(
      `The session "${name}" is running already. Restart or stop it, or take another name.`,
    );
  const plan: SessionPlan = {
    name,
    server: await requireServer(options, serverCommand),
    record: options.record,
    muted: await savedMutes(options),
    idleMinutes: options.idle ?? DEFAULT_IDLE_MINUTES,
  };
  if (plan.server.tls?.skipVerification) warn('warning: The server’s certificate is not verified.', 'yellow');
  // With none of this command's streams, so that `$(wirelens session start …)` returns.
  const child = spawn(process.execPath, [entryPath('session')], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    windowsHide: true,
  });
  const problem = await new Promise<string | null>((resolve) => {
    child.once('message', (message: { problem: string | null }) => resolve(message.problem));
    child.once('error', ({ message }) => resolve(`The session’s process did not start: ${message}`));
    child.once('disconnect', () => resolve('The session’s process ended at once.'));
    child.send(plan);
  });
  child.unref();
  if (problem) throw new UsageError(problem);
}

async function runningSessions(): Promise<SessionView[]> {
  const views = listEndpoints('session').map((endpoint) =>
    withEndpoint(endpoint, (session) => session.view({})).catch((error: Error) =>
      warn(`warning: ${error.message}`, 'yellow'),
    ),
  );
  return (await Promise.all(views)).flatMap((view) => view ?? []);
}

function printSessions(sessions: SessionView[], json = false): number {
  if (json) printJson(JSON.stringify({ sessions }));
  else if (sessions.length === 0) warn('No session is running.');
  else
    printTable(
      sessions.map(({ name, server, status, expires, recording }) => [
        name,
        server,
        status === 'ready' ? ['connected', 'green'] : [status, 'red'],
        expires ? `ends in ${formatDuration(Date.parse(expires) - Date.now())}` : 'in use',
        [recording, 'dim'],
      ]),
    );
  return EXIT.done;
}
