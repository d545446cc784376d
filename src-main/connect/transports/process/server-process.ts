import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { messageOf } from '@shared/format';
import { maskArguments, maskEnvironment } from '@shared/masking';
import type { Failure } from '@shared/records';
import { ConnectionError, type Wire } from '../transport';
import { settlesWithin } from '../waiting';
import type { LaunchPlan } from './launch-plan';
import { ProcessGroup } from './process-group';
import { spawnerFor } from './spawner';
import { StderrRecorder } from './stderr-recorder';

const isWindows = process.platform === 'win32';
const STDIN_CLOSED_WAIT_MS = 500;
/** A grandchild can hold the pipes open for ever. What the server itself wrote is there at once. */
const DRAIN_WAIT_MS = 200;

export interface ProcessExit {
  code: number | null;
  signal: string | null;
}

/** Gets stdout. `flush` comes after its last bytes and before the exit is recorded. */
export interface OutputSink {
  push(chunk: Buffer): void;
  flush(): void;
}

/** A running server, with its start, stderr and exit recorded. Stdout goes to the caller's sink. */
export class ServerProcess {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves once the output is drained and the exit is recorded. */
  readonly exited: Promise<ProcessExit>;
  /** Resolves as soon as the process itself has ended. */
  readonly leaderExit: Promise<ProcessExit>;
  /** Passes a signal to the process itself, and not to what it started. */
  readonly signal: (signal: NodeJS.Signals) => void;
  private readonly group: ProcessGroup;
  private readonly stderrRecorder: StderrRecorder;
  private stopping?: Promise<void>;

  /** Rejects with a `ConnectionError`. */
  static async start(
    plan: LaunchPlan,
    wire: Pick<Wire, 'record'>,
    output: OutputSink,
  ): Promise<ServerProcess> {
    const { command, resolved, args, cwd, env } = plan;
    const spawn = await spawnerFor(resolved);
    try {
      const since = Date.now();
      const child = spawn(resolved, args, { cwd, env, detached: !isWindows, windowsHide: true });
      if (child.pid === undefined) await once(child, 'spawn');
      const server = new ServerProcess(child, since, wire, output);
      const masked = { args: maskArguments(args), cwd, env: maskEnvironment(env) };
      wire.record({ type: 'process-start', command, resolved, ...masked, pid: child.pid });
      return server;
    } catch (error) {
      throw new ConnectionError(spawnFailure(plan, error));
    }
  }

  private constructor(
    child: ChildProcessWithoutNullStreams,
    since: number,
    wire: Pick<Wire, 'record'>,
    output: OutputSink,
  ) {
    this.group = new ProcessGroup(child, since);
    this.signal = (signal) => void child.kill(signal);
    this.stderrRecorder = new StderrRecorder(wire);
    this.stdin = child.stdin.on('error', ignore);
    this.stdout = child.stdout.on('error', ignore).on('data', (chunk: Buffer) => output.push(chunk));
    this.stderr = child.stderr
      .on('error', ignore)
      .on('data', (chunk: Buffer) => this.stderrRecorder.push(chunk));

    const drained = new Promise((resolve) => child.on('error', ignore).once('close', resolve));
    this.leaderExit = new Promise((resolve) =>
      child.once('exit', (code, signal) => resolve({ code, signal })),
    );
    this.exited = this.leaderExit.then(async (exit) => {
      const requested = this.stopping ? ({ requested: true } as const) : {};
      await settlesWithin(drained, DRAIN_WAIT_MS);
      child.stdout.destroy();
      child.stderr.destroy();
      output.flush();
      this.stderrRecorder.flush();
      wire.record({ type: 'process-exit', ...exit, ...requested });
      void this.stop();
      return exit;
    });
  }

  lastStderr(): string[] {
    this.stderrRecorder.flush();
    return this.stderrRecorder.lastLines();
  }

  /** Closes stdin, waits briefly, then ends the server and all that it started. Safe to call twice. */
  stop(patienceMs = STDIN_CLOSED_WAIT_MS): Promise<void> {
    return (this.stopping ??= this.shutDown(patienceMs));
  }

  private async shutDown(patienceMs: number): Promise<void> {
    this.stdin.end();
    await settlesWithin(this.leaderExit, patienceMs);
    await this.group.terminate();
    await settlesWithin(this.exited, 5000);
    this.stdin.destroy();
  }
}

/** A broken pipe shows as the stream's `close`. */
function ignore(): void {}

function spawnFailure({ resolved }: LaunchPlan, error: unknown): Failure {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ERR_INVALID_ARG_VALUE') {
    return {
      stage: 'config',
      message: 'An argument or a variable holds a NUL character, which no program can be given.',
    };
  }
  return {
    stage: 'start',
    message: `${resolved} could not be started (${code ?? messageOf(error)}).`,
    advice:
      code === 'ENOENT'
        ? 'The file exists, so the interpreter on its #! line is missing, or that line ends in CRLF.'
        : undefined,
  };
}

export function describeExit({ code, signal }: ProcessExit): string {
  return signal ? `The server was ended by ${signal}.` : `The server exited with code ${code}.`;
}
