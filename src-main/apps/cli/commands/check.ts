import type { CheckReport } from '@shared/api/findings';
import { Option } from 'commander';
import { Check } from '../../../workflows/probe/check';
import { coverageOf, probeVerdicts } from '../../../workflows/probe/coverage';
import { addHostFindings } from '../../../workflows/probe/host-findings';
import { readinessOf } from '../../../workflows/probe/readiness';
import { diagnosisSteps } from '../../../connect/diagnosis/steps';
import type { Findings } from '../../../analysis/rules/findings';
import { compareWithLock, type Definitions, definitionsIn } from '../../../analysis/lock/definitions';
import { readLock } from '../../../analysis/lock/lock-file';
import { latencyOf } from '../../../analysis/rules/latency';
import { PROBE } from '../../../analysis/rules/checks/probe-requests';
import { findingsView, RULE_INFO } from '../../../analysis/rules/views';
import { toolTokens } from '../../../analysis/tokens/count';
import { openWithFindings } from '../../../api/wiring';
import { catalogOf } from '../../../recording/flows/list-view';
import { connectionState } from '../../../recording/flows/peer';
import { checkCases, checkJson, type CheckOutcome, hasFailed, printCheck } from '../check-report';
import type { CliCommand } from '../command';
import { EXIT, type ExitCode, UsageError } from '../errors';
import { reportFailure } from '../failure-report';
import { findServer } from '../find-server';
import { reportSteps } from '../finding-report';
import { writeJunit } from '../junit';
import { checkOutputs } from '../outputs';
import { isPathOperand } from '../server-command';
import { addServerOptions, collect } from '../server-options';
import { printJson, warn } from '../terminal';
import { closingAfter, type ConnectOptions, createConnection, savedMutes } from '../with-server';

interface CheckOptions extends ConnectOptions {
  failOn: 'error' | 'warning';
  junit?: string;
  mute?: string[];
  lock?: string;
}

export const command: CliCommand<CheckOptions> = {
  define: (check) =>
    addServerOptions(check.argument('[file]', 'a recording, in place of a server'))
      .addOption(
        new Option('--fail-on <severity>', 'exit with 1 for a finding this severe')
          .choices(['error', 'warning'])
          .default('error'),
      )
      .option('--mute <rule>', 'leave a rule out; repeatable', collect)
      .option('--lock <file>', 'exit with 1 if a definition differs from this lock file')
      .option('--junit <file>', 'write a JUnit report too')
      .option('--json', 'print JSON'),

  ownsOperand: isPathOperand,

  async run({ args: [file], options, serverCommand }) {
    checkOutputs(file, options);
    const { mute = [] } = options;
    const unknown = mute.find((rule) => !RULE_INFO.has(rule));
    if (unknown !== undefined)
      throw new UsageError(
        `There is no rule named ${unknown}. The rules: ${[...RULE_INFO.keys()].join(', ')}`,
      );
    const locked = options.lock === undefined ? undefined : await readLock(options.lock);
    const server = await findServer(options, serverCommand);
    if (file !== undefined && !server) return checkFile(file, options, locked);
    if (file !== undefined || !server)
      throw new UsageError(
        'Name either a recording or a server: FILE, -- COMMAND [ARG]..., --url URL or --server NAME.',
      );

    const muted = [...mute, ...(await savedMutes(options))];
    const connection = createConnection(server, options, 'check');
    const { findings } = connection;
    findings.mute(muted);
    const check = new Check(connection);
    let interrupted = false;
    const job = async (): Promise<ExitCode> => {
      const report = await check.run();
      if (interrupted) return EXIT.connection;
      await connection.close();
      const code = await conclude(findings, report, options, locked);
      if (!report.failure) return code;
      reportSteps(diagnosisSteps(connection.recording, report.failure));
      reportFailure(report.failure);
      return EXIT.connection;
    };
    return closingAfter(connection, job, () => {
      interrupted = true;
      check.stop();
    });
  },
};

async function checkFile(file: string, options: CheckOptions, locked?: Definitions): Promise<ExitCode> {
  const { recording, findings } = await openWithFindings(file);
  try {
    findings.mute(options.mute ?? []);
    await recording.load();
    for (const notice of recording.notices) warn(`warning: ${notice}`, 'yellow');
    const { peer, failure } = connectionState(recording);
    if (failure) warn(`note: The recorded connection failed. ${failure.message}`, 'yellow');
    const report = {
      path: file,
      protocolVersion: peer?.protocolVersion,
      probes: [],
      revisions: [],
      readiness: readinessOf(recording),
    };
    return await conclude(findings, report, options, locked);
  } finally {
    await recording.close();
  }
}

async function conclude(
  findings: Findings,
  report: CheckReport,
  { json, junit, failOn }: CheckOptions,
  locked?: Definitions,
): Promise<ExitCode> {
  const { recording } = findings;
  await findings.finish();
  await addHostFindings(findings);
  const { groups, problem } = findingsView(findings, Infinity);
  const { view, items } = catalogOf(recording, 'tools');
  const tokens = await toolTokens(items);
  const tools = view.items.map(({ name, size }, at) => ({ name, bytes: size, tokens: tokens[at] ?? null }));
  const probes = probeVerdicts(report.probes, findings);
  const outcome: CheckOutcome = {
    ...report,
    probes,
    coverage: coverageOf(findings, probes),
    groups,
    tools,
    latency: latencyOf(recording).filter(({ method }) => method !== PROBE.method),
    failOn,
    lock: locked && compareWithLock(locked, definitionsIn(recording)),
  };
  if (problem) warn(`warning: ${problem}`, 'yellow');
  if (json) printJson(checkJson(outcome));
  else printCheck(outcome);
  if (junit)
    await writeJunit(junit, {
      name: `wirelens check ${recording.header.server.name}`,
      cases: checkCases(outcome),
    });
  return hasFailed(outcome) ? EXIT.no : EXIT.done;
}
