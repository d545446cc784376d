// Whether base64 can be decoded, and whether its bytes are of the type that it is sent as.
import { quote } from '../rule';

/** How a file begins, read as Latin-1. Other types are not checked. */
const SIGNATURES = new Map([
  ['image/png', /^\x89PNG\r\n/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['image/svg+xml', /^(?:\xef\xbb\xbf)?\s*</],
  ['audio/wav', /^(?:RIF[FX]|RF64).{4}WAVE/s],
  ['audio/ogg', /^OggS/],
  ['audio/flac', /^(?:fLaC|ID3)/],
  ['application/pdf', /%PDF-/],
]);
const HEAD_LENGTH = 1400;

export const essenceOf = (mimeType: string): string => mimeType.replace(/;.*/s, '').trim().toLowerCase();

export function base64Problem(text: string): string | undefined {
  if (text.startsWith('data:')) return 'is a data: URL, but has to be the base64 alone';
  const offset = text.search(/[^A-Za-z0-9+/\r\n]/);
  if (offset !== -1 && !/^(?:=[\r\n]*){1,2}$/.test(text.slice(offset)))
    return `has ${quote(text.charAt(offset))} at offset ${offset}, which is no base64 character`;
  const { length } = text.includes('\n') ? text.replace(/[\r\n]/g, '') : text;
  if (length % 4 === 0) return undefined;
  return offset === -1 && length % 4 > 1
    ? 'lacks its = padding, or was cut short'
    : 'has a length that base64 cannot have, so it was cut short';
}

export function mediaTypeProblem(base64: string, mimeType: string): string | undefined {
  const declared = essenceOf(mimeType);
  const signature = SIGNATURES.get(declared);
  if (!signature) return undefined;
  const head = Buffer.from(base64.slice(0, HEAD_LENGTH), 'base64').toString('latin1');
  if (signature.test(head)) return undefined;
  const [actual] =
    [...SIGNATURES].find(([type, other]) => type !== 'image/svg+xml' && other.test(head)) ?? [];
  if (actual) return `is sent as ${declared}, but its bytes are ${actual}`;
  if (signature.test(Buffer.from(head, 'base64').toString('latin1'))) return 'is encoded as base64 twice';
  return `is sent as ${declared}, but ${head ? `its bytes begin with ${Buffer.from(head.slice(0, 8), 'latin1').toString('hex')}` : 'is empty'}`;
}
