import type { Question } from '@shared/api/calls';
import { childrenOf, type JsonPath, spanAt, textAt } from '@shared/json/text';
import { asString, dig, tryParse } from '@shared/json/values';
import type { RecordedMessage } from '../store/recording';

/** The `inputRequests` of a result, by key. */
export function inputRequestsIn({ seq, json, message }: RecordedMessage): Map<string, Omit<Question, 'id'>> {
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
