import type { Listeners } from '../connect/client/conversation';
import { partOf } from '../recording/store/recording';
import { parseJson, stringifyJson } from './bigint-json';
import type * as Public from './public';

/** The user's handlers as a connection's listeners. `onError` gets what one throws, with the `seq` of its input request. */
export function listenersOf(
  { onElicitation, onSampling, onNotification }: Public.ConnectOptions,
  onError: (error: unknown, seq: number) => void,
): Listeners {
  return {
    async onInputRequest({ method, params, seq }, signal) {
      const handler = method === 'elicitation/create' ? onElicitation : onSampling;
      try {
        const result: unknown = await handler?.(parseJson(params), { signal });
        return result === undefined ? undefined : stringifyJson(result);
      } catch (error) {
        if (!signal.aborted) onError(error, seq);
        return undefined;
      }
    },
    onNotification:
      onNotification &&
      // Outside the transport's own stack, which a handler that throws would leave in mid-chunk.
      ((notification) =>
        queueMicrotask(() =>
          onNotification({
            method: notification.message.method ?? '',
            params: parseJson(partOf(notification, 'params')),
          }),
        )),
  };
}
