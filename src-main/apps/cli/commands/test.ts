import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/format';
import { visible } from '@shared/visible';
import { Option } from 'commander';
import { exitCodeAfter, onStopSignal } from '../../../platform/signals';
import { fileNameOf, RECORDING_EXTENSION } from '../../../recording/store/library';
import { testFileJsonSchema } from '../../../workflows/test/definition';
import { findTestFiles } from '../../../workflows/test/files';
import { type PlannedTest, planTests } from '../../../workflows/test/plan';
import { type RunOptions, runTests } from '../../../workflows/test/run';
import { TestFileError } from '../../../workflows/test/test-file-error';
import type { CliCommand, Invocation } from '../command';
import { EXIT, type ExitCode, UsageError } from '../errors';
import { findServer, writtenServer } from '../find-server';
import { writeJunit, writeReport } from '../junit';
import { checkOutputs } from '../outputs';
import { mutesOf } from '../replay-findings';
import { isPathOperand } from '../server-command';
import { addServerOptions, collect, type ServerOptions } from '../server-options';
import { hasTerminal, print, printJson, warn } from '../terminal';
import { terminalGuide } from '../terminal-guide';
import { printSummary, printTest, runJson, testCase } from '../test-report';

interface TestOptions extends ServerOptions, Pick<RunOptions, 'failOn' | 'mute'> {
  environment?: string;
  grep?: string;
  watch?: boolean;
  junit?: string;
  html?: string;
  json?: boolean;
  schema?: boolean;
}

type Signals = Required<Pick<RunOptions, 'signal' | 'forceSignal'>>;

export const command: CliCommand<TestOptions> = {
  define(test) {
    addServerOptions(test.argument('[path...]', 'test files, or folders of *.wirelens.yaml (default: .)'))
      .option('--environment <name>', 'use this one of each file’s environments')
      .option('--grep <text>', 'run only the tests with this in their name')
      .option('--watch', 'run again when a test file or the server’s code changes')
      .addOption(
        new Option('--fail-on <severity>', 'a finding this severe fails its test')
          .choices(['error', 'warning', 'never'])
          .default('error'),
      )
      .option('--mute <rule>', 'leave a rule out of --fail-on; repeatable', collect)
      .option('--junit <file>', 'write a JUnit report')
      .option('--html <file>', 'write an HTML report')
      .option('--json', 'print the results as JSON')
      .option('--schema', 'print the JSON Schema of a test file, and run nothing');
    const record = test.options.find(({ long }) => long === '--record');
    Object.assign(record ?? {}, {
      flags: '--record <folder>',
      description: 'put each test’s recording here',
    });
    return test;
  },

  ownsOperand: isPathOperand,

  async run(given) {
    if (given.options.schema) {
      printJson(testFileJsonSchema().trimEnd());
      return EXIT.done;
    }
    const invocation = { ...given, args: given.args.length > 0 ? given.args : ['.'] };
    const [stop, force] = [new AbortController(), new AbortController()];
    const stopListening = onStopSignal((signal) => {
      if (stop.signal.aborted) return force.abort();
      warn('Stopping after any cleanup. Stop it again to skip that.', 'yellow');
      stop.abort(exitCodeAfter(signal));
    });
    const signals = { signal: stop.signal, forceSignal: force.signal };
    try {
      const code = given.options.watch
        ? await watch(invocation, signals)
        : await runOnce(await plan(invocation), given.options, signals);
      return stop.signal.aborted ? (stop.signal.reason as ExitCode) : code;
    } finally {
      stopListening();
    }
  },
};

async function plan({ args, options, serverCommand }: Invocation<TestOptions>): Promise<PlannedTest[]> {
  try {
    checkOutputs(undefined, options, await findTestFiles(args));
    const { environment, grep } = options;
    const server = await findServer(options, serverCommand);
    const tests = await planTests(args, { server, environment, grep });
    // Options such as --timeout and --env apply to a file's own server too.
    for (const test of server ? [] : tests)
      test.server = (await writtenServer(options, [], undefined, test.server)) ?? test.server;
    return tests;
  } catch (error) {
    throw error instanceof TestFileError ? new UsageError(error.message) : error;
  }
}

async function runOnce(tests: PlannedTest[], options: TestOptions, signals: Signals): Promise<ExitCode> {
  const { record, json } = options;
  if (tests.some(({ server }) => server.tls?.skipVerification))
    warn('warning: The server’s certificate is not verified.', 'yellow');
  try {
    if (record !== undefined) mkdirSync(record, { recursive: true });
  } catch (error) {
    throw new UsageError(`--record takes a folder: ${messageOf(error)}`);
  }
  const run = await runTests(tests, {
    ...signals,
    failOn: options.failOn,
    mute: await mutesOf(options),
    connectionOptions: ({ name }, index) => ({
      record: record && join(record, `${index + 1}-${fileNameOf(name)}${RECORDING_EXTENSION}`),
      loginGuide: hasTerminal() ? terminalGuide() : undefined,
      onNotice: (message) => warn(`note: ${message}`, 'yellow'),
    }),
    onEvent(event) {
      const { file = '' } = tests[event.index] ?? {};
      if (json) return;
      if (event.type === 'test-start' && file !== tests[event.index - 1]?.file) print([visible(file), 'dim']);
      if (event.type === 'test-end') printTest(event.result);
    },
  });
  if (run.stopped) return EXIT.no;
  if (json) printJson(runJson(run));
  else printSummary(run);
  if (options.junit)
    await writeJunit(options.junit, { name: 'wirelens test', cases: run.tests.map(testCase) });
  if (options.html)
    await writeReport(
      options.html,
      'HTML',
      (await import('../../../workflows/test/html-report')).testsHtml(run),
    );
  if (run.tests.some(({ connectionFailure }) => connectionFailure?.stage === 'config')) return EXIT.usage;
  if (run.tests.some(({ status }) => status === 'error')) return EXIT.connection;
  return run.tests.every(({ status }) => status === 'passed') ? EXIT.done : EXIT.no;
}

/** A mistake in a file is told and waited out. A change during a run starts the next one after it. */
async function watch(invocation: Invocation<TestOptions>, signals: Signals): Promise<ExitCode> {
  const { watchTests } = await import('../../../workflows/test/watch');
  await findTestFiles(invocation.args).catch((error: Error) => Promise.reject(new UsageError(error.message)));
  let wake: ((path?: string) => void) | undefined;
  signals.signal.addEventListener('abort', () => wake?.());
  while (!signals.signal.aborted) {
    const changed = new Promise<string | undefined>((resolve) => (wake = resolve));
    const tests = await plan(invocation).catch((error: unknown) => {
      if (!(error instanceof UsageError)) throw error;
      warn(`error: ${error.message}`, 'red');
      return [];
    });
    const watcher = watchTests(invocation.args, tests, {
      changed: (path) => wake?.(path),
      failed: (problem) => warn(`warning: ${problem}`, 'yellow'),
    });
    try {
      await watcher.ready;
      if (tests.length > 0) await runOnce(tests, invocation.options, signals);
      if (!signals.signal.aborted) warn('Waiting for a change.', 'dim');
      const path = await changed;
      if (path) warn(`\n${path} has changed.`, 'dim');
    } finally {
      await watcher.close();
    }
  }
  return EXIT.done;
}
