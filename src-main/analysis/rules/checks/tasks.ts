// Rules on a task's life, and on cancellation, which differs for one.
import { asString, dig } from '@shared/json/values';
import { describeError, errorOf, taskIn } from '@shared/messages';
import { ERROR_CODES, META } from '@shared/protocol-versions';
import { Recent } from '../recent';
import { quote, type Rule, specPage } from '../rule';
import type { ObservedMessage } from '../observed';
import { isTerminal, TASK_NOTIFICATIONS, taskStateIn } from '../task-state';

const TASKS = specPage('basic/utilities/tasks', '2025-11-25');

/** The MUSTs of 2025-11-25 for one response. `ended` is the task's terminal status, if it had one when the request was sent. */
function responseProblem({ method, message, call }: ObservedMessage, ended?: string): string | undefined {
  const { result } = message.value;
  const error = errorOf(message);
  const related = dig(result, '_meta', META.relatedTask, 'taskId');
  if (method === 'tasks/result' && result !== undefined && related !== dig(call?.params, 'taskId'))
    return `The result of tasks/result does not name its task under "${META.relatedTask}" in its _meta.`;
  if (method !== 'tasks/cancel') return undefined;
  if (ended && dig(error, 'code') !== ERROR_CODES.invalidParams)
    return `tasks/cancel of a ${ended} task got ${error ? describeError(error) : 'a result'}, but has to get the error -32602.`;
  return result !== undefined && dig(result, 'status') !== 'cancelled'
    ? `tasks/cancel left the task ${quote(dig(result, 'status'))}, but has to make it "cancelled".`
    : undefined;
}

export const taskRules: Rule[] = [
  {
    id: 'invalid-task-state',
    severity: 'error',
    title: 'A task that breaks its life cycle',
    why: 'A host stops polling at the first terminal status, and finds a task’s result by its id alone.',
    fix: 'Give each task a new id, start it as "working", and never change a terminal status. Under 2025-11-25, name the task in the _meta of its result, and refuse to cancel one that has ended.',
    spec: TASKS,
    watch(report, tracker) {
      const tasks = new Recent<string, { ended?: string; endedAt: number }>();
      const keyOf = ({ from }: ObservedMessage, holder: unknown): string =>
        `${from} ${asString(dig(holder, 'taskId'))}`;
      const checkState = (seen: ObservedMessage, sentAt: number): void => {
        const state = taskStateIn(seen);
        const task = state === undefined ? undefined : tasks.get(keyOf(seen, state));
        const status = asString(dig(state, 'status'));
        if (!task || status === undefined) return;
        if (sentAt > task.endedAt && status !== task.ended)
          report(seen, `A task went from "${task.ended}" to ${quote(status)}.`);
        else if (!task.ended && isTerminal(status))
          Object.assign(task, { ended: status, endedAt: seen.slot });
      };
      return {
        notified: TASK_NOTIFICATIONS,
        // On HTTP a notification may be overtaken by a later response on another stream.
        notification: (seen) => checkState(seen, seen.exchange ? 0 : seen.slot),
        response(seen) {
          const { call, method, protocolVersion, message } = seen;
          if (!call) return;
          const created = method.startsWith('tasks/') ? undefined : taskIn(message.value.result);
          if (created) {
            if (tasks.get(keyOf(seen, created)) && !tracker.crowded)
              report(seen, `The task id ${quote(created.taskId)} was given before.`, { key: '' });
            // A task that ends at once may have done so before its first response is written.
            if (protocolVersion === '2025-11-25' && created.status !== 'working')
              report(seen, `A task began as ${quote(created.status)}, and not as "working".`, {
                severity: 'warning',
              });
            return tasks.set(keyOf(seen, created), { endedAt: Infinity });
          }
          if (!method.startsWith('tasks/')) return;
          const task = tasks.get(keyOf(seen, call.params));
          const ended = task && call.slot > task.endedAt ? task.ended : undefined;
          const problem = protocolVersion === '2025-11-25' && responseProblem(seen, ended);
          if (problem) report(seen, problem);
          checkState(seen, call.slot);
        },
        runEnd: () => tasks.clear(),
      };
    },
  },
  {
    id: 'task-support-ignored',
    severity: 'error',
    title: 'A call that ignores the tool’s taskSupport',
    why: 'Under 2025-11-25 a tool says whether it must, may or must not run as a task, and the other side relies on it.',
    fix: 'Send "task" only to a tool whose execution.taskSupport is "optional" or "required", and always to the latter. A server refuses other calls with -32601.',
    spec: TASKS,
    watch: (report, tracker) => ({
      response(seen) {
        const { call, method, protocolVersion, message } = seen;
        if (!call || method !== 'tools/call' || protocolVersion !== '2025-11-25') return;
        const tool = asString(dig(call.params, 'name'));
        const definition = tracker.tools.get(tool);
        if (!definition || !dig(tracker.capabilities.server, 'tasks', 'requests', 'tools', 'call')) return;
        const support = dig(definition, 'execution', 'taskSupport') ?? 'forbidden';
        const asTask = dig(call.params, 'task') !== undefined;
        if (support !== (asTask ? 'forbidden' : 'required')) return;
        const subject = `The tool ${quote(tool)} has the taskSupport "${support}", but`;
        report(call, `${subject} was called ${asTask ? 'as' : 'without'} a task.`, { tool });
        if (!asTask && dig(message.value.error, 'code') !== ERROR_CODES.methodNotFound)
          // The TypeScript SDK refuses it with a tool error.
          report(seen, `${subject} a call without a task did not get the error -32601.`, {
            tool,
            severity: 'warning',
          });
      },
    }),
  },
  {
    id: 'invalid-cancellation',
    severity: 'error',
    title: 'A cancellation of what cannot be cancelled so',
    why: 'The other side ignores it and the work goes on, or it drops a request that is still wanted.',
    fix: 'Cancel only your own open requests, never initialize, and a task with tasks/cancel. From 2026-07-28 a server cancels only subscriptions/listen.',
    spec: specPage('basic/patterns/cancellation'),
    watch(report, tracker) {
      function problemOf({ from, modern, message }: ObservedMessage): string | undefined {
        const id = dig(message.value, 'params', 'requestId');
        if (typeof id !== 'string' && !Number.isSafeInteger(id)) return undefined;
        const sender = modern ? 'client' : from;
        const call =
          tracker.open[sender].get(JSON.stringify(id)) ?? tracker.responded[sender].get(JSON.stringify(id));
        // A host may join an HTTP tap with requests from before it.
        if (!call)
          return tracker.protocolVersion
            ? `the id ${quote(id)}, which no request of the ${sender} has`
            : undefined;
        if (modern && from === 'server')
          return call.method === 'subscriptions/listen'
            ? undefined
            : `${call.method}, which is no subscription`;
        if (call.method === 'initialize') return 'initialize';
        return call.task ? `${call.method}, which had become a task` : undefined;
      }
      return {
        notified: ['notifications/cancelled'],
        notification(seen) {
          const problem = !tracker.crowded && problemOf(seen);
          if (problem)
            report(seen, `The ${seen.from} sent notifications/cancelled for ${problem}.`, {
              path: ['params', 'requestId'],
              key: problem.replace(/\d+/g, ''),
              // The cancellation may have crossed the response that made it a task.
              severity: problem.endsWith('a task') ? 'warning' : undefined,
            });
        },
      };
    },
  },
];
