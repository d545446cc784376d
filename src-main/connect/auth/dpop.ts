// The key that a DPoP token is bound to (RFC 9449). It is saved with the token, which is useless without it.
import { subtle, type webcrypto } from 'node:crypto';
import { DpopSession, generateDpopKeyPair } from '@modelcontextprotocol/client';
import { calculateJwkThumbprint } from 'jose';

const CURVE = { name: 'ECDSA', namedCurve: 'P-256' };

export async function newDpopKey(): Promise<webcrypto.JsonWebKey> {
  return subtle.exportKey('jwk', (await generateDpopKeyPair({ extractable: true })).privateKey);
}

export async function dpopSession(key: webcrypto.JsonWebKey): Promise<DpopSession> {
  const publicJwk = { kty: key.kty, crv: key.crv, x: key.x, y: key.y };
  return DpopSession.create({
    keyPair: {
      alg: 'ES256',
      privateKey: await subtle.importKey('jwk', key, CURVE, false, ['sign']),
      publicKey: await subtle.importKey('jwk', publicJwk, CURVE, true, ['verify']),
      publicJwk,
      thumbprint: await calculateJwkThumbprint(publicJwk),
    },
  });
}
