import type { ObservedMessage } from './observed';

export const isTerminal = (status: unknown): boolean =>
  status === 'completed' || status === 'failed' || status === 'cancelled';

/** The task whose state a message reports. */
export function taskStateIn({ method, message: { kind, value } }: ObservedMessage): unknown {
  if (kind === 'notification')
    return method === 'notifications/tasks' || method === 'notifications/tasks/status'
      ? value.params
      : undefined;
  return method === 'tasks/get' || method === 'tasks/cancel' ? value.result : undefined;
}
