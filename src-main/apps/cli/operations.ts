import { RawJson } from '@shared/json/exact';
import { META } from '@shared/protocol-versions';
import { isLineFramed } from '@shared/transport-kind';
import type { Conversation } from '../../connect/client/conversation';
import { outcomeText } from '../../connect/client/outcome';
import { partOf } from '../../recording/store/recording';
import type { Operations } from './operation-procedures';

/** `signal` cancels the requests that are under way. */
export function operationsOn(conversation: Conversation, signal?: AbortSignal): Operations {
  const { recording, sender } = conversation;
  return {
    async info() {
      const { peer } = conversation;
      const response = peer && recording.message(peer.seq);
      const exact = (...path: string[]): string | undefined =>
        response && partOf(response, 'result', ...path);
      return {
        transport: sender.channel.kind,
        protocolVersion: sender.protocolVersion,
        serverInfo: exact('serverInfo') ?? exact('_meta', META.serverInfo),
        capabilities: exact('capabilities'),
        instructions: peer?.instructions,
        ended: sender.channel.ended !== undefined,
      };
    },
    async list({ kind }) {
      const { items, problem, pages, last } = await conversation.list(kind, signal);
      return { items, problem, error: pages === 0 && last ? partOf(last, 'error') : undefined };
    },
    async request({ method, name, uri, args, task }) {
      const params = { name, uri, arguments: args && new RawJson(args), task: task ? {} : undefined };
      const outcome = await conversation.call(method, params, signal).outcome;
      return { field: outcome.field, value: outcome.value, text: outcomeText(outcome) };
    },
    async send({ base64, headers }) {
      const { exchangeRaw } = await import('../../connect/client/raw-exchange');
      const bytes = Buffer.from(base64, 'base64');
      const frames = isLineFramed(sender.channel.kind) ? linesIn(bytes) : [bytes];
      const outcomes = await Promise.all(
        frames.map((frame) => exchangeRaw(conversation, frame, { headers, signal })),
      );
      for (const { error } of outcomes) if (error) throw error;
      // Lines that are no request all take the first complaint for their own.
      const responses = new Set(outcomes.flatMap(({ response }) => response ?? []));
      return { responses: [...responses], failed: outcomes.some(({ failed }) => failed) };
    },
  };
}

/** On a byte stream each line is a frame to the server, so it is one in the recording too. */
const linesIn = (bytes: Buffer): Buffer[] =>
  bytes
    .toString('latin1')
    .split('\n')
    .map((line) => Buffer.from(line, 'latin1'));
