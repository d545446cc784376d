import type { JsonPath } from '@shared/json/text';
import { asString, dig, isObject } from '@shared/json/values';
import { NEWEST_LEGACY_VERSION } from '@shared/protocol-versions';
import type { ConnectionTracker } from './connection-tracker';
import type { ObservedMessage, ShapeReport } from './observed';
import { PARAMS, RESULTS, TOOL_RESULT } from './shapes/methods';
import type { Inspection } from './shapes/shape';
import { taskResultIn } from './tool-result';

const NO_PARAMS = {};

/** Walks a message's params or result, once for all rules. */
export function inspect(seen: ObservedMessage, tracker: ConnectionTracker): ShapeReport {
  return (seen.shape ??= walk(seen, tracker));
}

/** What is no object at all is the envelope's fault. */
function walk(seen: ObservedMessage, tracker: ConnectionTracker): ShapeReport {
  const report: ShapeReport = { faults: [], base64: [] };
  const { method, message, modern, protocolVersion = NEWEST_LEGACY_VERSION } = seen;
  const isResponse = message.kind === 'response';
  const value = isResponse ? message.value.result : (message.value.params ?? NO_PARAMS);
  const shape = (isResponse ? RESULTS : PARAMS).get(method);
  // A legacy server may respond to server/discover with anything.
  if (!isObject(value) || (method === 'server/discover' && !modern)) return report;
  const path: JsonPath = [isResponse ? 'result' : 'params'];
  const inspection: Inspection = {
    protocolVersion,
    path,
    fault: (problem, mild, rule = 'invalid-message') =>
      void report.faults.push({ rule, path: [...path], problem, mild }),
    base64: (text) => void report.base64.push({ path: [...path], text }),
  };
  shape?.(value, inspection);
  const ofTask = taskResultIn(seen, tracker);
  if (!ofTask) return report;
  path.splice(0, path.length, ...ofTask.path);
  TOOL_RESULT(ofTask.result, inspection);
  return report;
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
