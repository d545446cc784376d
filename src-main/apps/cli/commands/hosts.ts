import { formatCount } from '@shared/format';
import { Option } from 'commander';
import { type HostInput, hostInputOf, MOST_RESULTS } from '../../../analysis/hosts/input';
import { predict } from '../../../analysis/hosts/predict';
import type { Profile } from '../../../analysis/hosts/profile';
import { PROFILES } from '../../../analysis/hosts/profile-list';
import { withTokens } from '../../../analysis/hosts/tokens';
import { startTokenizer } from '../../../analysis/tokens/count';
import { OpenedRecording } from '../../../recording/store/opened-recording';
import type { Recording } from '../../../recording/store/recording';
import type { CliCommand } from '../command';
import { EXIT, type ExitCode, UsageError } from '../errors';
import { findServer } from '../find-server';
import { type FailOn, fails, hostCases, hostsJson, printHosts } from '../hosts-report';
import { writeJunit } from '../junit';
import type { LiveRun } from '../live-hosts';
import { checkOutputs } from '../outputs';
import { isPathOperand } from '../server-command';
import { addServerOptions, collect } from '../server-options';
import { printJson, warn } from '../terminal';
import { closingAfter, type ConnectOptions, createConnection } from '../with-server';

interface HostsOptions extends ConnectOptions {
  host?: string[];
  as?: string;
  live?: boolean;
  hostCommand?: string;
  failOn: FailOn;
  junit?: string;
}

type Reporter = (input: HostInput) => Promise<LiveRun>;

const IDS = PROFILES.map(({ id }) => id).join(', ');

export const command: CliCommand<HostsOptions> = {
  define: (hosts) =>
    addServerOptions(
      hosts.argument('[file]', 'a recording, in place of a server; its results are checked too'),
    )
      .option('--host <id>', `only this one; repeatable (${IDS})`, collect)
      .option('--as <name>', 'the server’s name in the host’s configuration')
      .option('--live', 'run the installed hosts against a stand-in model, in place of their profiles')
      .option('--host-command <path>', 'the program of the one --host, for --live')
      .addOption(
        new Option('--fail-on <status>', 'exit with 1 for a tool or result that fares this badly')
          .choices(['rejected', 'altered'])
          .default('rejected'),
      )
      .option('--junit <file>', 'write a JUnit report too')
      .option('--json', 'print JSON'),

  ownsOperand: isPathOperand,

  async run({ args: [file], options, serverCommand }) {
    checkOutputs(file, options);
    const reporter = await reporterFor(options);
    if (options.as === '') throw new UsageError('--as needs a name.');
    const server = await findServer(options, serverCommand);
    startTokenizer();
    if (file !== undefined && !server) return reportOnFile(file, reporter, options);
    if (file !== undefined || !server)
      throw new UsageError(
        'Name either a recording or a server: FILE, -- COMMAND [ARG]..., --url URL or --server NAME.',
      );
    const connection = createConnection(server, options);
    return closingAfter(connection, async () => {
      const conversation = await connection.open();
      const { problem } = await conversation.list('tools');
      await connection.close();
      if (problem === undefined) return report(connection.recording, reporter, options);
      warn(`error: The tools could not be listed, so no host gets them. ${problem}`, 'red');
      return EXIT.no;
    });
  },
};

function profileOf(id: string): Profile {
  const profile = PROFILES.find((each) => each.id === id);
  if (!profile) throw new UsageError(`There is no host named ${id}. The hosts: ${IDS}`);
  return profile;
}

async function reporterFor({ host, live, hostCommand }: HostsOptions): Promise<Reporter> {
  const ids = host && [...new Set(host)];
  const profiles = ids?.map(profileOf);
  if (!live && hostCommand !== undefined) throw new UsageError('--host-command needs --live.');
  if (!live) return async (input) => ({ hosts: await predict(input, profiles) });
  const { hostsToRun, runHosts } = await import('../live-hosts');
  const installed = await hostsToRun(ids, hostCommand);
  return (input) => runHosts(installed, input);
}

async function reportOnFile(file: string, reporter: Reporter, options: HostsOptions): Promise<ExitCode> {
  const recording = await OpenedRecording.open(file);
  try {
    await recording.load();
    for (const notice of recording.notices) warn(`warning: ${notice}`, 'yellow');
    return await report(recording, reporter, options);
  } finally {
    await recording.close();
  }
}

async function report(recording: Recording, reporter: Reporter, options: HostsOptions): Promise<ExitCode> {
  const { as: serverName = recording.header.server.name, json, junit, failOn } = options;
  const input = hostInputOf(recording, serverName, MOST_RESULTS);
  if (!input) throw new UsageError(`${recording.path} has no complete list of tools.`);
  if (input.results.length === MOST_RESULTS)
    warn(`note: Only the newest ${formatCount(MOST_RESULTS)} results are checked.`, 'yellow');
  const run = await reporter(input);
  if (run.code !== undefined && run.hosts.length === 0) return run.code;
  const hosts = await withTokens(run.hosts);
  if (json) printJson(hostsJson(hosts, serverName));
  else printHosts(hosts, serverName, (options.live ? hosts[0] : input)?.results.length ?? 0);
  if (junit)
    await writeJunit(junit, { name: `wirelens hosts ${serverName}`, cases: hostCases(hosts, failOn) });
  return run.code ?? (hosts.some((host) => fails(host, failOn)) ? EXIT.no : EXIT.done);
}
