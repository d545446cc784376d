import { type JsonPath, textAt } from '@shared/json/text';
import { dig } from '@shared/json/values';
import { errorOf } from '@shared/messages';
import type { Reply } from './channel';

/** How a call ended. */
export interface Outcome {
  reply: Reply;
  /** The path in the response's JSON of the object that holds `result` or `error`. */
  path: JsonPath;
  field: 'result' | 'error';
  /** The value of that field, for logic. */
  value: unknown;
}

export function outcomeOf(reply: Reply): Outcome {
  const error = errorOf(reply.message);
  return {
    reply,
    path: reply.message.path,
    field: error === undefined ? 'result' : 'error',
    value: error ?? reply.message.value.result,
  };
}

/** The exact text of the result or error. */
export function outcomeText({ reply, path, field }: Outcome): string {
  return textAt(reply.json, [...path, field]) ?? 'null';
}

export function isFailure({ field, value }: Outcome): boolean {
  return field === 'error' || dig(value, 'isError') === true;
}
