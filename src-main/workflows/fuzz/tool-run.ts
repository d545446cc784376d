// One tool's calls, and the shrinking of each failure that they find.
import { formatDuration } from '@shared/format';
import {
  FUZZ_DEFAULTS,
  type FuzzedTool,
  type FuzzFailure,
  type FuzzReport,
  type Validity,
} from '@shared/fuzz';
import { parseExact, stringifyExact } from '@shared/json/exact';
import { formatPath } from '@shared/json/text';
import { readSchema } from '@shared/schema/read';
import { exceptionLine } from '@shared/stack-trace';
import { quote } from '../../analysis/rules/rule';
import { validate } from '../../analysis/schema/validate';
import { linger } from '../test/server-fault';
import { Boundaries } from './boundaries';
import { PatternSamples } from './patterns';
import { randomCases } from './random';
import { shrink } from './shrink';
import type { Symptom } from './symptoms';
import { Halt, type Target, type Trial } from './target';
import { TypicalValues } from './typical';

// These are counts and not times, so that a seed gives the same calls on a slower machine.
const MOST = { crashes: 25, waits: 3, shrinkCalls: 200, shrinkWaits: 4, acceptedNotes: 5 };

export interface ToolSettings {
  seed: number;
  /** The most calls. By default every boundary case, and then some random ones. */
  runs?: number;
  maxSeconds?: number;
}

const waited = ({ outcome, overran }: Trial): boolean => outcome === 'timeout' || overran;
const sameFault = (a: Symptom, b: Symptom): boolean => a.kind === b.kind && a.rule === b.rule;

export class ToolRun {
  readonly summary: FuzzedTool;
  shrinking = false;
  private readonly cases: string[];
  /** The failure that stands for the calls that show a symptom. */
  private readonly known = new Map<string, FuzzFailure>();
  private readonly accepted = new Set<string>();
  private readonly counts = { crashes: 0, waits: 0 };
  private readonly endsAt: number;
  private canValidate = true;

  constructor(
    private readonly tool: { name: string; schema: string },
    private readonly target: Target,
    private readonly settings: ToolSettings,
    private readonly report: FuzzReport,
    private readonly onProgress: () => void,
  ) {
    const { seed, runs } = settings;
    const root = readSchema(tool.schema);
    const patterns = new PatternSamples(seed);
    const typical = new TypicalValues(patterns);
    const boundaries = new Boundaries(typical);
    const edges = boundaries.casesFor(root);
    const randomCount = runs === undefined ? FUZZ_DEFAULTS.randomRuns : runs - edges.length;
    const random = randomCases(root, { typical, boundaries }, seed, randomCount);
    this.cases = [...new Set([...edges, ...random])].slice(0, runs);
    this.summary = {
      name: tool.name,
      calls: 0,
      planned: this.cases.length,
      succeeded: 0,
      valid: 0,
      cancelled: 0,
      boundaries: { sent: 0, total: edges.length },
      omissions: [
        ...boundaries.omissions,
        ...[...patterns.unusable]
          .slice(0, 3)
          .map((pattern) => `No strings could be made for the pattern ${quote(pattern)}.`),
      ],
    };
    this.endsAt = Date.now() + this.maxMs;
  }

  /** Throws a `Halt` that concerns the other tools too. */
  async run(): Promise<void> {
    const { summary, target } = this;
    target.history = [];
    try {
      for (const args of this.cases) {
        this.checkBounds();
        await this.send(args);
        this.onProgress();
      }
      const last = target.history.at(-1);
      if (last && !target.crash) {
        await linger(target.connection);
        await this.takeLateCrash(last);
      }
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      summary.stopped = error.message;
      if (!error.toolOnly) throw error;
    }
  }

  private get maxMs(): number {
    return (this.settings.maxSeconds ?? FUZZ_DEFAULTS.maxSeconds) * 1000;
  }

  private checkBounds(): void {
    const { crashes, waits } = this.counts;
    if (crashes >= MOST.crashes) throw new Halt(`Stopped after ${crashes} crashes.`, true);
    if (waits >= MOST.waits) throw new Halt(`Stopped after ${waits} calls that did not end in time.`, true);
    if (Date.now() > this.endsAt)
      throw new Halt(`Stopped at the limit of ${formatDuration(this.maxMs)}.`, true);
  }

  private async send(args: string): Promise<void> {
    const { summary, target, counts } = this;
    const { input, problem } = await this.validity(args);
    const last = target.history.at(-1);
    if (last && last.symptoms[0]?.kind !== 'crash') await this.takeLateCrash(last);
    const trial = await target.call(this.tool.name, args);
    summary.calls++;
    summary.boundaries.sent = Math.min(summary.calls, summary.boundaries.total);
    if (trial.outcome === 'ok') summary.succeeded++;
    if (input === 'valid') summary.valid++;
    if (trial.overran) summary.cancelled++;
    if (waited(trial)) counts.waits++;
    if (trial.overran)
      this.note('The call was cancelled, as it took too long. To wait longer, raise the timeout.', trial);
    if (trial.outcome === 'ok' && problem && trial.symptoms.length === 0) this.noteAccepted(problem, trial);
    for (const symptom of trial.symptoms) await this.take(symptom, trial, input);
  }

  private async takeLateCrash(last: Trial): Promise<void> {
    const { crash } = this.target;
    if (crash)
      await this.take(crash, { ...last, stderr: crash.stderr }, (await this.validity(last.args)).input);
  }

  private async take(symptom: Symptom, trial: Trial, input: Validity): Promise<void> {
    const { kind, rule, message } = symptom;
    if (kind === 'crash') this.counts.crashes++;
    const key = faultKey(symptom, trial, input);
    const known = this.known.get(key);
    if (known) return void known.count++;
    const { args, seq, stderr } = trial;
    const failure: FuzzFailure = {
      tool: this.tool.name,
      kind,
      arguments: args,
      input,
      message,
      rule,
      stderr,
      seq,
      count: 1,
    };
    // It is in the report already, in case the server never comes back.
    this.report.failures.push(failure);
    this.known.set(key, failure);
    this.shrinking = true;
    this.onProgress();
    try {
      await this.narrow(failure);
    } finally {
      this.shrinking = false;
    }
    const twin = [...this.known.values()].find((other) => other !== failure && isTwin(other, failure));
    if (!twin) return;
    twin.count++;
    this.known.set(key, twin);
    this.report.failures.splice(this.report.failures.indexOf(failure), 1);
  }

  /** Sends the arguments again, and then smaller ones. `failure` is always the smallest call that has failed. */
  private async narrow(failure: FuzzFailure): Promise<void> {
    const { target } = this;
    const earlier = target.history.map(({ args }) => args);
    const left = { calls: MOST.shrinkCalls, waits: MOST.shrinkWaits };
    let lingers = false;
    const failsAgain = async (args: string, input: Validity): Promise<boolean> => {
      const trial = await target.call(this.tool.name, args);
      left.calls--;
      if (waited(trial)) left.waits--;
      if (lingers) await linger(target.connection);
      const crash = failure.kind === 'crash' ? target.crash : undefined;
      const symptom = crash ?? trial.symptoms.find((other) => sameFault(other, failure));
      if (!symptom) return false;
      const { stderr } = crash ?? trial;
      const late = crash && trial.outcome !== 'lost' ? ' It had responded to the call.' : '';
      Object.assign(failure, {
        arguments: args,
        input,
        message: symptom.message + late,
        stderr,
        seq: trial.seq,
      });
      return true;
    };

    failure.repeats = await failsAgain(failure.arguments, failure.input);
    if (!failure.repeats && failure.kind === 'crash') {
      lingers = true;
      const culprit = await this.culpritAmong(earlier);
      if (culprit !== undefined)
        failure.repeats = await failsAgain(culprit, (await this.validity(culprit)).input);
    }
    if (!failure.repeats) return;
    const tried = new Set<string>();
    await shrink(parseExact(failure.arguments), async (candidate) => {
      if (left.calls <= 0 || left.waits <= 0 || Date.now() > this.endsAt) return false;
      const args = stringifyExact(candidate);
      if (tried.has(args)) return args === failure.arguments;
      const { input } = await this.validity(args);
      // Valid arguments that shrank to invalid ones would show another fault, and a lesser one.
      const allowed = input === failure.input || input === 'valid' || failure.input === 'invalid';
      tried.add(args);
      return allowed && failsAgain(args, input);
    });
  }

  /** A server may crash a while after it has responded, as on an unhandled rejection. Halving finds the call. */
  private async culpritAmong(calls: string[]): Promise<string | undefined> {
    const { target } = this;
    const crashesOn = async (some: string[]): Promise<boolean> => {
      target.restartNext();
      for (const args of some) {
        await target.call(this.tool.name, args);
        if (target.crash) return true;
      }
      await linger(target.connection);
      return target.crash !== undefined;
    };
    let suspects = calls;
    while (suspects.length > 1 && Date.now() < this.endsAt) {
      const [first, second] = [suspects.slice(0, suspects.length / 2), suspects.slice(suspects.length / 2)];
      suspects = (await crashesOn(first)) ? first : second;
    }
    target.restartNext();
    return suspects.length === 1 ? suspects[0] : undefined;
  }

  private async validity(args: string): Promise<{ input: Validity; problem?: string }> {
    if (!this.canValidate) return { input: 'unknown' };
    const { problems, warnings, unchecked } = await validate(this.tool.schema, args, {
      formats: 'by-dialect',
    });
    if (unchecked) {
      this.canValidate = false;
      this.summary.omissions.push(`The arguments could not all be validated. ${unchecked}`);
    }
    const [first] = problems;
    if (first) return { input: 'invalid', problem: `${formatPath(first.path)} ${first.message}` };
    return { input: unchecked || warnings ? 'unknown' : 'valid' };
  }

  /** One for each value, up to a few. */
  private noteAccepted(problem: string, trial: Trial): void {
    const [path = ''] = problem.replaceAll(/\[\d+\]/g, '').split(' ');
    if (this.accepted.has(path) || this.accepted.size >= MOST.acceptedNotes) return;
    this.accepted.add(path);
    this.note(`Invalid input was accepted: ${problem}.`, trial);
  }

  private note(message: string, trial: Trial): void {
    this.report.notes.push({ tool: this.tool.name, message, arguments: trial.args, seq: trial.seq });
  }
}

/** A crash on valid arguments is another fault than one on invalid ones, or one with another class of exception. */
function faultKey({ kind, rule }: Symptom, { stderr }: Trial, input: Validity): string {
  if (kind !== 'crash' && kind !== 'internal-error') return `${kind} ${rule}`;
  const exception = kind === 'crash' ? exceptionLine(stderr)?.split(/[: ]/)[0] : undefined;
  return `${kind} ${input === 'invalid'} ${exception}`;
}

/** One fault that valid and invalid arguments both reach. An exit code alone does not tell two crashes apart. */
function isTwin(a: FuzzFailure, b: FuzzFailure): boolean {
  if (!sameFault(a, b)) return false;
  if (a.arguments === b.arguments) return true;
  if (a.kind !== 'crash') return a.message === b.message;
  return a.stderr.length > 0 && a.stderr.join() === b.stderr.join();
}
