import type { RunningView } from '@shared/api/serving';
import { type Fetched, useEngine } from './use-engine';
import { useSession } from './session-context';

export function useRunning(): Fetched<RunningView[]> {
  return useEngine('running', {}, { topic: 'recordings' });
}

/** The tap or mock that is writing the recording on screen. */
export function useWriter(): RunningView | undefined {
  const { path } = useSession();
  return useRunning().data?.find((running) => running.path === path);
}
