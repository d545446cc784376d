import { type JsonPath, textAt } from '@shared/json/text';
import { dig } from '@shared/json/values';
import { errorOf } from '@shared/messages';
import type { ReceivedResponse } from './sent-frame';

/** How a call ended. */
export interface Outcome {
  response: ReceivedResponse;
  /** The path in the response's JSON of the object that holds `result` or `error`. */
  path: JsonPath;
  field: 'result' | 'error';
  /** The value of that field, for logic. */
  value: unknown;
}

export function outcomeOf(response: ReceivedResponse): Outcome {
  const error = errorOf(response.message);
  return {
    response,
    path: response.message.path,
    field: error === undefined ? 'result' : 'error',
    value: error ?? response.message.value.result,
  };
}

/** The exact text of the result or error. */
export function outcomeText({ response, path, field }: Outcome): string {
  return textAt(response.json, [...path, field]) ?? 'null';
}

export function isFailure({ field, value }: Pick<Outcome, 'field' | 'value'>): boolean {
  return field === 'error' || dig(value, 'isError') === true;
}
