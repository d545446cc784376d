// `wirelens hosts --live`: what the user's own hosts send, in place of what their profiles predict.
import { DIALECT_LABELS } from '@shared/hosts';
import type { HostReport } from '@shared/host-report';
import type { HostInput } from '../../analysis/hosts/input';
import { withOutputChecks } from '../../analysis/hosts/output-checks';
import { PROFILES } from '../../analysis/hosts/profile-list';
import { hostReport } from '../../analysis/hosts/report';
import { planLaunch } from '../../connect/transports/process/launch-plan';
import { ConnectionError } from '../../connect/transports/transport';
import { LAUNCHES, type LiveHostId } from './launches';
import { measuredReport, plannedCalls } from './measured-report';
import { HostRunError, type InstalledHost, runHost } from './run-host';

export { HostRunError, type InstalledHost };

export const LIVE_HOST_IDS = Object.keys(LAUNCHES) as LiveHostId[];
/** Each takes a turn of the conversation, and a long one would make the host compact it. */
export const MOST_LIVE_RESULTS = 20;

/**
 * Those of `ids` that can be run and are on the PATH. It starts none of them. `command` is the program of the
 * one host in `ids`. Throws a `HostRunError`.
 */
export async function installedHosts(
  ids: string[] = LIVE_HOST_IDS,
  command?: string,
): Promise<InstalledHost[]> {
  const wanted = LIVE_HOST_IDS.filter((id) => ids.includes(id));
  if (command !== undefined && (wanted.length !== 1 || ids.length !== 1))
    throw new HostRunError(`Name the one host that ${command} is: ${LIVE_HOST_IDS.join(', ')}.`);
  const found = await Promise.all(
    wanted.map(async (id) => {
      try {
        const { resolved, env } = await planLaunch({
          command: command ?? LAUNCHES[id].program,
          minimalEnv: true,
        });
        return [{ id, label: DIALECT_LABELS[id], command: resolved, searchPath: env.PATH ?? '' }];
      } catch (error) {
        if (!(error instanceof ConnectionError)) throw error;
        if (command !== undefined) throw new HostRunError(error.message);
        return [];
      }
    }),
  );
  return found.flat();
}

/** To show before anything is started. */
export function describeLiveRun(hosts: InstalledHost[]): string {
  return [
    'This starts:',
    ...hosts.map(({ label, command }) => `  ${label}: ${command}`),
    'Each gets a fresh home, no variable of yours but PATH, a dummy key, and on loopback a stand-in model and a mock of the recording.',
    'Your configuration, your login and the real server are not used.',
  ].join('\n');
}

/** Throws a `HostRunError`, or the signal's reason. */
export async function runLiveHost(
  host: InstalledHost,
  whole: HostInput,
  signal?: AbortSignal,
): Promise<HostReport> {
  const input = { ...whole, results: whole.results.slice(-MOST_LIVE_RESULTS) };
  const profile = PROFILES.find(({ id }) => id === host.id);
  if (!profile) throw new HostRunError(`${host.label} has no profile.`);
  const predicted = hostReport(await withOutputChecks(input, [host.id]), profile);
  const run = await runHost(host, input, (tools) => plannedCalls(input, predicted, tools), signal);
  return measuredReport(input, predicted, run, host.command);
}
