// The server under test: one call at a time, and a fresh start after one that may have left it broken.
import { clip, messageOf } from '@shared/format';
import type { Outcome } from '@shared/outcome';
import type { RecordedConnection } from '../../api/wiring';
import { callParams } from '../../connect/client/call-params';
import type { Conversation } from '../../connect/client/conversation';
import { NoResponse } from '../../connect/client/sent-frame';
import { flowAt } from '../../recording/flows/flows';
import { stderrSeqsOf } from '../../recording/flows/stderr';
import { textOf } from '../../recording/store/payload';
import { type Symptom, symptomsOf } from './symptoms';

const STDERR_LINES = 12;

export interface Trial {
  args: string;
  seq: number;
  outcome: Outcome;
  symptoms: Symptom[];
  stderr: string[];
  /** It was given up on, with no sign that it had hung. */
  overran: boolean;
}

/** No further call can be made. With `toolOnly`, another tool may still take some. */
export class Halt extends Error {
  constructor(
    message: string,
    readonly toolOnly = false,
  ) {
    super(message);
  }
}

export class Target {
  /** This tool's arguments since the server last started. */
  history: Trial[] = [];
  private stale = false;
  /** The tools that have reported progress. */
  private readonly longRunning = new Set<string>();

  constructor(
    readonly connection: RecordedConnection,
    private readonly signal: AbortSignal,
    /** Nobody chose the timeout. It is shorter than a host's, so a long-running tool is not failed by it. */
    private readonly isDefaultTimeout: boolean,
  ) {}

  /** Set once the server has gone. */
  get crash(): (Symptom & { stderr: string[] }) | undefined {
    const { status, failure } = this.connection;
    if (status !== 'failed' || !failure || failure.stage === 'recording') return undefined;
    const stderr = (failure.evidence ?? []).flatMap((item) => item.split('\n'));
    return { kind: 'crash', message: failure.message, stderr: stderr.slice(-2 * STDERR_LINES) };
  }

  /** Throws a `Halt`. */
  async call(tool: string, args: string): Promise<Trial> {
    const { connection, signal } = this;
    const conversation = await this.ready();
    const call = conversation.call(
      'tools/call',
      callParams(conversation, { method: 'tools/call', name: tool, args }),
    );
    let overran = false;
    // The first cancels a task, and the second stops waiting for it.
    const cancel = (): void => void [call.cancel(), call.cancel()];
    // Progress holds the timeout off, for ever if the server likes.
    const limit = setTimeout(() => ((overran = true), cancel()), 2 * call.deadline.milliseconds);
    signal.addEventListener('abort', cancel, { signal: call.signal });
    const error = await call.outcome.then(
      () => undefined,
      (thrown: unknown) => thrown,
    );
    clearTimeout(limit);
    await connection.findings.settled();
    this.checkStopped();
    const flow = connection.recording.writer.failure ? undefined : flowAt(connection.recording, call.seq);
    if (!flow) throw new Halt(connection.recording.writer.failure ?? 'A request could not be recorded.');
    if (flow.httpStatus === 429) throw new Halt('The server limits requests (HTTP 429).');
    if (error instanceof NoResponse && error.failure.stage === 'authorization')
      throw new Halt(error.message, true);

    const { crash } = this;
    const { outcome } = flow;
    if (flow.progress) this.longRunning.add(tool);
    overran ||= outcome === 'timeout' && this.isDefaultTimeout && this.longRunning.has(tool);
    const symptoms = overran ? [] : symptomsOf(flow, connection.findings);
    const lines = stderrSeqsOf(flow)
      .slice(-STDERR_LINES)
      .map((seq) => connection.recording.read(seq));
    const trial: Trial = {
      args,
      seq: call.seq,
      outcome,
      symptoms: crash ? [{ kind: 'crash', message: crash.message }] : symptoms,
      stderr: crash?.stderr ?? lines.map((line) => clip(line?.type === 'stderr' ? textOf(line) : '', 500)),
      overran: overran || flow.interruption?.cause === 'limit',
    };
    // It may be stuck, or respond late, during the next call.
    this.stale = outcome === 'timeout' || overran || trial.symptoms[0]?.kind === 'crash';
    this.history.push(trial);
    return trial;
  }

  restartNext(): void {
    this.stale = true;
  }

  private checkStopped(): void {
    if (this.signal.aborted) throw new Halt('The run was stopped.');
  }

  private async ready(): Promise<Conversation> {
    const { connection } = this;
    this.checkStopped();
    try {
      if (!this.stale && connection.status !== 'failed') return await connection.ready();
      this.stale = false;
      this.history = [];
      const conversation = await connection.open();
      // The list gives mirrored headers, task support and the output schema.
      await conversation.list('tools', this.signal);
      this.checkStopped();
      return conversation;
    } catch (error) {
      this.checkStopped();
      this.stale = true;
      throw new Halt(`The server did not come back. ${messageOf(error)}`);
    }
  }
}
