// What a replay has to ask before it starts: leave to run a recording's command, and its masked secrets.
import type { RecordingHeader } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import {
  launchFacts,
  maskedSecrets,
  recordedServer,
  runsCode,
  withInheritedSecrets,
  withSecrets,
} from '../../workflows/replay/recorded-server';
import { askLine } from './ask-line';
import { UsageError } from './errors';
import { findServer } from './find-server';
import { type ServerOptions } from './server-options';
import { tableText } from './table';
import { hasTerminal, warn } from './terminal';

const NAME_ONE = 'name a server: -- COMMAND [ARG]... last on the line, --url URL or --server NAME';

/** The server that the command line names, or else the recording's own, confirmed and with its secrets. */
export async function serverToReplayOn(
  header: RecordingHeader,
  options: ServerOptions & { yes?: boolean },
  serverCommand: string[],
): Promise<ServerConfig> {
  const named = await findServer(options, serverCommand);
  if (named) return named;
  const recorded = await recordedServer(header);
  const server = recorded && (await findServer(options, [], process.cwd(), recorded.server));
  if (!server) throw new UsageError(`The recording does not say how to reach its server, so ${NAME_ONE}.`);
  warn('The server, as the recording names it:', 'bold');
  const facts = launchFacts(header).map(([label, value]) => [`${label}:`, value]);
  for (const line of tableText(facts, { indent: 2 })) warn(line);
  if (recorded.savedAs) warn(`  Its settings and secrets come from the saved server "${recorded.savedAs}".`);
  if (!options.yes && hasTerminal()) {
    if (!/^y/i.test((await askLine('Run the calls on it? [y/N]'))?.trim() ?? ''))
      throw new UsageError('Nothing was run.');
  } else if (!options.yes && runsCode(server))
    throw new UsageError(
      `This would run code that the recording names. Pass --yes to allow that, or ${NAME_ONE}.`,
    );
  else if (!options.yes && (header.server.login ?? header.server.tls))
    throw new UsageError(
      `The recording’s authorization or TLS settings decide where your credentials go. Pass --yes to allow that, or ${NAME_ONE}.`,
    );
  return unmasked(withInheritedSecrets(server));
}

async function unmasked(server: ServerConfig): Promise<ServerConfig> {
  const masked = maskedSecrets(server);
  if (masked.length > 0 && !hasTerminal())
    throw new UsageError(
      `The recording holds ${masked.map(({ place }) => place).join(', ')} only masked. Give each with its option (--env, --header, --token or --client-secret), or ${NAME_ONE}.`,
    );
  const secrets: Record<string, string> = {};
  for (const { place, masked: shape } of masked) {
    const typed = await askLine(`Secret for ${place} (${shape}):`, { secret: true });
    if (typed === undefined) throw new UsageError('Nothing was run.');
    secrets[place] = typed;
  }
  return withSecrets(server, secrets);
}
