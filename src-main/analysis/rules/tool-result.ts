// A tool's result comes in the response to its call or, where that became a task, in a later message.
import type { JsonPath } from '@shared/json/text';
import { asString, dig, isObject, type JsonObject } from '@shared/json/values';
import { needsInput, taskIn } from '@shared/messages';
import type { ConnectionTracker } from './connection-tracker';
import type { ObservedMessage } from './observed';

export interface ToolResult {
  tool?: string;
  result: JsonObject;
  /** Where it is in its message. */
  path: JsonPath;
}

const TASK_RESULT_PATHS = new Map([
  ['tasks/result', ['result']],
  ['tasks/get', ['result', 'result']],
  ['notifications/tasks', ['params', 'result']],
]);

/** 2025-11-25 gives it through `tasks/result`; the extension puts it inside `tasks/get` and `notifications/tasks`. */
export function taskResultIn(
  { from, method, message, call }: ObservedMessage,
  tracker: ConnectionTracker,
): ToolResult | undefined {
  const path = TASK_RESULT_PATHS.get(method);
  if (from !== 'server' || !path) return undefined;
  const tool = tracker.taskTools.get(dig(call ? call.params : message.value.params, 'taskId'));
  if (method !== 'tasks/result' && dig(message.value, ...path.slice(0, -1), 'status') !== 'completed')
    return undefined;
  const result = dig(message.value, ...path);
  return tool !== undefined && isObject(result) ? { tool, result, path } : undefined;
}

export function toolResultIn(seen: ObservedMessage, tracker: ConnectionTracker): ToolResult | undefined {
  if (seen.method !== 'tools/call') return taskResultIn(seen, tracker);
  const { result } = seen.message.value;
  return !isObject(result) || needsInput(result) || taskIn(result)
    ? undefined
    : { tool: asString(dig(seen.call?.params, 'name')), result, path: ['result'] };
}
