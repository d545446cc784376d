import { challengeHeaderIn } from '@shared/challenge-header';
import { type HeaderList, headerValue } from '@shared/records';

/** What a refusal asks for. */
export interface Challenge {
  status: number;
  /** `WWW-Authenticate` as it came. */
  text?: string;
  /** In lower case. */
  schemes: string[];
  resourceMetadata?: string;
  scope?: string;
  error?: string;
  nonce?: string;
}

const OAUTH_SCHEMES = new Set(['bearer', 'dpop']);
const PART = /([\w!#$%&'*+.^`|~-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

/** Reads RFC 9110's list of challenges. The SDK's reader gives up unless Bearer is the first. */
export function challengeIn(status: number, headers: HeaderList): Challenge {
  const { text = '' } = challengeHeaderIn(headers) ?? {};
  const schemes: string[] = [];
  const params = new Map<string, string>();
  for (const [, word = '', quoted, bare] of text.matchAll(PART)) {
    const name = word.toLowerCase();
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    if (value === undefined) schemes.push(name);
    // A gateway may point to the OAuth metadata under a scheme of its own.
    else if (
      value &&
      !params.has(name) &&
      (name === 'resource_metadata' || OAUTH_SCHEMES.has(schemes.at(-1) ?? ''))
    )
      params.set(name, value);
  }
  return {
    status,
    text: text || undefined,
    schemes,
    resourceMetadata: params.get('resource_metadata'),
    scope: params.get('scope'),
    error: params.get('error'),
    nonce: headerValue(headers, 'dpop-nonce'),
  };
}

/** Whether a token could fix it. A 401 that names no scheme may still have metadata to find. */
export function asksForToken({ status, schemes, error, resourceMetadata }: Challenge): boolean {
  if (status === 403) return error === 'insufficient_scope';
  return (
    resourceMetadata !== undefined ||
    schemes.length === 0 ||
    schemes.some((scheme) => OAUTH_SCHEMES.has(scheme))
  );
}

export function scopesIn(...lists: (string | undefined)[]): string[] {
  return [...new Set(lists.flatMap((list) => list?.split(/\s+/) ?? []))].filter(Boolean);
}

export function coversScope(held: string | undefined, wanted: string | undefined): boolean {
  return scopesIn(held, wanted).length === scopesIn(held).length;
}
