import type { CallMethod } from '@shared/api/calls';
import { RawJson } from '@shared/json/exact';
import { compact } from '@shared/json/text';
import { dig, parseArguments, type JsonObject } from '@shared/json/values';
import type { Conversation } from './conversation';

export interface CallRequest {
  method: CallMethod;
  /** The tool, URI or prompt. */
  name: string;
  /** JSON text. */
  args?: string;
  asTask?: boolean;
}

/** Throws for arguments that are not JSON. */
export function callParams(
  conversation: Conversation,
  { method, name, args, asTask }: CallRequest,
): JsonObject {
  if (method === 'resources/read') return { uri: name };
  if (args !== undefined) parseArguments(args);
  // Only 2025-11-25 has the caller ask for a task.
  const wantsTask =
    method === 'tools/call' &&
    (asTask ?? dig(conversation.tool(name), 'execution', 'taskSupport') === 'required');
  return {
    name,
    arguments: args === undefined ? undefined : new RawJson(compact(args)),
    task: wantsTask && !conversation.sender.modern ? {} : undefined,
  };
}
