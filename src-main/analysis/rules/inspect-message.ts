import type { JsonPath } from '@shared/json/text';
import { asString, dig, isObject } from '@shared/json/values';
import { NEWEST_LEGACY_VERSION } from '@shared/protocol-versions';
import type { ConnectionTracker } from './connection-tracker';
import type { ObservedMessage } from './observed';
import { PARAMS, RESULTS, TOOL_RESULT } from './shapes/methods';
import type { Inspection } from './shapes/shape';
import { taskResultIn } from './tool-result';

const NO_PARAMS = {};

/** Walks a message's params or result. What is no object at all is the envelope's fault. */
export function inspect(
  seen: ObservedMessage,
  tracker: ConnectionTracker,
  path: JsonPath,
  fault: Inspection['fault'],
  base64?: Inspection['base64'],
): void {
  const { method, message, modern, protocolVersion = NEWEST_LEGACY_VERSION } = seen;
  const isResponse = message.kind === 'response';
  const value = isResponse ? message.value.result : (message.value.params ?? NO_PARAMS);
  const shape = (isResponse ? RESULTS : PARAMS).get(method);
  // A legacy server may respond to server/discover with anything.
  if (!isObject(value) || (method === 'server/discover' && !modern)) return;
  const inspection = { protocolVersion, path, fault, base64 };
  path.push(isResponse ? 'result' : 'params');
  shape?.(value, inspection);
  const ofTask = taskResultIn(seen, tracker);
  if (!ofTask) return;
  path.splice(0, path.length, ...ofTask.path);
  TOOL_RESULT(ofTask.result, inspection);
}

/** The tool that a place in a message is about. */
export function toolAt(
  seen: ObservedMessage,
  tracker: ConnectionTracker,
  [, , position]: JsonPath,
): string | undefined {
  const { method, message, call } = seen;
  const tools = method === 'tools/list' && dig(message.value.result, 'tools');
  if (Array.isArray(tools)) return asString(dig(tools[Number(position)], 'name'));
  return method === 'tools/call' ? asString(dig(call?.params, 'name')) : taskResultIn(seen, tracker)?.tool;
}
