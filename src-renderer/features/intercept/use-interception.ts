import type { ProxyState } from '@shared/api/intercept';
import type { SessionSummary } from '@shared/api/workspace';
import type { InterceptRule } from '@shared/intercept/rule';
import { engine } from '../../core/engine';
import { useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';

/** Whether it is a tap's or a mock's recording that has not ended. */
export const mayIntercept = ({ source, status }: SessionSummary): boolean =>
  (source === 'tap' || source === 'mock') && status !== 'closed' && status !== 'failed';

/** `isRunning` is undefined until the engine has looked. */
export function useInterception(): { data?: ProxyState; error?: string; isRunning?: boolean } {
  const summary = useSession();
  const session = summary.id;
  const input = mayIntercept(summary) ? { session } : undefined;
  const { data, error } = useEngine('interception', input, { topic: `intercept:${session}` });
  if (!input || data === null) return { isRunning: false };
  return { data, error, isRunning: data && true };
}

/** Changes the window's own rules. Rejects with what is wrong with them. */
export async function changeRules(
  session: string,
  change: (rules: InterceptRule[]) => unknown[],
): Promise<void> {
  const { rules = [] } = (await engine.interception({ session })) ?? {};
  const own = rules.filter(({ from }) => from === 'caller').map(({ rule }) => rule);
  const problem = await engine.setInterceptRules({ session, rules: change(own) });
  if (problem) throw new Error(problem.field ? `${problem.field}: ${problem.message}` : problem.message);
}
