// A tool's result comes in the reply to its call or, where that became a task, in a later reply.
import type { JsonPath } from '@shared/json/text';
import { asString, dig, isObject, type JsonObject } from '@shared/json/values';
import { needsInput, taskIn } from '@shared/messages';
import type { Scene } from './scene';
import type { Seen } from './seen';

export interface ToolResult {
  tool?: string;
  result: JsonObject;
  /** Where it is in its message. */
  path: JsonPath;
}

/** 2025-11-25 gives it through `tasks/result`; the extension puts it inside `tasks/get`. */
export function taskResultIn({ from, method, message, call }: Seen, scene: Scene): ToolResult | undefined {
  if (from !== 'server' || (method !== 'tasks/result' && method !== 'tasks/get')) return undefined;
  const tool = scene.taskTools.get(dig(call?.params, 'taskId'));
  const path = method === 'tasks/get' ? ['result', 'result'] : ['result'];
  if (method === 'tasks/get' && dig(message.value.result, 'status') !== 'completed') return undefined;
  const result = dig(message.value, ...path);
  return tool !== undefined && isObject(result) ? { tool, result, path } : undefined;
}

export function toolResultIn(seen: Seen, scene: Scene): ToolResult | undefined {
  if (seen.method !== 'tools/call') return taskResultIn(seen, scene);
  const { result } = seen.message.value;
  return !isObject(result) || needsInput(result) || taskIn(result)
    ? undefined
    : { tool: asString(dig(seen.call?.params, 'name')), result, path: ['result'] };
}
