// `wirelens hosts --live`
import type { HostReport } from '@shared/host-report';
import type { HostInput } from '../../analysis/hosts/input';
import { exitCodeAfter, onStopSignal } from '../../platform/signals';
import {
  describeLiveRun,
  HostRunError,
  type InstalledHost,
  installedHosts,
  LIVE_HOST_IDS,
  runLiveHost,
} from '../../workflows/hosts/live';
import { EXIT, type ExitCode, UsageError } from './errors';
import { warn } from './terminal';

export interface LiveRun {
  hosts: HostReport[];
  /** Set if not every host was run to its end. */
  code?: ExitCode;
}

/** Starts nothing. A host that was named has to be there. */
export async function hostsToRun(ids: string[] | undefined, command?: string): Promise<InstalledHost[]> {
  const able: string[] = LIVE_HOST_IDS;
  const unable = ids?.find((id) => !able.includes(id));
  if (unable !== undefined) throw new UsageError(`--live cannot run ${unable}. It runs ${able.join(', ')}.`);
  const hosts = await installedHosts(ids, command).catch((error: unknown) => {
    throw error instanceof HostRunError ? new UsageError(error.message) : error;
  });
  const missing = (ids ?? able).filter((id) => !hosts.some((host) => host.id === id));
  if (missing.length > 0 && (ids || hosts.length === 0))
    throw new UsageError(
      `Not on the PATH: ${missing.join(', ')}. Name a program with --host ID --host-command PATH.`,
    );
  return hosts;
}

/** One after another. A host that fails is named, and the others still run. */
export async function runHosts(installed: InstalledHost[], input: HostInput): Promise<LiveRun> {
  warn(describeLiveRun(installed));
  const run: LiveRun = { hosts: [] };
  const stop = new AbortController();
  const stopListening = onStopSignal((signal) => {
    run.code = exitCodeAfter(signal);
    stop.abort();
  });
  try {
    for (const host of installed)
      try {
        warn(`Running ${host.label}…`, 'dim');
        run.hosts.push(await runLiveHost(host, input, stop.signal));
      } catch (error) {
        if (stop.signal.aborted) break;
        if (!(error instanceof HostRunError)) throw error;
        warn(`error: ${error.message}`, 'red');
        run.code = EXIT.usage;
      }
  } finally {
    stopListening();
  }
  return run;
}
