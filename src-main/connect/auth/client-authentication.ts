// How a client proves itself at the token and revocation endpoints.
import { createPrivateKey, type KeyObject, randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { selectClientAuthMethod } from '@modelcontextprotocol/client';
import { messageOf } from '@shared/format';
import { SignJWT } from 'jose';
import { AuthorizationError } from './authorization-error';
import type { TokenSource } from './saved-authorizations';

const ALGORITHMS = new Map([
  ['rsa', 'RS256'],
  ['prime256v1', 'ES256'],
  ['secp384r1', 'ES384'],
  ['secp521r1', 'ES512'],
  ['ed25519', 'EdDSA'],
]);

export function clientAuthOf({ client, settings, authMethods }: TokenSource): string {
  if (settings.clientKeyFile) return 'private_key_jwt';
  if (!client.client_secret) return 'none';
  const chosen = settings.clientAuth ?? client.token_endpoint_auth_method;
  return chosen ?? secretMethodIn(authMethods) ?? selectClientAuthMethod(client, authMethods);
}

/** The issuer's own first choice. The Python SDK lists Basic second, and refuses it as RFC 6749 has it. */
export function secretMethodIn(methods: string[]): string | undefined {
  return methods.find((name) => name === 'client_secret_basic' || name === 'client_secret_post');
}

export async function authenticate(
  source: TokenSource,
  headers: Headers,
  form: URLSearchParams,
): Promise<void> {
  const { client_id: id, client_secret: secret = '' } = source.client;
  const method = clientAuthOf(source);
  if (method === 'client_secret_basic') {
    // RFC 6749 has both parts form-encoded first, which the SDK leaves out.
    headers.set('Authorization', `Basic ${btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}`);
    return;
  }
  form.set('client_id', id);
  if (method === 'client_secret_post') form.set('client_secret', secret);
  if (method !== 'private_key_jwt') return;
  form.set('client_assertion_type', 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer');
  form.set('client_assertion', await signAssertion(source));
}

/** The SDK's signer cannot name a key, which providers with several keys require. */
async function signAssertion({ client, issuer, settings }: TokenSource): Promise<string> {
  const key = await readKey(settings.clientKeyFile ?? '');
  const kind = key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? '';
  const alg = ALGORITHMS.get(kind);
  if (!alg)
    throw new AuthorizationError(
      `The client’s key is of the kind ${kind}. It has to be RSA, NIST EC or Ed25519.`,
    );
  return new SignJWT({ iss: client.client_id, sub: client.client_id, aud: issuer, jti: randomUUID() })
    .setProtectedHeader({ alg, typ: 'JWT', kid: settings.clientKeyId })
    .setIssuedAt()
    .setExpirationTime('5m')
    .sign(key);
}

async function readKey(path: string): Promise<KeyObject> {
  try {
    return createPrivateKey(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    throw new AuthorizationError(`The client’s key cannot be read from ${path}.`, {
      expected: 'A PEM private key in UTF-8, with no passphrase.',
      evidence: [messageOf(error)],
    });
  }
}
