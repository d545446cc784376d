// Frames that the serving side writes or adjusts. Ids are JSON text, so that `3` and `"3"` stay apart.
import { RawJson, stringifyExact } from '@shared/json/exact';
import { type JsonPath, replaceAt, textAt } from '@shared/json/text';
import { asString, dig, tryParse } from '@shared/json/values';
import { FRAME_LIMIT_TEXT } from '@shared/limits';
import type { Message } from '@shared/messages';
import { META } from '@shared/protocol-versions';
import { createScanner } from 'jsonc-parser';
import type { KeptBytes } from '../platform/bounded-bytes';

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;

export const ID_PATH = ['id'];
export const TOKEN_PATHS = {
  request: ['params', '_meta', 'progressToken'],
  progress: ['params', 'progressToken'],
};
export const SUBSCRIPTION_PATHS = {
  notification: ['params', '_meta', META.subscriptionId],
  response: ['result', '_meta', META.subscriptionId],
};
export const CANCELLED_PATH = ['params', 'requestId'];

/** One message with its own exact text. */
export interface Single {
  text: string;
  message: Message;
}

export function singleOf(json: string, message: Message): Single {
  if (message.path.length === 0) return { text: json, message };
  return { text: textAt(json, message.path) ?? json, message: { ...message, path: [] } };
}

/** An id or a token inside a message, spelled as `Message.id` is. */
export function idAt({ text, message }: Single, path: string[]): string | undefined {
  const value = dig(message.value, ...path);
  if (value === undefined) return undefined;
  return typeof value === 'string' || Number.isSafeInteger(value)
    ? JSON.stringify(value)
    : textAt(text, path);
}

export type Swap = [path: JsonPath, text: string | undefined];

/** Swaps the values that are there. Every other byte stays, even where it is not UTF-8. */
export function swapped(frame: Buffer, swaps: Swap[]): Buffer {
  // As Latin-1, each byte is one character, and JSON's own marks are where they were.
  const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
  const result = swaps.reduce(
    (text, [path, value]) => (value === undefined ? text : replaceAt(text, path, asBytes(value))),
    frame.toString('latin1'),
  );
  return Buffer.from(result, 'latin1');
}

/** An HTTP body may be indented. In JSON a line break is only ever space between tokens. */
export function oneLine(frame: Buffer): Buffer {
  return frame.includes(0x0a) ? Buffer.from(frame.toString('latin1').replace(/\r?\n/g, ''), 'latin1') : frame;
}

/** A frame as one event of a stream. */
export function eventOf(
  frame: Buffer,
  { event = 'message', id }: { event?: string; id?: string } = {},
): Buffer {
  const lines = frame
    .toString('latin1')
    .replace(/\r$/, '')
    .replace(/\r\n?|\n/g, '\ndata: ');
  const fields = `event: ${event}\n${id === undefined ? '' : `id: ${id}\n`}`;
  return Buffer.concat([Buffer.from(fields), Buffer.from(`data: ${lines}\n\n`, 'latin1')]);
}

export function errorFrame(id: string | undefined, code: number, message: string, data?: unknown): Buffer {
  return frameOf({ id: new RawJson(id ?? 'null'), error: { code, message, data } });
}

export function resultFrame(id: string | undefined, result: unknown): Buffer {
  return frameOf({ id: new RawJson(id ?? 'null'), result });
}

export function frameOf(fields: object): Buffer {
  return Buffer.from(stringifyExact({ jsonrpc: '2.0', ...fields }));
}

/** The protocol version that a modern message names itself. */
export function claimedVersion(message: Message | undefined): string | undefined {
  return asString(dig(message?.value, 'params', '_meta', META.protocolVersion));
}

/** The error for a message of which only the start and the end were kept. */
export function tooLarge({ bytes, end }: KeptBytes): Buffer {
  const message = `The message is past Wirelens’s limit for one frame, ${FRAME_LIMIT_TEXT}.`;
  return errorFrame(requestIdIn(bytes.toString(), end?.toString()), INVALID_REQUEST, message);
}

/** An id with only plain members between it and the last brace, which makes it the message's own. */
const ID_AT_END = /,\s*"id"\s*:\s*(-?\d+|"(?:[^"\\]|\\.)*")(?:\s*,\s*"\w+"\s*:\s*"[^"\\]*")*\s*\}\s*$/;

/** Undefined unless the text shows a request and its whole id. A response's id would name another request. */
function requestIdIn(start: string, end = ''): string | undefined {
  const scanner = createScanner(start, true);
  const members = new Map<string, string>();
  let [depth, beforeLast, last] = [0, '', ''];
  for (scanner.scan(); scanner.getPosition() < start.length; scanner.scan()) {
    const token = start.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (depth === 1 && last === ':') members.set(beforeLast, token);
    if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') depth--;
    [beforeLast, last] = [last, token];
  }
  const id = members.get('"id"') ?? ID_AT_END.exec(end)?.[1];
  const isRequest = members.has('"method"') || members.has('"params"');
  return isRequest && ['string', 'number'].includes(typeof tryParse(id ?? '')) ? id : undefined;
}
