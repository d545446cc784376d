import { basename } from 'node:path';
import { formatCount, plural } from '@shared/format';
import { Option } from 'commander';
import { copyRecording } from '../../../workflows/export/output-file';
import { type FailOn, findingCases, mutesOf, type RuleFailure, watchFindings } from '../replay-findings';
import { planSteps, type Step } from '../../../analysis/diff/plan';
import { saveIgnored } from '../../../analysis/diff/saved-rules';
import type { Recording } from '../../../recording/store/recording';
import { Replay, type StepResult, unreached } from '../../../workflows/replay/replay';
import { ConnectionError } from '../../../connect/transports/transport';
import { askLine } from '../ask-line';
import type { CliCommand, Invocation } from '../command';
import { addIgnoreOption, readRecording, suggestIgnoring } from '../difference-report';
import { EXIT, type ExitCode, UsageError } from '../errors';
import { reportFailure } from '../failure-report';
import { writeJunit } from '../junit';
import { checkOutputs } from '../outputs';
import { serverToReplayOn } from '../replay-consent';
import { junitCase, planLine, printResult, resultsJson, summaryLine, titleOf } from '../replay-report';
import { collect } from '../server-options';
import { hasTerminal, print, printJson, warn } from '../terminal';
import { addConnectOptions, closingAfter, type ConnectOptions, createConnection } from '../with-server';

interface ReplayOptions extends ConnectOptions {
  ignore?: string[];
  saveIgnores?: boolean;
  junit?: string;
  yes?: boolean;
  list?: boolean;
  only?: string[];
  step?: boolean;
  accept?: string;
  failOn?: FailOn;
  mute?: string[];
}

const STEPS_LISTED = 200;

export const command: CliCommand<ReplayOptions> = {
  define: (replay) =>
    addIgnoreOption(addConnectOptions(replay.argument('<file>', 'a recording')))
      .option('--save-ignores', 'add the --ignore paths to the recording, for every later replay')
      .option('--junit <file>', 'write a JUnit report')
      .addOption(
        new Option('--fail-on <severity>', 'also exit with 1 for a finding this severe').choices([
          'error',
          'warning',
        ]),
      )
      .option('--mute <rule>', 'leave a rule out of --fail-on; repeatable', collect)
      .option('-y, --yes', 'run the recording’s own server without asking')
      .option('--list', 'list the calls, and send nothing')
      .option(
        '--only <steps>',
        'run these alone: numbers such as 2,5-7, a name or a method; repeatable',
        collect,
      )
      .option('--step', 'ask before each call')
      .option('--accept <file>', 'save this run there, as the new baseline'),

  async run(invocation) {
    const { args, options } = invocation;
    const [file = ''] = args;
    checkOutputs(file, options);
    if (options.step && !hasTerminal())
      throw new UsageError('--step needs a terminal. In a script, use --only.');
    const baseline = await readRecording(file);
    try {
      const steps = planSteps(baseline);
      const chosen = options.only ? select(steps, options.only) : steps;
      if (options.list) return list(chosen, options);
      if (chosen.every(({ skip }) => skip))
        throw new UsageError(`${file} has no call with a response to run again.`);
      announce(chosen);
      return await replayOn(baseline, steps, chosen, invocation);
    } finally {
      await baseline.close();
    }
  },
};

function select(steps: Step[], only: string[]): Step[] {
  const words = only.flatMap((text) => (/^[\d, -]+$/.test(text) ? text.split(',') : [text]));
  const chosen = new Set(
    words.flatMap((word) => {
      const [, from, to = from] = /^\s*(\d+)(?:-(\d+))?\s*$/.exec(word) ?? [];
      const found = steps.filter(({ number, name, method }) =>
        from ? number >= Number(from) && number <= Number(to) : word === name || word === method,
      );
      if (found.length === 0) throw new UsageError(`--only "${word}" matches no call. --list shows them.`);
      return found;
    }),
  );
  return steps.filter((step) => chosen.has(step));
}

function list(steps: Step[], { json }: ReplayOptions): ExitCode {
  const described = steps.map(({ number, method, name, mayWrite, skip }) => ({
    step: number,
    method,
    name: name || null,
    readOnly: !mayWrite,
    skipped: skip !== undefined,
  }));
  if (json) printJson(JSON.stringify({ steps: described }));
  else for (const step of steps) print(planLine(step));
  return EXIT.done;
}

function announce(steps: Step[]): void {
  const risky = steps.filter(({ mayWrite, skip }) => mayWrite && !skip).length;
  warn(`${plural(steps.length, 'call')}, of which ${formatCount(risky)} may change things:`, 'bold');
  for (const step of steps.slice(0, STEPS_LISTED)) warn(planLine(step), step.mayWrite ? 'yellow' : 'dim');
  if (steps.length > STEPS_LISTED) warn('--list shows the rest.', 'dim');
}

async function replayOn(
  baseline: Recording,
  steps: Step[],
  chosen: Step[],
  { options, serverCommand }: Invocation<ReplayOptions>,
): Promise<ExitCode> {
  const server = await serverToReplayOn(baseline.header, options, serverCommand);
  const ignored = [...baseline.annotations.ignoredPaths, ...(options.ignore ?? [])];
  if (options.saveIgnores) saveIgnored(baseline, ignored);
  const muted = await mutesOf(options);
  const connection = createConnection(server, options, 'replay');
  const finishFindings = options.failOn && watchFindings(connection.findings, options.failOn, muted);
  saveIgnored(connection.recording, ignored);
  const replay = new Replay(baseline, steps, connection);
  replay.ignore(ignored);
  const results: StepResult[] = [];
  let findings: RuleFailure[] | undefined;
  const job = async (): Promise<ExitCode> => {
    await runSteps(replay, chosen, options, results);
    if (results.some(({ status }) => status === 'failed')) connection.recording.keepEarlier();
    await connection.close();
    findings = await finishFindings?.();
    return EXIT.done;
  };
  const interrupted = await closingAfter(connection, job, () => (replay.stopped = true));
  if (interrupted !== EXIT.done) return interrupted;

  if (options.json) printJson(resultsJson(results, findings));
  else {
    const broken = findings ? `, ${plural(findings.length, 'rule')} broken` : '';
    print([summaryLine(results) + broken, 'bold']);
  }
  if (options.junit)
    await writeJunit(options.junit, {
      name: basename(baseline.path),
      cases: [...results.map(junitCase), ...findingCases(findings)],
    });
  suggestIgnoring(results);
  if (results.some(({ status }) => status === 'failed')) {
    if (options.accept) warn('A run with a failed call is not saved as a baseline.', 'yellow');
    return EXIT.connection;
  }
  if (findings?.length || results.some(({ status }) => status === 'not sent')) {
    const why = findings?.length ? 'a finding at the --fail-on level' : 'a call that was not sent';
    if (options.accept) warn(`A run with ${why} is not saved as a baseline.`, 'yellow');
    return EXIT.no;
  }
  if (options.accept === undefined)
    return results.some(({ status }) => status === 'different') ? EXIT.no : EXIT.done;
  await copyRecording(connection.recording.path, options.accept);
  warn(`This run is saved as ${options.accept}.`);
  return EXIT.done;
}

async function runSteps(
  replay: Replay,
  steps: Step[],
  options: ReplayOptions,
  results: StepResult[],
): Promise<void> {
  let asks = options.step;
  for (const [position, step] of steps.entries()) {
    const choice = asks ? await askLine(`Send ${step.number} ${titleOf(step)}? [Yes/skip/all/quit]`) : '';
    if (choice === undefined || /^q/i.test(choice)) return;
    if (/^a/i.test(choice)) asks = false;
    else if (!/^(y|$)/i.test(choice)) continue;
    try {
      const result = await replay.run(step);
      if (replay.stopped) return;
      results.push(result);
      if (!options.json) printResult(result);
    } catch (error) {
      if (!(error instanceof ConnectionError)) throw error;
      if (!replay.stopped) reportFailure(error.failure);
      for (const left of steps.slice(position)) results.push(unreached(left, error.failure));
      return;
    }
  }
}
