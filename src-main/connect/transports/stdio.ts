import { formatBytes } from '@shared/format';
import type { Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { holdBack } from '../../platform/backpressure';
import { LineFrameRecorder, NEWLINE } from './line-frames';
import { CLOSED, notice, UNDER_WAY, undelivered } from './notices';
import { planLaunch } from './process/launch-plan';
import { describeExit, ServerProcess, type ProcessExit } from './process/server-process';
import { ConnectionError, type Delivery, type Outgoing, type Transport, type Wire } from './transport';
import { afterInput, settlesWithin } from './waiting';

/** A process that exits closes its pipes first, and its exit is the better explanation. */
const EXIT_WAIT_MS = 1000;
const UNREAD_INPUT_WAIT_MS = 3000;

export class StdioTransport implements Transport {
  readonly kind = 'stdio';
  private readonly frames: LineFrameRecorder;
  private starting?: Promise<ServerProcess>;
  private child?: ServerProcess;
  private ended?: Failure;
  /** Why Wirelens stopped a server that was still running. */
  private brokenPipe?: Failure;
  private cancelUnreadWait?: () => void;

  constructor(
    private readonly server: ServerConfig,
    private readonly wire: Wire,
  ) {
    this.frames = new LineFrameRecorder(wire);
  }

  async start(): Promise<void> {
    const plan = await planLaunch(this.server);
    if (this.ended) throw new ConnectionError(this.ended);
    this.starting = ServerProcess.start(plan, this.wire, this.frames);
    const child = (this.child = await this.starting);
    if (this.ended) throw new ConnectionError(this.ended);

    const pace = (): void => holdBack(child.stdout, this.wire);
    child.stdout.on('data', pace);
    // What a server wrote before it ended is at most a pipe's worth, and must not wait on a slow host.
    void child.leaderExit.then(() => child.stdout.off('data', pace).resume());
    void child.exited.then((exit) => this.lose(exitFailure(exit, child.lastStderr())));
    child.stdout.once(
      'close',
      () => void this.pipeClosed(child, 'closed its stdout, so no response can come'),
    );
    child.stdin.once(
      'close',
      () => void this.pipeClosed(child, 'closed its stdin, so nothing can be sent to it'),
    );
  }

  async send({ bytes, onTaken }: Outgoing): Promise<Delivery> {
    if (this.ended || !this.child) return undelivered(this.ended);
    const { stdin } = this.child;
    this.cancelUnreadWait ??= afterInput(UNREAD_INPUT_WAIT_MS, () => {
      notice(
        this.wire,
        `The server is not reading its stdin: ${formatBytes(stdin.writableLength)} are waiting.`,
      );
    });
    // Frames that are sent in one go take one system call.
    if (!stdin.writableCorked) {
      stdin.cork();
      process.nextTick(() => stdin.uncork());
    }
    stdin.write(Buffer.concat([bytes, NEWLINE]), () => {
      this.stopUnreadWait();
      onTaken?.();
    });
    return UNDER_WAY;
  }

  flush(): void {
    this.frames.flush();
  }

  async close(patienceMs?: number): Promise<void> {
    this.ended ??= CLOSED;
    this.stopUnreadWait();
    const child = await this.starting?.catch(() => undefined);
    await child?.stop(patienceMs);
  }

  private stopUnreadWait(): void {
    this.cancelUnreadWait?.();
    this.cancelUnreadWait = undefined;
  }

  private async pipeClosed(child: ServerProcess, what: string): Promise<void> {
    if (this.ended || (await settlesWithin(child.exited, EXIT_WAIT_MS)) || this.ended) return;
    const failure: Failure = {
      stage: 'lost',
      message: `The server ${what}.`,
      evidence: child.lastStderr(),
      advice: 'A stdio server has to keep stdin and stdout open for as long as it runs.',
    };
    this.brokenPipe ??= failure;
    await child.stop();
  }

  private lose(failure: Failure): void {
    if (this.ended) return;
    this.ended = this.brokenPipe ?? failure;
    this.stopUnreadWait();
    this.wire.lost(this.ended);
  }
}

function exitFailure({ code, signal }: ProcessExit, stderr: string[]): Failure {
  return {
    stage: 'exit',
    message: describeExit({ code, signal }),
    evidence: stderr,
    advice: exitAdvice(code, stderr),
  };
}

function exitAdvice(code: number | null, stderr: string[]): string {
  if (code === 0)
    return 'A stdio server has to keep running until its stdin closes. Check that this command serves MCP on stdio.';
  return stderr.length > 0
    ? 'Its last lines on stderr may say why.'
    : 'It wrote nothing to stderr. Run the same command in a terminal.';
}
