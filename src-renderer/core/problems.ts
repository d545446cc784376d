import { messageOf } from '@shared/format';
import { create } from 'zustand';

/** The last action that failed. The shell shows it until it is dismissed. */
export const useProblem = create<{ message?: string }>(() => ({}));

/** Runs an action for an event handler, so that a failure is shown and not lost. */
export function attempt(action: Promise<unknown>): void {
  action.catch((error: unknown) => useProblem.setState({ message: messageOf(error) }));
}
