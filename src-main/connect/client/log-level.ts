import { describeError } from '@shared/messages';
import type { LogLevel } from '@shared/protocol-versions';
import type { Conversation } from './conversation';

/** The legacy era sets the level with a request; the modern one sends it in every request's `_meta`. */
export async function applyLogLevel(conversation: Conversation, level: LogLevel | undefined): Promise<void> {
  if (!level || conversation.sender.modern || !conversation.peer?.capabilities.logging) return;
  const { field, value } = await conversation.call('logging/setLevel', { level }).outcome;
  if (field === 'error') throw new Error(`The server refused the log level: ${describeError(value)}`);
}
