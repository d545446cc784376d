import type { Input } from '@shared/api';
import type { HostLosses } from '@shared/api/hosts';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { perSession } from './per-session';
import { useSession } from './session-context';
import { useEngine } from './use-engine';

/** The hosts that the user does not care about. One that a later version adds is shown. */
export const useHiddenHosts = create(
  persist<{ hidden: string[] }>(() => ({ hidden: [] }), { name: 'hosts' }),
);

/** The server's name in the hosts' configuration. */
export const hostsCallIt = perSession<{ as?: string }>({}, 'hosts-call-it');

export function useHostChoice(): Input<'hostTable'> {
  const { id: session } = useSession();
  return { session, hidden: useHiddenHosts(({ hidden }) => hidden), as: hostsCallIt.useOf(session).as };
}

export function useHostLosses(): HostLosses | undefined {
  const choice = useHostChoice();
  return useEngine('hostLosses', choice, { topic: `lists:${choice.session}` }).data;
}
