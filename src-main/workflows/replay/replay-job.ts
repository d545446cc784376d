import type { ReplayView, StepDetail } from '@shared/api/replay';
import { messageOf } from '@shared/format';
import type { Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import type { Step } from '../../analysis/diff/plan';
import { RecordedConnection } from '../../api/wiring';
import { suggestedRules } from '../../analysis/diff/classify';
import { shownReplacements } from '../../analysis/diff/known-changes';
import { sideBySide } from '../../analysis/diff/side-by-side';
import type { Recording } from '../../recording/store/recording';
import { ConnectionError } from '../../connect/transports/transport';
import { Replay } from './replay';

const STEPS_PER_MS = 20;

/** A replay that the window drives: it can pause between steps, and stays readable after its end. */
export class ReplayJob {
  state: ReplayView['state'] = 'paused';
  readonly replay: Replay;
  private failure?: Failure;
  private ignored: string[] = [];
  private running?: Promise<void>;
  private readonly connection: RecordedConnection;
  /** The steps that are still to run, the next one last. */
  private readonly waiting: Step[];
  private progressTimer?: NodeJS.Timeout;

  /** `chosen` are the ones of `steps` that are to run. */
  constructor(
    private readonly baseline: Recording,
    steps: Step[],
    chosen: Step[],
    server: ServerConfig,
    private readonly changed: () => void,
  ) {
    this.waiting = chosen.toReversed();
    this.connection = new RecordedConnection(server, { source: 'replay' });
    this.replay = new Replay(baseline, steps, this.connection);
  }

  go(pause: boolean): void {
    if (this.state !== 'paused') return;
    this.state = 'running';
    this.running = this.run(pause);
    this.changed();
  }

  async stop(): Promise<void> {
    await this.replay.stop();
    await this.running;
    this.end();
  }

  async close(): Promise<void> {
    await this.stop();
    await this.connection.finish();
  }

  view(): ReplayView {
    this.followIgnored();
    const { results, connection } = this.replay;
    return {
      state: this.state,
      target: connection.server.name,
      current: this.state === 'ended' ? undefined : this.waiting.at(-1)?.number,
      results: Object.fromEntries(
        [...results].map(([number, { status, message, beforeMs, afterMs }]) => [
          number,
          { status, message, beforeMs, afterMs },
        ]),
      ),
      failure: this.failure,
      suggested: this.state === 'running' ? [] : suggestedRules([...results.values()]),
      path: connection.recording.path,
    };
  }

  /** Undefined for a step that has not run. */
  detail(number: number): StepDetail | undefined {
    this.followIgnored();
    const result = this.replay.results.get(number);
    if (!result?.sent) return undefined;
    const { before, after } = this.replay.responses(result.step);
    return {
      ...sideBySide(before, after, result.differences),
      replaced: shownReplacements(result.replaced),
    };
  }

  private followIgnored(): void {
    const { ignoredPaths } = this.baseline.annotations;
    if (ignoredPaths !== this.ignored) this.replay.ignore((this.ignored = ignoredPaths));
  }

  private async run(pause: boolean): Promise<void> {
    const { replay, waiting } = this;
    try {
      for (let step = waiting.at(-1); step && !replay.stopped; step = waiting.at(-1)) {
        await replay.run(step);
        // What a stop cut short is no result.
        if (replay.stopped) replay.results.delete(step.number);
        waiting.pop();
        this.showProgress();
        if (pause && !step.skip) break;
      }
    } catch (error) {
      const failure: Failure =
        error instanceof ConnectionError ? error.failure : { stage: 'recording', message: messageOf(error) };
      if (!replay.stopped) this.failure = failure;
      waiting.length = 0;
    }
    if (waiting.length === 0) await replay.stop();
    if (replay.stopped) return this.end();
    this.state = 'paused';
    this.changed();
  }

  /** A view costs time by the number of steps, so a long replay has rarer views, and stays linear. */
  private showProgress(): void {
    if (this.progressTimer) return;
    this.progressTimer = setTimeout(() => {
      this.progressTimer = undefined;
      this.changed();
    }, this.replay.steps.length / STEPS_PER_MS).unref();
  }

  private end(): void {
    const { writer } = this.replay.connection.recording;
    if (this.state !== 'ended') {
      writer.flush();
      writer.file.finish();
    }
    this.state = 'ended';
    this.changed();
  }
}
