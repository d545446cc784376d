// One test, on a connection and in a recording of its own.
import { clip } from '@shared/format';
import type { ExactValue } from '@shared/json/exact';
import type { Failure } from '@shared/records';
import type { TestFailure, TestResult, TestStepResult } from '@shared/test-results';
import type { RecordedConnection } from '../../api/wiring';
import type { Conversation } from '../../connect/client/conversation';
import { applyLogLevel } from '../../connect/client/log-level';
import { ConnectionError } from '../../connect/transports/transport';
import { textOf as payloadText } from '../../recording/store/payload';
import { summaries } from '../../recording/store/summaries';
import type { ToolUse } from './coverage';
import type { PlannedTest } from './plan';
import { runStep, titleOf } from './run-step';
import { sendStep } from './send-step';
import { linger } from './server-fault';
import type { TestStep } from './test-file';
import { fill, type Lookup } from './variables';

export interface TestOptions {
  /** The least severe finding that fails a test. By default `error`. */
  failOn?: 'error' | 'warning' | 'never';
  mute?: string[];
  /** Cancels the call under way. That test's cleanup still runs. */
  signal?: AbortSignal;
  /** Ends the cleanup too. */
  forceSignal?: AbortSignal;
}

const MOST_STDERR_LINES = 20;

export class TestRunner {
  private readonly steps: TestStepResult[] = [];
  /** For each step that was sent, the last record before it. */
  private readonly starts = new Map<TestStepResult, number>();
  private readonly failures: TestFailure[] = [];
  private readonly saved = new Map<string, ExactValue>();
  /** What the steps so far were to save. Such a name never falls back to `vars`, which may name another record. */
  private readonly toSave = new Set<string>();
  /** The records of the runner's own request for the tools, where it was refused. */
  private readonly refusedList = new Set<number | undefined>();
  /** Steps that may send a bad request on purpose. */
  private readonly mayBeWrong = new Set<TestStepResult>();
  private connectionFailure?: Failure;
  private endOfSteps = Infinity;

  constructor(
    private readonly test: PlannedTest,
    private readonly connection: RecordedConnection,
    private readonly options: TestOptions,
    private readonly onStep: (step: TestStepResult) => void,
  ) {}

  async run(use: ToolUse): Promise<TestResult> {
    const { test, connection, options, steps } = this;
    const started = performance.now();
    const close = (): void => void connection.close();
    const closeIfConnecting = (): void => (this.starts.size === 0 ? close() : undefined);
    options.forceSignal?.addEventListener('abort', close);
    options.signal?.addEventListener('abort', closeIfConnecting);
    connection.findings.mute(options.mute ?? []);
    try {
      this.connectionFailure = await this.open();
      for (const step of test.steps) await this.take(step, false);
      if (test.steps.at(-1)?.error === 'allowed') await this.watchForCrash();
      for (const step of test.cleanup) await this.take(step, true);
      this.endOfSteps = this.lastSeq();
      await connection.close();
      await connection.findings.finish();
      this.addFindings();
      this.addStderr();
      use.add(connection.recording);
    } finally {
      options.forceSignal?.removeEventListener('abort', close);
      options.signal?.removeEventListener('abort', closeIfConnecting);
      await connection.finish();
    }
    const stopped = options.signal?.aborted || options.forceSignal?.aborted;
    const has = (status: string): boolean => steps.some((step) => step.status === status);
    const failed = this.failures.length > 0 || has('failed') || has('skipped');
    return {
      file: test.file,
      line: test.line,
      name: test.name,
      status: stopped
        ? 'stopped'
        : this.connectionFailure || has('error')
          ? 'error'
          : failed
            ? 'failed'
            : 'passed',
      durationMs: performance.now() - started,
      recording: connection.recording.path,
      steps,
      failures: this.failures,
      connectionFailure: stopped ? undefined : this.connectionFailure,
    };
  }

  private async open(): Promise<Failure | undefined> {
    try {
      const conversation = await this.connection.open();
      await applyLogLevel(conversation, this.connection.server.logLevel).catch((error: Error) =>
        this.failures.push({ line: this.test.line, message: error.message }),
      );
      await this.listTools(conversation);
      return undefined;
    } catch (error) {
      if (error instanceof ConnectionError) return error.failure;
      throw error;
    }
  }

  /** As a host does: the list gives the output schemas, the mirrored headers and the coverage. */
  private async listTools(conversation: Conversation): Promise<void> {
    if (!conversation.peer?.capabilities.tools) return;
    const { flows } = await sendStep(conversation, { kind: 'list', target: 'tools' });
    for (const { seq, endSeq, outcome } of flows) if (outcome !== 'ok') this.refusedList.add(seq).add(endSeq);
    await this.connection.ready();
  }

  private async take(step: TestStep, cleanup: boolean): Promise<void> {
    const { connection, options, saved } = this;
    const { line } = step;
    const result: TestStepResult = {
      line,
      title: titleOf(step),
      cleanup,
      status: 'skipped',
      failures: [],
      stderr: [],
    };
    result.skipReason = this.whySkipped(step, cleanup);
    if (result.skipReason === undefined) {
      this.starts.set(result, this.lastSeq());
      if (step.error || step.kind === 'send') this.mayBeWrong.add(result);
      const signal = cleanup ? options.forceSignal : options.signal;
      try {
        // After a crash, a cleanup still has to reach what the server stored.
        if (cleanup && connection.status === 'failed') await connection.open();
        Object.assign(result, await runStep(step, { connection, lookup: this.lookup, saved, signal }));
      } catch (error) {
        if (!(error instanceof ConnectionError)) throw error;
        const { message, advice } = error.failure;
        Object.assign(result, {
          status: 'error',
          failures: [{ line, message, advice, seq: this.lastSeq() }],
        });
      }
      if (signal?.aborted && result.status === 'error')
        Object.assign(result, { status: 'skipped', skipReason: 'The run was stopped.', failures: [] });
    }
    for (const { name } of step.save) this.toSave.add(name);
    this.steps.push(result);
    this.onStep(result);
  }

  /** A fuzzed call may take the server down just after its response. */
  private async watchForCrash(): Promise<void> {
    const step = this.steps.at(-1);
    if (step?.status !== 'passed') return;
    await linger(this.connection);
    const { status, failure } = this.connection;
    if (status !== 'failed' || !failure) return;
    step.status = 'failed';
    step.failures.push({
      line: step.line,
      seq: this.lastSeq(),
      message: `After its response: ${failure.message}`,
    });
  }

  private readonly lookup: Lookup = (name) =>
    (this.toSave.has(name) ? this.saved : this.test.variables).get(name);

  private whySkipped(step: TestStep, cleanup: boolean): string | undefined {
    const { signal, forceSignal } = this.options;
    if (forceSignal?.aborted || (signal?.aborted && (!cleanup || this.starts.size === 0)))
      return 'The run was stopped.';
    if (this.connectionFailure) return 'There is no connection.';
    if (!cleanup)
      return (this.steps.at(-1)?.status ?? 'passed') === 'passed' ? undefined : 'An earlier step failed.';
    let lacking: string | undefined;
    const checks = [...step.expect, ...step.save].flatMap((each) => Object.values(each) as ExactValue[]);
    fill([step.target, step.args ?? null, step.answers, checks], (name) => {
      if (this.toSave.has(name) && !this.saved.has(name)) lacking ??= name;
      return null;
    });
    return lacking && `\${${lacking}} was not saved.`;
  }

  private lastSeq(): number {
    const { recording } = this.connection;
    return recording.seqAt(recording.count - 1);
  }

  private addFindings(): void {
    const { failOn = 'error' } = this.options;
    const { findings } = this.connection;
    if (failOn === 'never') return;
    if (findings.fault)
      this.failures.push({ line: this.test.line, message: `The findings are incomplete. ${findings.fault}` });
    const starts = [...this.starts];
    for (const { rule, severity, side, message, fix, seq } of findings.list()) {
      if ((severity !== 'error' && severity !== failOn) || this.refusedList.has(seq)) continue;
      const [step] = (seq <= this.endOfSteps && starts.findLast(([, start]) => start < seq)) || [];
      if (side === 'client' && step && this.mayBeWrong.has(step)) continue;
      const failure = {
        line: (step ?? this.test).line,
        message: `Finding (${severity}) ${rule}: ${message}`,
        rule,
        advice: fix,
        seq,
      };
      (step?.failures ?? this.failures).push(failure);
      if (step?.status === 'passed') step.status = 'failed';
    }
  }

  /** Up to the next request, since stderr is a pipe of its own and may arrive after the response. */
  private addStderr(): void {
    const { recording } = this.connection;
    const starts = [...this.starts];
    for (const [position, [step, after]] of starts.entries()) {
      if (step.failures.length === 0) continue;
      const before = (starts[position + 1]?.[1] ?? this.lastSeq()) + 1;
      const records = [...summaries(recording, { kinds: ['stderr'], after, before })].slice(
        -MOST_STDERR_LINES,
      );
      step.stderr = records.flatMap(({ seq }) => {
        const record = recording.read(seq);
        return record?.type === 'stderr' ? clip(payloadText(record), 500) : [];
      });
    }
  }
}
