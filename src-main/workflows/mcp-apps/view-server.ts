// Where a view's requests for its server go: over the connection, or into the recording.
import { canonicalJson, membersOf } from '@shared/json/compare';
import { RawJson } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import { asString, dig, tryParse } from '@shared/json/values';
import { callParams } from '../../connect/client/call-params';
import type { Connection } from '../../connect/client/connection';
import { outcomeText } from '../../connect/client/outcome';
import { matchedParams, paramsOf } from '../../proxy/mock/script';
import type { Flow } from '../../recording/flows/flow';
import { latestFlows } from '../../recording/flows/flows';
import type { Recording } from '../../recording/store/recording';

export interface ServerResponse {
  field: 'result' | 'error';
  /** Exact. */
  text: string;
  value: unknown;
}

export interface ViewServer {
  offline: boolean;
  /** `params` is JSON text. `onSent` gets the `seq` of the frame, if one goes out. Rejects where no response comes. */
  request(
    method: string,
    params: string,
    signal: AbortSignal,
    onSent?: (frame: number) => void,
  ): Promise<ServerResponse>;
}

export function liveServer(connection: Connection): ViewServer {
  return {
    offline: false,
    async request(method, params, signal, onSent) {
      const conversation = await connection.ready();
      const name = asString(dig(tryParse(params), 'name')) ?? '';
      // The view's `_meta` stays out: that of a request says who the client is.
      const members = [...membersOf(matchedParams(method, params))].map(([key, text]) => [
        key,
        new RawJson(text),
      ]);
      const sent =
        method === 'tools/call'
          ? callParams(conversation, { method, name, args: textAt(params, ['arguments']) })
          : Object.fromEntries(members);
      const call = conversation.call(method, sent, signal);
      onSent?.(call.seq);
      const outcome = await call.outcome;
      return { ...outcome, text: outcomeText(outcome) };
    },
  };
}

/** Equal requests get the recorded responses in their order, from the call `since` on, and then the last again. */
export function recordedServer(recording: Recording, since: number): ViewServer {
  const used = new Map<string, number>();
  const keyOf = (method: string, params?: string): string =>
    `${method} ${canonicalJson(matchedParams(method, params))}`;
  const keys = new Map<number, string>();
  const keyOfFlow = (flow: Flow): string => {
    const key = keys.get(flow.seq) ?? keyOf(flow.method, paramsOf(flow));
    keys.set(flow.seq, key);
    return key;
  };
  return {
    offline: true,
    async request(method, params) {
      const key = keyOf(method, params);
      const alike = [...latestFlows(recording, method)].filter(
        (flow) => flow.responsePlace && keyOfFlow(flow) === key,
      );
      const flow = alike.findLast(({ seq }) => seq > (used.get(key) ?? since)) ?? alike[0];
      const response = flow?.response;
      if (!flow || !response) throw new Error(`The recording has no response to this ${method}.`);
      used.set(key, flow.seq);
      return response;
    },
  };
}
