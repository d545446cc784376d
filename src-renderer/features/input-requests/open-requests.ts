import type { InputRequestView } from '@shared/api/calls';
import { create } from 'zustand';
import { useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';

interface Docking {
  /** The `seq` of the call whose Result is on screen. */
  shownCall?: number;
  /** The request that the user chose to go to, until its card has taken the focus. */
  wanted?: { session: string; id: number };
}

export const useDocking = create<Docking>(() => ({}));

/** Oldest first. */
export function useOpenRequests(): InputRequestView[] {
  const { id: session, live } = useSession();
  return useEngine('inputRequests', live ? { session } : undefined, { topic: `calls:${session}` }).data ?? [];
}
