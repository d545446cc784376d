// The part of a JSON-RPC message that is worth a glance in its row.
import { plural } from '@shared/format';
import { compact, textAt } from '@shared/json/text';
import { asArray, asObject, asString, dig, tryParse } from '@shared/json/values';
import { exceptionLine } from '@shared/stack-trace';

const LISTS = {
  tools: 'tool',
  resources: 'resource',
  resourceTemplates: 'template',
  prompts: 'prompt',
  skills: 'skill',
  roots: 'root',
  tasks: 'task',
};

/** What a request or a notification is about. Numbers are taken from the text, so they stay exact. */
export function gistOfParams(text: string): string {
  const params = asObject(dig(tryParse(text), 'params'));
  const shown = (key: string): string | undefined =>
    params[key] === undefined
      ? undefined
      : (asString(params[key]) ?? compact(textAt(text, ['params', key]) ?? ''));
  const progress = shown('progress') && [shown('progress'), shown('total')].filter(Boolean).join(' / ');
  const requestId = shown('requestId') && `request ${shown('requestId')}`;
  const words = [
    'level',
    'logger',
    'data',
    'taskId',
    'status',
    'message',
    'reason',
    'protocolVersion',
    'name',
    'uri',
  ].map(shown);
  const given = shown('inputResponses') ?? shown('arguments') ?? shown('argument');
  return [progress, requestId, ...words, given !== '{}' && given].filter(Boolean).join(' ');
}

/** The message of a JSON-RPC error, or the first text of a result with `isError`. */
export function errorTextOf(response: unknown): string | undefined {
  const { isError, content } = asObject(dig(response, 'result'));
  const texts = isError === true ? asArray(content).map((block) => dig(block, 'text')) : [];
  return [dig(response, 'error', 'message'), ...texts].map(asString).find(Boolean);
}

/** What a response says, where that fits in a few words. */
export function gistOfResponse(text: string): string {
  const message = tryParse(text);
  const result = asObject(dig(message, 'result'));
  const list = Object.entries(LISTS).find(([key]) => Array.isArray(result[key]));
  if (list) return plural(asArray(result[list[0]]).length, list[1]) + (result.nextCursor ? ', and more' : '');
  const values = dig(result, 'completion', 'values');
  if (Array.isArray(values)) return plural(values.length, 'suggestion');
  const asked = Object.values(asObject(result.inputRequests)).map((request) => dig(request, 'method'));
  const error = errorTextOf(message);
  const said = [
    asked.filter(asString).join(', '),
    error && (exceptionLine(error.split('\n')) ?? error),
    result.protocolVersion,
    asArray(result.supportedVersions).filter(asString).join(', '),
    result.action,
    dig(result, 'task', 'status') ?? result.status,
  ];
  return said.map(asString).find(Boolean) ?? '';
}
