import { formatCount } from '@shared/format';
import { Option } from 'commander';
import { hostInputOf, MOST_RESULTS } from '../../../analysis/hosts/input';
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
import { checkOutputs } from '../outputs';
import { addServerOptions, collect } from '../server-options';
import { printJson, warn } from '../terminal';
import { closingAfter, type ConnectOptions, createConnection } from '../with-server';

interface HostsOptions extends ConnectOptions {
  host?: string[];
  as?: string;
  failOn: FailOn;
  junit?: string;
}

const IDS = PROFILES.map(({ id }) => id).join(', ');

export const command: CliCommand<HostsOptions> = {
  define: (hosts) =>
    addServerOptions(
      hosts.argument('[file]', 'a recording, in place of a server; its results are checked too'),
    )
      .option('--host <id>', `only this one; repeatable (${IDS})`, collect)
      .option('--as <name>', 'the server’s name in the host’s configuration')
      .addOption(
        new Option('--fail-on <status>', 'exit with 1 for a tool or result that fares this badly')
          .choices(['rejected', 'altered'])
          .default('rejected'),
      )
      .option('--junit <file>', 'write a JUnit report too')
      .option('--json', 'print JSON'),

  async run({ args: [file], options, serverCommand }) {
    checkOutputs(file, options);
    const profiles = options.host ? [...new Set(options.host)].map(profileOf) : PROFILES;
    if (options.as === '') throw new UsageError('--as needs a name.');
    const server = await findServer(options, serverCommand);
    startTokenizer();
    if (file !== undefined && !server) return reportOnFile(file, profiles, options);
    if (file !== undefined || !server)
      throw new UsageError(
        'Name either a recording or a server: FILE, -- COMMAND [ARG]..., --url URL or --server NAME.',
      );
    const connection = createConnection(server, options);
    return closingAfter(connection, async () => {
      const conversation = await connection.open();
      const { problem } = await conversation.list('tools');
      await connection.close();
      if (problem === undefined) return report(connection.recording, profiles, options);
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

async function reportOnFile(file: string, profiles: Profile[], options: HostsOptions): Promise<ExitCode> {
  const recording = await OpenedRecording.open(file);
  try {
    await recording.load();
    for (const notice of recording.notices) warn(`warning: ${notice}`, 'yellow');
    return await report(recording, profiles, options);
  } finally {
    await recording.close();
  }
}

async function report(recording: Recording, profiles: Profile[], options: HostsOptions): Promise<ExitCode> {
  const { as: serverName = recording.header.server.name, json, junit, failOn } = options;
  const input = hostInputOf(recording, serverName, MOST_RESULTS);
  if (!input) throw new UsageError(`${recording.path} has no complete list of tools.`);
  if (input.results.length === MOST_RESULTS)
    warn(`note: Only the newest ${formatCount(MOST_RESULTS)} results are checked.`, 'yellow');
  const hosts = await withTokens(await predict(input, profiles));
  if (json) printJson(hostsJson(hosts, serverName));
  else printHosts(hosts, serverName, input.results.length);
  if (junit)
    await writeJunit(junit, { name: `wirelens hosts ${serverName}`, cases: hostCases(hosts, failOn) });
  return hosts.some((host) => fails(host, failOn)) ? EXIT.no : EXIT.done;
}
