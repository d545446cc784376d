// What is done with a token source without a person: tokens for machines, refreshing and revoking.
import { requestJwtAuthorizationGrant } from '@modelcontextprotocol/client';
import { methodOf } from '@shared/authorization-steps';
import { statusLine } from '../transports/http/response-failure';
import { authenticate } from './client-authentication';
import { secureAddress } from './discovery';
import { AuthorizationError } from './authorization-error';
import type { Grant, TokenSource } from './saved-authorizations';
import type { StepHttp } from './step-http';
import { type StepContext, type StepResult, Steps } from './steps';
import { requestToken } from './token-request';

const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';

export async function machineToken(
  steps: Steps,
  source: TokenSource,
  step: 'token' | 'refresh',
): Promise<Grant> {
  const { settings, scope } = source;
  const method = methodOf(settings);
  if (method === 'client-credentials')
    return steps.run(step, (http) => requestToken(http, source, { grant_type: 'client_credentials', scope }));
  const exchanged =
    method === 'enterprise'
      ? await steps.run('exchange', (http) => exchangeIdentity(http, source))
      : undefined;
  return steps.run(step, (http) =>
    requestToken(http, source, { grant_type: JWT_BEARER, assertion: exchanged ?? givenToken(source), scope }),
  );
}

function givenToken({ settings }: TokenSource): string {
  if (settings.token) return settings.token;
  throw new AuthorizationError('This authorization method needs a JWT.', {
    advice: 'Give it as the token in the authorization settings, or with --token.',
  });
}

async function exchangeIdentity(http: StepHttp, source: TokenSource): Promise<StepResult<string>> {
  const { idpTokenEndpoint, idpClientId, idpClientSecret } = source.settings;
  if (!idpTokenEndpoint || !idpClientId || !source.resource)
    throw new AuthorizationError(
      'Enterprise-managed authorization needs idpTokenEndpoint, idpClientId and a resource.',
    );
  const { jwtAuthGrant } = await requestJwtAuthorizationGrant({
    tokenEndpoint: secureAddress(idpTokenEndpoint, 'identity provider’s token endpoint'),
    audience: source.issuer,
    resource: source.resource,
    idToken: givenToken(source),
    clientId: idpClientId,
    clientSecret: idpClientSecret,
    scope: source.scope,
    fetchFn: http.fetch,
  });
  return { value: jwtAuthGrant, message: 'The identity provider traded the ID token for a grant.' };
}

export function renew(context: StepContext, grant: Grant): Promise<Grant> {
  const { refreshToken } = grant;
  return Steps.during(context, (steps) =>
    methodOf(grant.settings) === 'browser'
      ? steps.run('refresh', (http) =>
          requestToken(http, grant, { grant_type: 'refresh_token', refresh_token: refreshToken }),
        )
      : machineToken(steps, grant, 'refresh'),
  );
}

/** Asks the issuer to revoke a grant that has been forgotten here. A refusal is only a warning. */
export function revoke(context: StepContext, grant: Grant): Promise<void> {
  const { revocationEndpoint, refreshToken, accessToken } = grant;
  const ask = async (http: StepHttp): Promise<string | undefined> => {
    if (!revocationEndpoint) return undefined;
    const headers = new Headers({ 'Content-Type': 'application/x-www-form-urlencoded' });
    const body = new URLSearchParams({
      token: refreshToken ?? accessToken,
      token_type_hint: refreshToken ? 'refresh_token' : 'access_token',
    });
    http.conceal(grant.client.client_secret);
    await authenticate(grant, headers, body);
    const address = secureAddress(revocationEndpoint, 'revocation endpoint');
    const { ok, status } = await http.fetch(address, { method: 'POST', headers, body });
    return ok ? undefined : `It responded with ${statusLine(status)}.`;
  };
  return Steps.during(context, (steps) =>
    steps.run('logout', async (http) => {
      const problem = await ask(http).catch((error: Error) => error.message);
      const issuerSays = problem ? `did not revoke it. ${problem}` : 'revoked it.';
      return {
        value: undefined,
        warning: problem !== undefined,
        message: `The authorization is forgotten. The issuer ${revocationEndpoint ? issuerSays : 'has no way to revoke it.'}`,
      };
    }),
  );
}
