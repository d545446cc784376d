// Input requests, whether they come as requests of the server's own or inside an `input_required` result.
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { PendingInput } from '@shared/api/calls';
import { RawJson } from '@shared/json/exact';
import { compact, textAt } from '@shared/json/text';
import { dig, tryParse } from '@shared/json/values';
import { ERROR_CODES } from '@shared/protocol-versions';
import type { Root } from '@shared/server-config';
import type { RecordedMessage } from '../../recording/store/recording';

/** Gives the result as JSON text, or undefined to refuse. `signal` fires when the result is no longer wanted. */
export type InputHandler = (
  input: Omit<PendingInput, 'id'>,
  signal: AbortSignal,
) => Promise<string | undefined>;

export interface InputSource {
  onInputRequest: InputHandler;
  roots(): Root[];
  /** Where set, the handler gets `roots/list` too, and `roots()` only when it refuses. */
  handlesRoots?: boolean;
}

export type InputResponse = { result: unknown } | { error: { code: number; message: string } };

/** The code that the spec's own example uses for a user's refusal. */
const USER_REJECTED = -1;

/** Wirelens responds to every other request by itself, at once. */
export function isForPerson(method = ''): boolean {
  return method === 'elicitation/create' || method === 'sampling/createMessage';
}

/** People type a folder's path, and servers refuse a root that is no `file:` URI. */
export function withFileUri(root: Root): Root {
  return isAbsolute(root.uri) ? { ...root, uri: pathToFileURL(root.uri).href } : root;
}

/** The response to an input request whose call has ended first. Without one, the server would wait for ever. */
export function cancelledResponse(method: string | undefined): InputResponse {
  if (method === 'elicitation/create') return { result: { action: 'cancel' } };
  return { error: { code: USER_REJECTED, message: 'The call was cancelled.' } };
}

export function isRefusal(response: InputResponse): boolean {
  if ('error' in response) return true;
  const { result } = response;
  const action = dig(result instanceof RawJson ? tryParse(result.text) : result, 'action');
  return action === 'decline' || action === 'cancel';
}

export async function respondToInputRequest(
  source: InputSource,
  input: Omit<PendingInput, 'id'>,
  signal: AbortSignal,
): Promise<InputResponse> {
  const { method } = input;
  if (method === 'ping') return { result: {} };
  if (method !== 'roots/list' && !isForPerson(method)) {
    return { error: { code: ERROR_CODES.methodNotFound, message: `Method not found: ${method}` } };
  }
  const text =
    method === 'roots/list' && !source.handlesRoots ? undefined : await source.onInputRequest(input, signal);
  if (text !== undefined) return { result: new RawJson(compact(text)) };
  if (method === 'roots/list') return { result: { roots: source.roots() } };
  if (method === 'elicitation/create') return { result: { action: 'decline' } };
  return { error: { code: USER_REJECTED, message: 'The user refused the sampling request.' } };
}

export function inputRequestIn({ seq, json, message }: RecordedMessage): Omit<PendingInput, 'id'> {
  return { method: message.method ?? '', params: textAt(json, [...message.path, 'params']) ?? '{}', seq };
}
