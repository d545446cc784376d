import { create } from 'zustand';
import { keepAcrossReloads } from '../ui/remember';

interface PerSession<State> {
  useOf: (session: string) => State;
  of: (session: string) => State;
  change: (session: string, change: Partial<State>) => void;
}

/** A view's state, apart for each session. Under the name `keptAs` it outlives a reload of the page. */
export function perSession<State extends object>(initial: State, keptAs?: string): PerSession<State> {
  const useStates = create<Record<string, State>>(() => ({}));
  if (keptAs) keepAcrossReloads(keptAs, useStates);
  return {
    useOf: (session) => useStates((states) => states[session] ?? initial),
    of: (session) => useStates.getState()[session] ?? initial,
    change: (session, change) =>
      useStates.setState((states) => ({ [session]: { ...(states[session] ?? initial), ...change } })),
  };
}
