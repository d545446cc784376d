// `wirelens servers` on the taps and mocks in hosts' files.
import { messageOf } from '@shared/format';
import { refreshLauncher } from '../../proxy/tap/entry-launcher';
import { type Configuration, readConfigFile } from '../../workflows/host-config/read-config';
import { knownConfigurations, staleEntries } from '../../workflows/host-config/repair';
import { UsageError } from './errors';
import { print, warn } from './terminal';

interface Options {
  config?: string;
  yes?: boolean;
}

export function printChange(file: string, diff: string[]): void {
  print([file, 'bold']);
  for (const line of diff) print([line, ({ '+': 'green', '-': 'red' } as const)[line[0] as '+'] ?? 'dim']);
}

/** `given` is the file of `--config`, which may be a pipe that cannot be read again. */
export async function warnOfStaleEntries(given?: Configuration): Promise<void> {
  const stale = await staleEntries(given ? [given] : await knownConfigurations(process.cwd()));
  for (const { name, place, fault } of stale) {
    if (fault) warn(`warning: "${name}" in ${place.file} no longer starts: ${fault}.`, 'yellow');
    else warn(`note: "${name}" in ${place.file} names a Wirelens that an upgrade can move.`);
  }
  if (stale.length > 0) warn(`To see the repair: wirelens servers repair${given ? ' --config FILE' : ''}`);
}

export async function repairEntries({ config, yes }: Options): Promise<void> {
  const { planRepair } = await import('../../workflows/host-config/host-tap');
  refreshLauncher();
  const stale = await staleEntries(
    config ? [await readConfigFile(config)] : await knownConfigurations(process.cwd()),
  );
  if (stale.length === 0) return warn('No tap or mock was found that needs a repair.');
  const failures: string[] = [];
  // One after another, since several may be in one file.
  for (const { name, place } of stale) {
    try {
      const { diff, apply } = await planRepair(place);
      printChange(place.file, diff);
      if (yes) warn(`Repaired "${name}". Restart it in its host. The file as it was: ${await apply()}`);
    } catch (error) {
      failures.push(`"${name}" was not repaired: ${messageOf(error)}`);
    }
  }
  if (failures.length > 0) throw new UsageError(failures.join('\n'));
  if (!yes) warn('No host’s file was changed. Add --yes to make these changes.');
}
