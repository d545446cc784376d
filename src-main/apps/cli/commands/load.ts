import { formatCount, formatDuration, plural } from '@shared/format';
import { stringifyExact } from '@shared/json/exact';
import { dig } from '@shared/json/values';
import { LOAD_DEFAULTS, LOAD_LIMITS, type LoadReport } from '@shared/load';
import { readSchema } from '@shared/schema/read';
import { Option } from 'commander';
import { RecordedConnection } from '../../../api/wiring';
import { LoadRefused, LoadTest } from '../../../workflows/load/load-test';
import { watchFindings } from '../../../workflows/load/run-findings';
import type { CliCommand } from '../command';
import { EXIT, type ExitCode, UsageError } from '../errors';
import { requireServer } from '../find-server';
import { reportFindings } from '../finding-report';
import { printLoad } from '../load-report';
import { positiveNumber, wholeNumber } from '../option-values';
import { addServerOptions } from '../server-options';
import { clearStatus, showStatus } from '../status-line';
import { hasTerminal, printJson, warn } from '../terminal';
import { terminalGuide } from '../terminal-guide';
import {
  isPair,
  noteUnknownArguments,
  readArguments,
  typeArguments,
  unknownArguments,
} from '../tool-arguments';
import { closingAfter, type ConnectOptions, savedMutes } from '../with-server';

interface LoadOptions extends ConnectOptions {
  args?: string;
  concurrency?: number;
  connections?: number;
  rate?: number;
  duration?: number;
  calls?: number;
  maxP99?: number;
  maxErrors?: number;
  yes?: boolean;
}

function breaches({ latencyMs, errorCount }: LoadReport, { maxP99, maxErrors }: LoadOptions): string[] {
  return [
    maxP99 !== undefined &&
      (latencyMs?.p99 ?? Infinity) > maxP99 &&
      `p99 is ${latencyMs ? `${latencyMs.p99} ms` : 'not known'}, and --max-p99 is ${maxP99} ms.`,
    errorCount > (maxErrors ?? Infinity) &&
      `${plural(errorCount, 'call')} failed, and --max-errors is ${maxErrors}.`,
  ].filter((breach) => breach !== false);
}

export const command: CliCommand<LoadOptions> = {
  define: (load) =>
    addServerOptions(
      load
        .argument('<tool>')
        .argument('[arguments...]', 'as for call; ${n} is the call’s number and ${uuid} a new UUID'),
    )
      .option('--args <json|@file>', 'the arguments as one JSON object')
      .option(
        '--concurrency <count>',
        `the most calls in flight (default: ${LOAD_DEFAULTS.concurrency}, or ${LOAD_DEFAULTS.concurrencyWithRate} with --rate)`,
        wholeNumber(1, LOAD_LIMITS.concurrency),
      )
      .option(
        '--connections <count>',
        'spread them over this many (default: 1)',
        wholeNumber(1, LOAD_LIMITS.connections),
      )
      .option(
        '--rate <per-second>',
        'send on a schedule, and time each call from when it was due',
        positiveNumber(LOAD_LIMITS.calls),
      )
      .option(
        '--duration <seconds>',
        `how long to send (default: ${LOAD_DEFAULTS.seconds})`,
        positiveNumber(LOAD_LIMITS.seconds),
      )
      .addOption(
        new Option('--calls <count>', 'how many to send')
          .argParser(wholeNumber(1, LOAD_LIMITS.calls))
          .conflicts('duration'),
      )
      .option(
        '--max-p99 <ms>',
        'exit with 1 if the 99th percentile is higher',
        positiveNumber(LOAD_LIMITS.seconds * 1000),
      )
      .option('--max-errors <count>', 'exit with 1 if more calls fail', wholeNumber(0, LOAD_LIMITS.calls))
      .option('--yes', 'call a tool that is not marked read-only')
      .option('--json', 'print JSON'),

  ownsOperand: isPair,

  async run({ args: [tool = '', ...pairs], options, serverCommand }) {
    const given = await readArguments(pairs, options.args);
    const [server, muted] = [await requireServer(options, serverCommand), await savedMutes(options)];
    if (server.tls?.skipVerification) warn('warning: The server’s certificate is not verified.', 'yellow');
    const connections: RecordedConnection[] = [];
    const reported = new Map<string, number>();
    const addConnection = (): RecordedConnection => {
      const connection = new RecordedConnection(server, {
        record: connections.length === 0 ? options.record : undefined,
        replaceOnClose: true,
        onNotice: (message) => warn(`note: ${message}`, 'yellow'),
        loginGuide: hasTerminal() ? terminalGuide() : undefined,
      });
      connection.findings.mute(muted);
      reportFindings(connection.findings, reported);
      connections.push(connection);
      return connection;
    };
    const first = addConnection();
    let test: LoadTest | undefined;
    let found: ReturnType<typeof watchFindings> | undefined;
    let stopped = false;

    const measure = async (): Promise<LoadReport | undefined> => {
      // One after the other, so that an authorization is asked for once.
      for (let count = 0; count < (options.connections ?? 1); count++) {
        await (await (count === 0 ? first : addConnection()).open()).list('tools');
        if (stopped) return undefined;
      }
      const schema = readSchema(JSON.stringify(dig(first.conversation?.tool(tool), 'inputSchema')));
      noteUnknownArguments(tool, unknownArguments(given, schema), schema);
      const { concurrency, rate, duration: seconds, calls } = options;
      const args = stringifyExact(typeArguments(given, schema));
      found = watchFindings(connections.map(({ findings }) => findings));
      try {
        test = new LoadTest(
          connections,
          { tool, args, concurrency, rate, seconds, calls },
          {
            confirmed: options.yes === true,
            hint: 'To call it anyway, add --yes.',
            onSample: ({ seconds: passed, callsPerSecond }) =>
              showStatus(
                `${formatDuration(passed * 1000)}: ${plural(test?.measurements.calls ?? 0, 'call')}, ${formatCount(Math.round(callsPerSecond))} a second, ${plural(test?.measurements.errorCount ?? 0, 'error')}`,
              ),
          },
        );
      } catch (error) {
        throw error instanceof LoadRefused ? new UsageError(error.message) : error;
      }
      return test.report.finally(clearStatus);
    };

    let report: LoadReport | undefined;
    let code: ExitCode;
    try {
      code = await closingAfter(
        first,
        async () => {
          report = await measure();
          await Promise.all(connections.map(({ findings }) => findings.settled()));
          return report?.ended?.cause === 'connection' ? EXIT.connection : EXIT.done;
        },
        () => {
          stopped = true;
          test?.stop();
        },
      );
    } finally {
      await Promise.all(connections.slice(1).map((connection) => connection.finish()));
    }
    report ??= await test?.report;
    if (!report) return code;

    const findings = connections.flatMap((each, at) =>
      each.findings.list().map((finding) => ({ ...finding, connection: at + 1 })),
    );
    const recordings = connections.map(({ recording }) => recording.path);
    const broken = breaches(report, options);
    if (options.json) printJson(JSON.stringify({ ...report, findings, recordings }, undefined, 2));
    else printLoad(report, (await found?.()) ?? [], recordings);
    for (const breach of broken) warn(`error: ${breach}`, 'red');
    return code === EXIT.done && broken.length > 0 ? EXIT.no : code;
  },
};
