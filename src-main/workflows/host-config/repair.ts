// Taps and mocks in hosts' files that no longer start, or that name an installation, which an upgrade can delete.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { listServers } from '../../connect/config/saved-servers';
import { environmentFor } from '../../connect/transports/process/environment';
import { launcherFolder } from '../../proxy/tap/entry-launcher';
import { startOfEntry } from '../../proxy/tap/host-entry';
import { type Configuration, findConfigurations, readConfigFile } from './read-config';
import type { EntryPlace } from './tap-edit';

export interface StaleEntry {
  name: string;
  place: EntryPlace;
  /** Why it does not start. Undefined for one that still does. */
  fault?: string;
}

const START_LIMIT_MS = 20_000;

/** The files in hosts' usual places and in `folder`, and those that saved servers came from. */
export async function knownConfigurations(folder: string): Promise<Configuration[]> {
  const found = await findConfigurations(folder);
  const others = new Set(
    (await listServers().catch(() => [])).flatMap(({ server }) => server?.source?.file ?? []),
  );
  for (const { file = '' } of found) others.delete(file);
  const read = await Promise.all([...others].map((file) => readConfigFile(file).catch(() => [])));
  return [...found, ...read.flat()];
}

/** Only this data folder's own launcher is ever run, and only as Wirelens wrote it. */
async function launcherFault(command: string, script: string): Promise<string | undefined> {
  if (command !== '/bin/sh' && dirname(command) !== launcherFolder()) return undefined;
  const options = { env: environmentFor({ minimalEnv: true }), timeout: START_LIMIT_MS, windowsHide: true };
  return promisify(execFile)(command, [script, '--version'], options).then(
    () => undefined,
    () => `${script} finds no Wirelens to run`,
  );
}

export async function staleEntries(configurations: Configuration[]): Promise<StaleEntry[]> {
  const stale: StaleEntry[] = [];
  const tried = new Map<string, string | undefined>();
  for (const { name, server } of configurations.flatMap(({ servers }) => servers)) {
    const { command, args = [], source } = server ?? {};
    const start = command === undefined ? undefined : startOfEntry(command, args);
    if (!command || !start || !source?.file || !source.path) continue;
    const { script, isLauncher } = start;
    // Node cannot look into the packaged app's archive.
    const gone = [command, script?.replace(/(?<=\.asar)[\\/].*/, '')].find(
      (path) => path && !existsSync(path),
    );
    const key = `${command}\n${script}`;
    if (!gone && script && dirname(script) === launcherFolder() && !tried.has(key))
      tried.set(key, await launcherFault(command, script));
    const fault = gone ? `${gone} is gone` : tried.get(key);
    if (fault || !isLauncher)
      stale.push({ name, place: { host: source.host, file: source.file, path: source.path }, fault });
  }
  return stale;
}
