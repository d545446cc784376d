// A response that came in a form no host can read is named at once, not after a timeout.
import { clip, formatBytes, messageOf } from '@shared/format';
import { FRAME_LIMIT_TEXT } from '@shared/limits';
import { describeError, type ParsedFrame, parseFrame } from '@shared/messages';
import type { Failure, FrameEntry } from '@shared/records';
import { textOf } from '../../recording/store/payload';

const MAX_JOINED_LENGTH = 8 * 1024 * 1024;
const RESPONSE_HEAD = /^\s*\{(.{0,200}?)["'](?:result|error)["']\s*:/s;
const ID = /["']id["']\s*:\s*(-?\d+|"[^"]*")/;
const ID_AT_END = new RegExp(`${ID.source}[^{}]*\\}[^{}]*$`);

export interface StrayResponse {
  /** The id of the request that it is for, where that can be told. */
  id?: string;
  failure: Failure;
}

/** Watches the server's frames that hold no message. */
export class StrayResponses {
  /** The lines since one that opened an object. */
  private joined?: string;

  inspect(frame: FrameEntry, parsed: ParsedFrame): StrayResponse | undefined {
    if (parsed.messages.length > 0) return undefined;
    const text = textOf(frame);
    if (frame.fullSize !== undefined) return oversizeResponse(text, frame.fullSize);
    return this.spread(text) ?? (parsed.problem === 'not-json' ? malformed(text) : undefined);
  }

  private spread(text: string): StrayResponse | undefined {
    if (text.startsWith('{')) this.joined = text;
    else if (this.joined !== undefined)
      this.joined = this.joined.length < MAX_JOINED_LENGTH ? `${this.joined}\n${text}` : undefined;
    if (this.joined === undefined || !/^\S.*\}\s*$|^\}\s*$/.test(text)) return undefined;

    const [message] = parseFrame(this.joined).messages;
    if (message?.kind !== 'response') return undefined;
    const lines = this.joined.split('\n').length;
    this.joined = undefined;
    const advice =
      'A message has to be one line. Write the JSON without indentation, and one newline after it.';
    return {
      id: message.id,
      failure: {
        stage: 'answer',
        message: `The server spread its response over ${lines} lines, which no host can read.`,
        advice,
      },
    };
  }
}

export function oversizeResponse(start: string, size: number): StrayResponse | undefined {
  const [, before] = RESPONSE_HEAD.exec(start) ?? [];
  if (before === undefined) return undefined;
  const message = `The response is ${formatBytes(size)}, past the limit of ${FRAME_LIMIT_TEXT} for one frame. Its start is in the log.`;
  return {
    id: ID.exec(before)?.[1],
    failure: { stage: 'answer', message, advice: 'Return a resource link, or the data in pages.' },
  };
}

function malformed(text: string): StrayResponse | undefined {
  const [, before] = RESPONSE_HEAD.exec(text) ?? [];
  if (before === undefined || !text.includes('jsonrpc')) return undefined;
  const id = (ID.exec(before) ?? ID_AT_END.exec(text.slice(-200)))?.[1];
  if (id === undefined) return undefined;
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return {
      id,
      failure: {
        stage: 'answer',
        message: 'The server’s response is not valid JSON, so no host can read it.',
        evidence: [clip(messageOf(error), 200)],
        advice:
          'Write it with a JSON library, alone on its line. JSON has no NaN or Infinity, no single quotes and no line break inside a string.',
      },
    };
  }
}

export function errorWithoutId(error: unknown): Failure {
  return {
    stage: 'answer',
    message: `Meanwhile the server sent an error without an id: ${describeError(error)}`,
    advice: 'If that error is about this request, it has to carry the request’s id.',
  };
}

export function wrongId(givenId: string, method: string, id: string): Failure {
  const typeOnly = givenId.replaceAll('"', '') === id.replaceAll('"', '');
  return {
    stage: 'answer',
    message: `The server responded with id ${givenId}, but ${method} waits under id ${id}${typeOnly ? ': the type differs' : ''}.`,
    advice: 'A response has to carry the id of its request, unchanged in value and type.',
  };
}
