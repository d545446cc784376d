// The process of one session. `wirelens session start` sends it a plan, and gets null or why it cannot run.
import { once } from 'node:events';
import { messageOf } from '@shared/format';
import { withdraw } from '../../../platform/control/endpoints';
import { serveControl } from '../../../platform/control/serve';
import { onStopSignal } from '../../../platform/signals';
import { type Attached, type SessionPlan, sessionProcedures } from './procedures';
import { ShellSession } from './shell-session';

/** A transport module may keep a handle open. */
const EXIT_GRACE_MS = 2000;

async function run(plan: SessionPlan): Promise<void> {
  // The name comes first, so that a second start makes no recording.
  const control = await serveControl<typeof sessionProcedures, Attached>('session', plan.name, async () => ({
    procedures: sessionProcedures,
    handlersFor: (client) => session.handlersFor(client),
  }));
  const session = new ShellSession(plan, () => {
    clearInterval(keepAlive);
    withdraw(control.endpoint);
    setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
  });
  // Between two requests, an HTTP connection has nothing open.
  const keepAlive = setInterval(() => {}, 2 ** 30);
  onStopSignal(() => void session.stop());
}

const [plan] = (await once(process, 'message')) as [SessionPlan];
const problem = await run(plan).then(
  () => null,
  (error: NodeJS.ErrnoException) =>
    error.code === 'EEXIST' ? `The session "${plan.name}" is running already.` : messageOf(error),
);
process.send?.({ problem }, () => process.connected && process.disconnect());
