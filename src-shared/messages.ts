// Reads JSON-RPC messages out of a frame. It takes what it can from a bad one and says what was wrong.
import { depthOf, type JsonPath, textAt } from './json/text';
import { asString, dig, isObject, type JsonObject, tryParse } from './json/values';
import { LIMITS } from './limits';

export interface Message {
  kind: 'request' | 'notification' | 'response';
  /** For logic only: what is shown or sent again comes from the frame's text. */
  value: JsonObject;
  /** Where it stands in the frame's JSON: `[]`, or `[position]` in a batch. */
  path: JsonPath;
  /** As JSON text, so `3` and `"3"` differ and a big integer keeps its digits. */
  id?: string;
  method?: string;
}

export type FrameProblem = 'blank' | 'not-json' | 'not-jsonrpc' | 'text-before' | 'too-deep' | 'oversize';

export interface ParsedFrame {
  messages: Message[];
  /** The frame's text from where its JSON starts; undefined if it has none. */
  json?: string;
  /** What stood in front of the JSON. */
  prefix?: string;
  problem?: FrameProblem;
}

const MESSAGE_START = /\{\s*"(?:jsonrpc|id|method|result|error|params)"\s*:/g;
const MAX_STARTS_TRIED = 4;

export function parseFrame(text: string, oversize = false): ParsedFrame {
  if (oversize) return { messages: [], problem: 'oversize' };
  // A failed parse is slow, and a flood of log lines should not be.
  const value = /^\s*[{[]/.test(text) ? tryParse(text) : undefined;
  if (value === undefined) return parseGlued(text);
  const messages = messagesOf(value, text);
  if (text.length > 2 * LIMITS.jsonDepth && depthOf(text) > LIMITS.jsonDepth) {
    return { messages, json: text, problem: 'too-deep' };
  }
  return messages.length > 0 ? { messages, json: text } : { messages, json: text, problem: 'not-jsonrpc' };
}

/** Log text without a newline ends up in front of the next message. */
function parseGlued(text: string): ParsedFrame {
  let tried = 0;
  for (const { index } of text.matchAll(MESSAGE_START)) {
    if (++tried > MAX_STARTS_TRIED) break;
    const json = text.slice(index);
    const value = index > 0 ? tryParse(json) : undefined;
    if (dig(value, 'jsonrpc') === undefined) continue;
    return { messages: messagesOf(value, json), json, prefix: text.slice(0, index), problem: 'text-before' };
  }
  return { messages: [], problem: text.trim() === '' ? 'blank' : 'not-json' };
}

function messagesOf(value: unknown, json: string): Message[] {
  if (Array.isArray(value))
    return value.flatMap((member, position) => messageOf(member, json, [position]) ?? []);
  const message = messageOf(value, json, []);
  return message ? [message] : [];
}

function messageOf(value: unknown, json: string, path: JsonPath): Message | undefined {
  if (!isObject(value)) return undefined;
  const id = idText(value.id, json, path);
  const method = asString(value.method);
  // Structured loggers write `method` and `error` too.
  if (id === undefined && value.jsonrpc === undefined) return undefined;
  if (method !== undefined)
    return { kind: id === undefined ? 'notification' : 'request', value, path, id, method };
  if ('result' in value || 'error' in value || (id !== undefined && value.jsonrpc !== undefined)) {
    return { kind: 'response', value, path, id };
  }
  return undefined;
}

function idText(id: unknown, json: string, path: JsonPath): string | undefined {
  if (id === undefined) return undefined;
  if (Number.isSafeInteger(id)) return String(id);
  if (typeof id === 'string') return JSON.stringify(id);
  // Finding the text in a batch means scanning it, which must not happen for each of very many members.
  return id === null || Number(path[0] ?? 0) > 100 ? String(id) : textAt(json, [...path, 'id']);
}

/** The tool, prompt, resource or task that a request or notification is about. */
export function subjectOf(message: Message): string | undefined {
  const params = message.value.params;
  if (!isObject(params)) return undefined;
  return asString(params.name) ?? asString(params.uri) ?? asString(params.taskId);
}

/** A response's `error`, unless it is absent or null. */
export function errorOf(response: Message): unknown {
  return response.value.error ?? undefined;
}

export function describeError(error: unknown): string {
  const code = dig(error, 'code');
  const text = asString(dig(error, 'message')) ?? asString(error) ?? 'an error with no message';
  return typeof code === 'number' ? `${text} (${code})` : text;
}

/** The task that a result starts, in either era's shape. */
export function taskIn(result: unknown): JsonObject | undefined {
  // Every result is asked this several times, and nearly none is a task.
  if (!isObject(result) || (result.task === undefined && result.resultType !== 'task')) return undefined;
  // A legacy result with `content` may have a `task` field of its own, so there it has to look newly created.
  const legacy = dig(result, 'task');
  const isNew = dig(legacy, 'status') === 'working' && dig(legacy, 'createdAt') !== undefined;
  const created = isNew || dig(result, 'content') === undefined ? legacy : undefined;
  const task = dig(result, 'resultType') === 'task' ? result : created;
  return isObject(task) && typeof task.taskId === 'string' ? task : undefined;
}

export function needsInput(result: unknown): boolean {
  return isObject(result) && result.resultType === 'input_required';
}

/** For the last result of a call. Clients must take a `resultType` that they cannot follow as invalid. */
export function hasInvalidResultType(result: unknown): boolean {
  const resultType = dig(result, 'resultType');
  return resultType !== undefined && resultType !== 'complete';
}
