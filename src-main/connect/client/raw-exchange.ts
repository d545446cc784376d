// Sends any bytes as one frame, and waits for whatever the server has to say about them.
import { isObject } from '@shared/json/values';
import { errorOf, type Message, parseFrame } from '@shared/messages';
import { flowOf } from '../../recording/flows/flows';
import { textOf } from '../../recording/store/payload';
import type { Arrival } from '../../recording/store/recording';
import { ConnectionError } from '../transports/transport';
import { settlesWithin } from '../transports/waiting';
import type { Call } from './call';
import type { Conversation } from './conversation';
import { isFailure } from './outcome';
import type { HeaderOverrides } from './message-sender';

/** A frame that is no request is owed no response, but a server may still complain about it. */
const COMPLAINT_WAIT_MS = 1500;

export interface RawExchange {
  /** Set if the frame held a request. */
  call?: Call;
  /** The exact frame that came back, even under another id. */
  response?: string;
  /** The response is an error. */
  failed: boolean;
  /** Why the request got no response at all. */
  error?: unknown;
}

/** Rejects with a `ConnectionError` where a frame that is no request did not get through. */
export async function exchangeRaw(
  conversation: Conversation,
  bytes: Buffer,
  { headers, signal }: { headers?: HeaderOverrides; signal?: AbortSignal } = {},
): Promise<RawExchange> {
  const { messages, problem } = parseFrame(bytes.toString());
  const { modern, channel } = conversation.sender;
  const { recording } = conversation;
  // The tool's schema says which arguments are mirrored into headers.
  if (conversation.peer && modern && channel.kind === 'http' && messages[0]?.method === 'tools/call')
    await conversation.list('tools', signal).catch(() => {});
  signal?.throwIfAborted();

  let unpaired: Arrival | undefined;
  let stopObserving!: () => void;
  const complained = new Promise<void>((resolve) => {
    stopObserving = recording.observe((arrival) => {
      const { record, parsed } = arrival;
      if (record.type !== 'frame' || record.from !== 'server' || flowOf(recording, record.seq)) return;
      if (!parsed?.messages.some(({ kind }) => kind === 'response')) return;
      unpaired ??= arrival;
      resolve();
    });
  });
  const complaint = (): RawExchange => ({
    response: frameText(unpaired?.record),
    failed: unpaired?.parsed?.messages.some((message) => errorOf(message) !== undefined) === true,
  });

  try {
    const { sent, call } = conversation.sendRaw(bytes, headers);
    if (!call) {
      const { failure, status } = await sent.delivery;
      if (failure && !unpaired) throw new ConnectionError(failure);
      if (status === undefined) await settlesWithin(complained, COMPLAINT_WAIT_MS);
      if (channel.ended && !unpaired) throw new ConnectionError(channel.ended);
      return complaint();
    }
    call.cancelOn(signal);
    const ended = call.outcome.then(
      (outcome) => ({
        response: frameText(recording.read(outcome.response.seq)),
        failed: isFailure(outcome),
      }),
      (error: unknown) => (unpaired ? complaint() : { failed: false, error }),
    );
    if (!problem && messages.length === 1 && messages.every(isWellFormed)) return { call, ...(await ended) };
    const refused = complained.then(() => settlesWithin(ended, COMPLAINT_WAIT_MS)).then(complaint);
    return { call, ...(await Promise.race([ended, refused])) };
  } finally {
    stopObserving();
  }
}

/** A server may refuse any other request without naming its id. */
function isWellFormed({ value: { jsonrpc, id, params = {} } }: Message): boolean {
  return jsonrpc === '2.0' && (typeof id === 'string' || Number.isInteger(id)) && isObject(params);
}

function frameText(record: Arrival['record'] | undefined): string | undefined {
  return record?.type === 'frame' ? textOf(record) : undefined;
}
