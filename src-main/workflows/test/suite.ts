// A folder's tests in the window: their latest results, the run under way, and the next one after a change.
import type { TestChoice, TestProgress, TestRunView } from '@shared/api/tests';
import { formatDuration } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { type TestEvent, type TestResult, testsSummary } from '@shared/test-results';
import type { SourceWatch } from '../watch/source-watch';
import { type FolderEntry, TestFolder } from './folder';
import { type PlannedTest, planFile, type PlanOptions } from './plan';
import { runTests } from './run';
import type { Test, TestFile } from './test-file';
import { problemsIn, TestFileError } from './test-file-error';
import { watchTests } from './watch';

export interface SuiteOwner {
  /** The session's own. A recording has none. */
  server(): ServerConfig | undefined;
  muted(): string[];
  filesChanged(): void;
  /** `steps` is how many have ended, in a run that goes on. */
  runChanged(steps?: number): void;
  tested(test: PlannedTest, result: TestResult): void;
}

interface Planned {
  test: PlannedTest;
  entry: FolderEntry;
  position: number;
}

const commandOf = ({ command, args = [] }: ServerConfig): string => JSON.stringify([command, args]);

/** A made test takes its server's variables from the environment. For the session's own command, the session has them. */
function planBeside(file: TestFile, options: PlanOptions, own?: ServerConfig): PlannedTest[] {
  try {
    return planFile(file, options);
  } catch (error) {
    if (!own?.command) throw error;
    const tests = planFile(file, { ...options, env: { ...process.env, ...own.env } });
    if (tests.every(({ server }) => commandOf(server) === commandOf(own))) return tests;
    throw error;
  }
}

export class Suite {
  readonly folder: TestFolder;
  watch = false;
  watchProblem?: string;
  private readonly latest = new Map<string, { progress: TestProgress; text?: string }>();
  private last: Pick<TestRunView, 'summary' | 'problems' | 'coverage'> = { problems: [] };
  private choice?: TestChoice;
  /** The name of the one test that was chosen, since an edit may move it. */
  private chosenName?: string;
  private running?: { done: Promise<void>; stop: AbortController; force: AbortController };
  private isDue = false;
  private watcher: SourceWatch;

  constructor(
    path: string,
    private readonly owner: SuiteOwner,
  ) {
    this.folder = new TestFolder(path);
    this.watcher = this.watchFor([]);
  }

  view(): TestRunView {
    const { running, watch, folder } = this;
    const tests = [...this.latest.values()].flatMap(({ progress, text }) => {
      const entry = folder.entries.get(progress.file);
      const isThere = entry?.file?.tests[progress.position]?.name === progress.name;
      return isThere ? { ...progress, stale: entry.text !== text } : [];
    });
    const state = running ? (running.stop.signal.aborted ? 'stopping' : 'running') : 'idle';
    return { state, watch, tests, ...this.last };
  }

  /** A double press must not send the calls twice. */
  start(choice: TestChoice): void {
    if (this.running) return;
    this.choice = choice;
    this.chosenName = this.folder.entries.get(choice.file ?? '')?.file?.tests[choice.position ?? -1]?.name;
    this.repeat();
  }

  stop(): void {
    const { stop, force } = this.running ?? {};
    this.isDue = false;
    (stop?.signal.aborted ? force : stop)?.abort();
    this.owner.runChanged();
  }

  /** The cleanup of the test under way still runs. */
  async close(): Promise<void> {
    this.watch = this.isDue = false;
    this.running?.stop.abort();
    await this.running?.done;
    await this.watcher.close();
  }

  private repeat(): void {
    const { choice } = this;
    this.isDue = this.running !== undefined;
    if (!choice || this.isDue) return;
    const [stop, force] = [new AbortController(), new AbortController()];
    this.last = { problems: [] };
    const done = this.run(choice, stop.signal, force.signal)
      .catch((error: unknown) => void (this.last = { problems: problemsIn(error) }))
      .finally(() => {
        for (const [key, { progress }] of this.latest)
          if (progress.status === 'waiting' || progress.status === 'running') this.latest.delete(key);
        this.running = undefined;
        this.owner.runChanged();
        if (this.isDue && this.watch) this.repeat();
      });
    this.running = { done, stop, force };
    this.owner.runChanged();
  }

  private async run(choice: TestChoice, signal: AbortSignal, forceSignal: AbortSignal): Promise<void> {
    const planned = await this.plan(choice);
    const tests = planned.map(({ test }) => test);
    const earlier = this.watcher;
    this.watcher = this.watchFor(tests);
    await this.watcher.ready;
    await earlier.close();
    const progresses = planned.map(({ test: { file, line, name }, entry, position }) => {
      const progress: TestProgress = {
        file,
        line,
        name,
        position,
        status: 'waiting',
        steps: [],
        failures: [],
        stale: false,
      };
      this.latest.set(`${position} ${file}`, { progress, text: entry.text });
      return progress;
    });
    let steps = 0;
    const onEvent = (event: TestEvent): void => {
      const progress = progresses[event.index] as TestProgress;
      if (event.type === 'step-end') progress.steps.push(event.step);
      else if (event.type === 'test-end') {
        Object.assign(progress, event.result);
        this.owner.tested(tests[event.index] as PlannedTest, event.result);
      } else {
        Object.assign(progress, { status: 'running', recording: event.recording });
        this.last.summary = `Running ${event.index + 1} of ${tests.length}`;
      }
      this.owner.runChanged(event.type === 'step-end' ? ++steps : steps);
    };
    const mute = choice.here ? this.owner.muted() : [];
    const run = await runTests(tests, { signal, forceSignal, mute, onEvent });
    const ending = run.stopped ? 'the run was stopped' : formatDuration(run.durationMs);
    this.last = {
      problems: [],
      summary: `${testsSummary(run.tests)} · ${ending}`,
      coverage: run.stopped ? undefined : run.coverage,
    };
  }

  /** As on the command line, nothing runs while a chosen file has a mistake. */
  private async plan({ file: path, position, environment, here }: TestChoice): Promise<Planned[]> {
    const entries = (await this.folder.read()).filter((entry) => entry.path === (path ?? entry.path));
    const own = this.owner.server();
    const server = here ? own : undefined;
    const problems = entries.flatMap((entry) => entry.problems);
    const planned = entries.flatMap((entry): Planned[] => {
      const all = entry.file?.tests ?? [];
      const named = all.filter(({ name }) => name === this.chosenName);
      const chosen =
        position === undefined ? all : named.filter((test) => named.length === 1 || test === all[position]);
      try {
        const options = { server, environment, only: (_: string, test: Test) => chosen.includes(test) };
        return (entry.file ? planBeside(entry.file, options, own) : []).map((test) => ({
          test,
          entry,
          position: all.findIndex(({ steps }) => steps === test.steps),
        }));
      } catch (error) {
        problems.push(...problemsIn(error));
        return [];
      }
    });
    if (problems.length === 0 && planned.length === 0) problems.push({ message: 'There is no test to run.' });
    if (problems.length > 0) throw new TestFileError(problems);
    return planned;
  }

  private watchFor(tests: PlannedTest[]): SourceWatch {
    return watchTests([this.folder.path], tests, {
      changed: () => {
        this.owner.filesChanged();
        if (this.watch) this.repeat();
      },
      failed: (problem) => {
        this.watchProblem = problem;
        this.owner.filesChanged();
      },
    });
  }
}
