import { statSync } from 'node:fs';
import { messageOf } from '@shared/format';
import { FUZZ_DEFAULTS, MAX_FUZZ_RUNS, MAX_FUZZ_SEED } from '@shared/fuzz';
import { FuzzError, Fuzzer } from '../../../workflows/fuzz/fuzzer';
import { saveFailure } from '../../../workflows/fuzz/save';
import type { CliCommand } from '../command';
import { EXIT, type ExitCode, UsageError } from '../errors';
import { requireServer } from '../find-server';
import { fuzzJson, printFuzz, progressLine, type SavedFailures } from '../fuzz-report';
import { wholeNumber } from '../option-values';
import { checkOutputs } from '../outputs';
import { addServerOptions, collect } from '../server-options';
import { hasTerminal, printJson, warn } from '../terminal';
import { terminalGuide } from '../terminal-guide';
import { closingAfter, type ConnectOptions, savedMutes } from '../with-server';

interface FuzzCommandOptions extends ConnectOptions {
  tool?: string[];
  runs?: number;
  seed?: number;
  maxTime?: number;
  save?: string;
}

export const command: CliCommand<FuzzCommandOptions> = {
  define(fuzz) {
    const { randomRuns, maxSeconds, timeoutSeconds } = FUZZ_DEFAULTS;
    addServerOptions(fuzz);
    for (const option of fuzz.options)
      if (option.long === '--timeout')
        option.description = option.description.replace(/\d+/, String(timeoutSeconds));
    return fuzz
      .option(
        '--tool <name>',
        'call this tool, even if it is not read-only, and no other; repeatable',
        collect,
      )
      .option(
        '--runs <count>',
        `the most calls for each tool (default: every boundary case and ${randomRuns} random ones)`,
        wholeNumber(1, MAX_FUZZ_RUNS),
      )
      .option('--seed <number>', 'repeat an earlier run', wholeNumber(0, MAX_FUZZ_SEED))
      .option(
        '--max-time <seconds>',
        `the time for each tool (default: ${maxSeconds})`,
        wholeNumber(1, 86_400),
      )
      .option('--save <folder>', 'write each failure there as a test file')
      .option('--json', 'print JSON');
  },

  async run({ options, serverCommand }) {
    checkOutputs(undefined, options);
    if (
      options.save !== undefined &&
      (options.save === '' || statSync(options.save, { throwIfNoEntry: false })?.isFile())
    )
      throw new UsageError('--save takes a folder.');
    const [server, muted] = [await requireServer(options, serverCommand), await savedMutes(options)];
    if (server.tls?.skipVerification) warn('warning: The server’s certificate is not verified.', 'yellow');
    const progress = progressLine();
    const fuzzer = new Fuzzer(server, {
      tools: options.tool,
      runs: options.runs,
      seed: options.seed,
      maxSeconds: options.maxTime,
      onProgress: progress.show,
      connection: {
        record: options.record,
        replaceOnClose: true,
        onNotice: (message) => warn(`note: ${message}`, 'yellow'),
        loginGuide: hasTerminal() ? terminalGuide() : undefined,
      },
    });
    fuzzer.connection.findings.mute(muted);
    const job = async (): Promise<ExitCode> => {
      const report = await fuzzer
        .run()
        .catch((error: unknown) =>
          Promise.reject(error instanceof FuzzError ? new UsageError(error.message) : error),
        )
        .finally(progress.clear);
      const saved: SavedFailures = new Map();
      let notSaved: string | undefined;
      try {
        for (const failure of report.failures)
          if (options.save) saved.set(failure, await saveFailure(fuzzer, failure, options.save));
      } catch (error) {
        notSaved = messageOf(error);
      }
      if (options.json) printJson(fuzzJson(report, saved));
      else printFuzz(report, saved);
      if (notSaved) warn(`error: Not every failure was saved: ${notSaved}`, 'red');
      if (report.failures.length > 0) return EXIT.no;
      if (fuzzer.halted) return EXIT.connection;
      if (report.tools.length > 0) return EXIT.done;
      throw new UsageError(
        report.skipped.length > 0
          ? 'No tool was called, because none is known to be read-only. Name one with --tool NAME.'
          : 'No tool was called, because the server lists none.',
      );
    };
    // After a signal, what was found so far is still reported.
    let running: Promise<ExitCode> | undefined;
    const code = await closingAfter(
      fuzzer.connection,
      () => (running = job()),
      () => fuzzer.stop(),
    );
    await running?.catch(() => {});
    return code;
  },
};
