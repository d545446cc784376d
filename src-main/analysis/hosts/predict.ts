import { setImmediate } from 'node:timers/promises';
import type { HostReport } from '@shared/host-report';
import type { HostInput } from './input';
import { withOutputChecks } from './output-checks';
import type { Profile } from './profile';
import { PROFILES } from './profile-list';
import { hostReport } from './report';

/** Each profile's report, without tokens. It yields between profiles, so that the window's engine keeps responding. */
export async function predict(input: HostInput, profiles: Profile[] = PROFILES): Promise<HostReport[]> {
  const checked = await withOutputChecks(
    input,
    profiles.map(({ id }) => id),
  );
  const hosts: HostReport[] = [];
  for (const profile of profiles) {
    await setImmediate();
    hosts.push(hostReport(checked, profile));
  }
  return hosts;
}
