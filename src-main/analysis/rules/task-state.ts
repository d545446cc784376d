import type { ObservedMessage } from './observed';

export const TASK_NOTIFICATIONS = ['notifications/tasks', 'notifications/tasks/status'];

export const isTerminal = (status: unknown): boolean =>
  status === 'completed' || status === 'failed' || status === 'cancelled';

/** The task whose state a message reports. */
export function taskStateIn({ method, message: { kind, value } }: ObservedMessage): unknown {
  if (kind === 'notification') return TASK_NOTIFICATIONS.includes(method) ? value.params : undefined;
  return method === 'tasks/get' || method === 'tasks/cancel' ? value.result : undefined;
}
