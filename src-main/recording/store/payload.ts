import { isUtf8 } from 'node:buffer';
import type { Payload } from '@shared/records';
import type { KeptBytes } from '../../platform/bounded-bytes';

export function payloadOf(bytes: Buffer): Payload {
  const text = bytes.toString('utf8');
  // Invalid bytes always decode to U+FFFD.
  return !text.includes('\ufffd') || isUtf8(bytes) ? { text } : { base64: bytes.toString('base64') };
}

export function bytesOf(payload: Payload): Buffer {
  return payload.base64 === undefined
    ? Buffer.from(payload.text ?? '')
    : Buffer.from(payload.base64, 'base64');
}

/** For display and parsing: bytes that are not UTF-8 become U+FFFD. */
export function textOf(payload: Payload): string {
  return payload.text ?? bytesOf(payload).toString('utf8');
}

export function sizeOf(payload: Payload): number {
  if (payload.fullSize !== undefined) return payload.fullSize;
  return payload.base64 === undefined
    ? Buffer.byteLength(payload.text ?? '')
    : Buffer.byteLength(payload.base64, 'base64');
}

export function payloadOfKept({ bytes, fullSize }: KeptBytes): Payload {
  return fullSize === undefined ? payloadOf(bytes) : { ...payloadOf(bytes), fullSize };
}
