import { dig } from '@shared/json/values';
import { taskIn } from '@shared/messages';
import type { Side } from '@shared/records';
import type { ObservedMessage, ObservedRequest } from './observed';
import { Recent } from './recent';
import { isTerminal, taskStateIn } from './task-state';

export const tokenOf = (call?: ObservedRequest): unknown => dig(call?.params, '_meta', 'progressToken');

/** The request that last gave each progress token. */
export class ProgressTokens {
  readonly givenBy: Record<Side, Recent<unknown, ObservedRequest>> = {
    client: new Recent(),
    server: new Recent(),
  };
  private readonly ofTasks = new Recent<unknown, ObservedRequest>();

  take(seen: ObservedMessage): void {
    const { call, message } = seen;
    if (call && message.kind === 'request') {
      const token = tokenOf(call);
      if (token !== undefined) this.givenBy[call.from].set(token, call);
      return;
    }
    const started = call && taskIn(message.value.result);
    if (started) {
      call.task = 'running';
      this.ofTasks.set(started.taskId, call);
    }
    const state = taskStateIn(seen);
    const ended =
      state !== undefined && isTerminal(dig(state, 'status')) && this.ofTasks.get(dig(state, 'taskId'));
    if (ended) ended.task = 'ended';
  }

  clear(): void {
    for (const tokens of Object.values(this.givenBy)) tokens.clear();
  }
}
