// Every request to the token endpoint, whatever its grant.
import {
  type AuthorizationServerMetadata,
  fetchToken,
  OAuthError,
  type OAuthClientProvider,
} from '@modelcontextprotocol/client';
import { asObject, tryParse } from '@shared/json/values';
import { z } from 'zod';
import { coversScope, scopesIn } from './challenge';
import { authenticate, clientAuthOf } from './client-authentication';
import { dpopSession } from './dpop';
import { AuthorizationError } from './authorization-error';
import type { Grant, TokenSource } from './saved-authorizations';
import type { StepHttp } from './step-http';
import type { StepResult } from './steps';
import { factsOf } from './token-facts';

const EXPECTED = 'HTTP 200 with "access_token" and "token_type" in JSON.';
const PASSING_ERRORS = new Set(['server_error', 'temporarily_unavailable', 'slow_down']);
const ADVICE = new Map([
  ['invalid_client', 'Check the client’s ID and secret, and how it sends them (clientAuth).'],
  ['unauthorized_client', 'Allow this grant for the client at the authorization server.'],
  ['invalid_scope', 'Name the scopes to ask for in the authorization settings.'],
  ['invalid_target', 'Set another resource in the authorization settings, or "none" to leave it out.'],
]);

/** Puts into words a response that the SDK could not read. Any other error comes back as it is. */
export function malformed(error: unknown, what: string, expected: string): unknown {
  if (error instanceof SyntaxError)
    return new AuthorizationError(`The ${what} response is not JSON.`, { expected });
  if (!(error instanceof z.core.$ZodError)) return error;
  const members = error.issues.map(({ path }) => path.join('.') || 'its content').join(', ');
  return new AuthorizationError(`The ${what} response has no usable value for ${members}.`, { expected });
}

/** A refresh passes the old grant as `source`, and keeps whatever the response does not replace. */
export async function requestToken(
  http: StepHttp,
  source: TokenSource & Partial<Grant>,
  form: Record<string, string | undefined>,
): Promise<StepResult<Grant>> {
  const fields = Object.entries({ ...source.settings.params, ...form });
  const provider: Partial<OAuthClientProvider> = {
    clientMetadata: { redirect_uris: [] },
    clientInformation: () => undefined,
    prepareTokenRequest: () =>
      new URLSearchParams(fields.filter((pair): pair is [string, string] => !!pair[1])),
    addClientAuthentication: (headers, params) => authenticate(source, headers, params),
    dpop: () => source.dpopKey && dpopSession(source.dpopKey),
  };
  http.conceal(source.client.client_secret);
  const askedAt = Date.now();
  let status = 0;
  let flaws: string[] = [];
  const fetchFn: StepHttp['fetch'] = async (address, init) => {
    const response = await http.fetch(address, init);
    ({ status } = response);
    const body = asObject(tryParse(await response.clone().text()));
    flaws = repair(body);
    return flaws.length > 0 ? Response.json(body, response) : response;
  };
  const tokens = await fetchToken(provider as OAuthClientProvider, source.issuer, {
    metadata: { issuer: source.issuer, token_endpoint: source.tokenEndpoint } as AuthorizationServerMetadata,
    resource: source.resource,
    fetchFn,
  }).catch((error: unknown) => {
    throw error instanceof OAuthError ? refusal(error, status) : malformed(error, 'token', EXPECTED);
  });
  const { expires_in: seconds = 0 } = tokens;
  const isBound = source.dpopKey !== undefined && tokens.token_type.toLowerCase() === 'dpop';
  const grant: Grant = {
    ...source,
    accessToken: tokens.access_token,
    tokenType: isBound ? 'DPoP' : 'Bearer',
    refreshToken: tokens.refresh_token ?? source.refreshToken,
    grantedScope: tokens.scope ?? source.grantedScope,
    expiresAt: seconds > 0 ? askedAt + seconds * 1000 : undefined,
  };
  const token = factsOf(grant);
  const denied = scopesIn(source.scope).filter(
    (scope) => scope !== 'offline_access' && !coversScope(token.scope, scope),
  );
  const got = `Got an access token${tokens.refresh_token ? ' and a refresh token' : ''}`;
  const outcome = denied.length > 0 ? `${got}, but without the scope ${denied.join(' ')}.` : `${got}.`;
  return {
    value: grant,
    token,
    warning: denied.length + flaws.length > 0,
    message: [outcome, ...flaws].join(' '),
    details: { Grant: form.grant_type, 'Client authentication': clientAuthOf(source) },
  };
}

/** Puts right what providers get wrong beside a usable token, and says what that was. */
function repair(body: Record<string, unknown>): string[] {
  const flaws: string[] = [];
  if (typeof body.access_token !== 'string') return flaws;
  if (body.token_type === undefined) {
    body.token_type = 'Bearer';
    flaws.push('The response has no "token_type", which strict clients refuse.');
  }
  if (Array.isArray(body.scope)) {
    body.scope = body.scope.join(' ');
    flaws.push('Its "scope" is an array and not a string, which strict clients refuse.');
  }
  return flaws;
}

/** Providers make up error codes of their own, so the status says whether it is a refusal. */
function refusal({ code, message }: OAuthError, status: number): AuthorizationError {
  // The SDK's words for a response that is no OAuth error, which quote all of it. The log has it, masked.
  if (message.includes('Invalid OAuth error response'))
    return new AuthorizationError('The token endpoint gave neither a token nor an OAuth error.', {
      expected: EXPECTED,
      refused: status === 400 || status === 401,
    });
  return new AuthorizationError(
    `The token request was refused: ${code}${message === code ? '' : ` (${message})`}.`,
    {
      expected: EXPECTED,
      code,
      refused: status < 500 && status !== 408 && status !== 429 && !PASSING_ERRORS.has(code),
      advice: ADVICE.get(code),
    },
  );
}
