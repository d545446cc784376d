import type { PendingInput } from '@shared/api/calls';
import { childrenOf, type JsonPath, spanAt, textAt } from '@shared/json/text';
import { asString, dig, tryParse } from '@shared/json/values';
import { errorOf, needsInput } from '@shared/messages';
import { partOf, type RecordedMessage } from '../store/recording';

/** An elicitation, a sampling request or a request for the roots, in either era. The texts are exact. */
export interface InputRequest {
  method: string;
  params: string;
  /** Undefined where the client gave none. */
  response?: { field: 'result' | 'error'; text: string };
}

interface RoundTrip {
  request: RecordedMessage;
  firstResponse?: RecordedMessage;
}

/** The `inputRequests` of a result, by key. */
export function inputRequestsIn({
  seq,
  json,
  message,
}: RecordedMessage): Map<string, Omit<PendingInput, 'id'>> {
  const path: JsonPath = [...message.path, 'result', 'inputRequests'];
  const span = spanAt(json, path);
  return new Map(
    (span ? childrenOf(json, span.start) : []).map(({ key, start, end }) => {
      const text = json.slice(start, end);
      return [
        String(key),
        {
          method: asString(dig(tryParse(text), 'method')) ?? '',
          params: textAt(text, ['params']) ?? '{}',
          seq,
        },
      ];
    }),
  );
}

/** A server's own request, as in the legacy era. A ping asks for no input. */
export function asInputRequest({ request, firstResponse }: RoundTrip): InputRequest | undefined {
  const { method = '' } = request.message;
  if (method === 'ping') return undefined;
  const field = firstResponse && errorOf(firstResponse.message) !== undefined ? 'error' : 'result';
  const response = firstResponse && ({ field, text: partOf(firstResponse, field) ?? 'null' } as const);
  return { method, params: partOf(request, 'params') ?? '{}', response };
}

/** A task repeats an open input request in each poll, while a round may use a key again for a new one. */
export function inputRequestsOfResults(trips: RoundTrip[], inTask: boolean): InputRequest[] {
  const all: InputRequest[] = [];
  const byKey = new Map<string, InputRequest>();
  for (const { request, firstResponse } of trips) {
    for (const [key, asked] of byKey) {
      const text = asked.response ? undefined : partOf(request, 'params', 'inputResponses', key);
      if (text !== undefined) asked.response = { field: 'result', text };
    }
    if (!firstResponse || !(inTask || needsInput(firstResponse.message.value.result))) continue;
    for (const [key, { method, params }] of inputRequestsIn(firstResponse)) {
      if (inTask && byKey.has(key)) continue;
      const asked = { method, params };
      byKey.set(key, asked);
      all.push(asked);
    }
  }
  return all;
}
