// Puts a step's request on a connection, and reads what came of it from the recording.
import { messageOf } from '@shared/format';
import { type ExactValue, stringifyExact } from '@shared/json/exact';
import type { ListKind } from '@shared/lists';
import { callResponse, listResponse } from '../../analysis/diff/responses';
import type { Call } from '../../connect/client/call';
import { callParams } from '../../connect/client/call-params';
import type { Conversation } from '../../connect/client/conversation';
import { exchangeRaw } from '../../connect/client/raw-exchange';
import { ConnectionError } from '../../connect/transports/transport';
import type { Flow } from '../../recording/flows/flow';
import { flowAt } from '../../recording/flows/flows';
import { Listing } from '../../recording/flows/listing';
import { paramsFrom } from '../replay/sending';
import type { StepKind } from './definition';
import { METHOD } from './test-file';
import { textOf } from './variables';

export interface StepRequest {
  kind: StepKind;
  target: ExactValue;
  args?: ExactValue;
}

export interface Exchange {
  /** Its call, or each page of its list. None for a frame that is no request. */
  flows: Flow[];
  /** `{"result"|"error", "questions"}` as a replay compares it, or the frame that came back for a whole frame. */
  response?: string;
  /** Why no response came where one is owed. */
  noResponse?: { message: string; advice?: string };
  /** Why a list is not whole. */
  problem?: string;
}

const METHODS = { call: 'tools/call', read: 'resources/read', prompt: 'prompts/get' } as const;

export async function sendStep(
  conversation: Conversation,
  { kind, target, args }: StepRequest,
  signal?: AbortSignal,
): Promise<Exchange> {
  const flows: Flow[] = [];
  const note = (call?: Call): void => {
    const flow = call && flowAt(conversation.recording, call.seq, Infinity);
    if (flow) flows.push(flow);
  };
  const outcomeOf = (call: Call): Call['outcome'] => {
    note(call);
    return call.outcome;
  };
  const request = (...[method, params]: Parameters<Conversation['call']>): Call['outcome'] =>
    outcomeOf(conversation.call(method, params, signal));
  const lastResponse = (): string =>
    callResponse(flows.at(-1)?.response, flows.at(-1)?.inputRequests ?? [], false);
  const name = textOf(target);
  const json = args === undefined ? undefined : stringifyExact(args);

  try {
    if (kind === 'list') {
      const listing = new Listing(name as ListKind);
      while (!listing.finished)
        listing.add((await outcomeOf(conversation.nextPage(listing, {}, signal))).response);
      if (!listing.problem) conversation.remember(listing);
      return {
        flows,
        response: listResponse(listing, false, true) ?? lastResponse(),
        problem: listing.problem,
      };
    }
    if (kind !== 'send')
      await request(
        METHODS[kind],
        callParams(conversation, {
          method: METHODS[kind],
          name,
          args: json ?? (kind === 'call' ? '{}' : undefined),
        }),
      );
    else if (METHOD.test(name) && !name.startsWith('notifications/'))
      await request(name, paramsFrom(json ?? '{}'));
    else {
      const params = json === undefined ? '' : `,"params":${json}`;
      const frame = METHOD.test(name) ? `{"jsonrpc":"2.0","method":"${name}"${params}}` : name;
      const { call, response, error } = await exchangeRaw(conversation, Buffer.from(frame), { signal });
      note(call);
      if (error) throw error;
      return { flows, response: response && /^\s*\{/.test(response) ? response : undefined };
    }
    return { flows, response: lastResponse() };
  } catch (error) {
    if (error instanceof ConnectionError) return { flows, noResponse: error.failure };
    if (!signal?.aborted && !flows.at(-1)?.interruption) throw error;
    return { flows, noResponse: { message: messageOf(error) } };
  }
}
