import type { PendingInput } from '@shared/api/calls';
import { clip } from '@shared/format';
import { textAt } from '@shared/json/text';
import { asString, tryParse } from '@shared/json/values';
import { MAX_TEXT } from '../../widgets/result/PageToOpen';

/** A string among a request's params, or nothing if it is missing or of another type. */
export function stringParam(params: string, key: string): string {
  return asString(tryParse(textAt(params, [key]) ?? '')) ?? '';
}

export function shownParam(params: string, key: string): string {
  return clip(stringParam(params, key), MAX_TEXT);
}

export function titleOf({ method }: PendingInput): string {
  return method === 'sampling/createMessage' ? 'Sampling' : 'Elicitation';
}
