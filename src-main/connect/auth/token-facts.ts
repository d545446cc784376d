import {
  asNumber,
  asObject,
  asString,
  isObject,
  textsIn,
  tryParse,
  type JsonObject,
} from '@shared/json/values';
import { methodOf, type TokenFacts } from '@shared/authorization-steps';
import type { Grant } from './saved-authorizations';

/** The text of a JWT's claims. Its signature is not checked: that is the server's job. */
export function claimsText(token: string): string | undefined {
  const parts = token.split('.');
  const text = Buffer.from(parts[1] ?? '', 'base64url').toString();
  return parts.length === 3 && isObject(tryParse(text)) ? text : undefined;
}

export function canRenew({ refreshToken, settings }: Grant): boolean {
  return refreshToken !== undefined || methodOf(settings) !== 'browser';
}

export function factsOfToken(token: string): TokenFacts {
  const claims: JsonObject = asObject(tryParse(claimsText(token) ?? ''));
  const words = (value: unknown): string | undefined =>
    Array.isArray(value) ? textsIn(value).join(' ') : asString(value);
  const expiry = asNumber(claims.exp);
  return {
    type: 'Bearer',
    issuer: asString(claims.iss),
    scope: words(claims.scope ?? claims.scp),
    audience: words(claims.aud),
    expires: isoTime(expiry && expiry * 1000),
    refreshable: false,
  };
}

export function factsOf(grant: Grant): TokenFacts {
  const claimed = factsOfToken(grant.accessToken);
  return {
    type: grant.tokenType,
    issuer: grant.issuer,
    // A token response may leave out the scope if it is the one that was asked for.
    scope: grant.grantedScope ?? claimed.scope ?? grant.scope,
    audience: claimed.audience,
    expires: isoTime(grant.expiresAt) ?? claimed.expires,
    refreshable: canRenew(grant),
  };
}

function isoTime(milliseconds: number | undefined): string | undefined {
  return (milliseconds && new Date(milliseconds).toJSON()) || undefined;
}
