// The part of an authorization that goes through the browser.
import { randomBytes } from 'node:crypto';
import { type AuthorizationServerMetadata, startAuthorization } from '@modelcontextprotocol/client';
import { formatDuration } from '@shared/format';
import { textsIn } from '@shared/json/values';
import { maskUrl } from '@shared/masking';
import { settlesWithin } from '../transports/waiting';
import type { CallbackListener } from './callback';
import { type Issuer, secureAddress } from './discovery';
import { AuthorizationError, unlessCancelled } from './authorization-error';
import type { TokenSource } from './saved-authorizations';
import type { StepHttp } from './step-http';
import type { StepResult } from './steps';

const DEFAULT_WAIT_SECONDS = 300;

const UNKNOWN_CLIENT = new Set([400, 401, 404, 422]);

type RequestSource = Pick<TokenSource, 'client' | 'scope' | 'resource' | 'settings'>;

export interface AuthorizationRequest {
  url: string;
  state: string;
  verifier: string;
}

/** Throws where authorization in the browser there cannot be safe, so that nobody is asked to try it. */
export function checkBrowserFlow(issuer: Issuer, settings: TokenSource['settings']): void {
  secureAddress(issuer.authorizationEndpoint, 'authorization endpoint');
  if (!issuer.metadata || settings.assumePkce) return;
  if (textsIn(issuer.metadata.code_challenge_methods_supported).includes('S256')) return;
  throw new AuthorizationError(
    `${issuer.id} does not say that it supports PKCE, so a client has to stop here.`,
    {
      expected: '"code_challenge_methods_supported" with "S256" in its metadata.',
      advice: 'If it supports PKCE without saying so, turn on assumePkce in the authorization settings.',
      fix: { label: 'Assume PKCE', change: { login: { assumePkce: true } } },
    },
  );
}

export async function composeRequest(
  issuer: Issuer,
  { client, scope, resource, settings }: RequestSource,
  redirectUri: string,
): Promise<StepResult<AuthorizationRequest>> {
  const state = randomBytes(24).toString('base64url');
  const { authorizationUrl, codeVerifier } = await startAuthorization(issuer.id, {
    metadata: {
      authorization_endpoint: secureAddress(issuer.authorizationEndpoint, 'authorization endpoint'),
      response_types_supported: ['code'],
    } as AuthorizationServerMetadata,
    clientInformation: client,
    redirectUrl: redirectUri,
    scope,
    state,
    resource,
  });
  for (const [name, value] of Object.entries(settings.params ?? {}))
    authorizationUrl.searchParams.set(name, value);
  const shown = new URL(maskUrl(authorizationUrl.href));
  return {
    value: { url: authorizationUrl.href, state, verifier: codeVerifier },
    message: `Asking ${shown.origin}${shown.pathname} for ${scope ?? 'no particular scope'}.`,
    details: Object.fromEntries(shown.searchParams),
  };
}

/**
 * An issuer that has forgotten a client tells only the browser (RFC 6749, section 4.1.2.1). So an authorization
 * request goes there first, whose code, if any, can never be used: its verifier is dropped.
 */
export async function isForgotten(
  http: StepHttp,
  issuer: Issuer,
  source: RequestSource,
  redirectUri: string,
): Promise<boolean> {
  const { value } = await composeRequest(issuer, source, redirectUri);
  const response = await http.fetch(value.url, { headers: { Accept: 'text/html' } }).catch(() => undefined);
  return UNKNOWN_CLIENT.has(response?.status ?? 0);
}

/** Gives the code. */
export async function awaitCallback(
  listener: CallbackListener,
  request: AuthorizationRequest,
  issuer: Issuer,
  options: { openBrowser(url: string): void; waitSeconds?: number; signal: AbortSignal },
): Promise<StepResult<string>> {
  const patience = (options.waitSeconds ?? DEFAULT_WAIT_SECONDS) * 1000;
  const arrival = unlessCancelled(listener.next(), options.signal);
  options.openBrowser(request.url);
  if (!(await settlesWithin(arrival, patience))) {
    throw new AuthorizationError(`The browser did not come back within ${formatDuration(patience)}.`, {
      expected: `A redirect to ${listener.redirectUri}.`,
      advice:
        'If it shows an unknown client, log in again: Wirelens then registers anew, unless the client ID is yours. If it shows another error, check that the client has this redirect URI, or try one with localhost.',
    });
  }
  const { query, respond } = await arrival;
  const problem = problemIn(query, request, issuer);
  await settlesWithin(respond(!problem), 1000);
  if (problem) throw problem;
  return {
    value: query.get('code') ?? '',
    message: `The browser came back with a code. Its state${query.has('iss') ? ' and issuer are' : ' is'} right.`,
    details: Object.fromEntries(new URLSearchParams(maskUrl(`?${query}`))),
  };
}

/** The order matters: nothing in a callback is believed, not even an error, before its state and issuer. */
function problemIn(
  query: URLSearchParams,
  { state }: AuthorizationRequest,
  issuer: Issuer,
): AuthorizationError | void {
  const advice = 'Nothing was saved. Log in again.';
  if (query.get('state') !== state) {
    return new AuthorizationError('The callback is not from this authorization: its state is wrong.', {
      expected: 'The "state" that was sent. An old browser tab or a forged link gives another.',
      advice,
    });
  }
  const iss = query.get('iss');
  const promised = issuer.metadata?.authorization_response_iss_parameter_supported === true;
  if (iss === null ? promised : iss !== issuer.id) {
    return new AuthorizationError(
      iss === null
        ? 'The callback does not name its issuer, though the metadata promises that.'
        : `The callback is from another issuer: ${JSON.stringify(iss)}.`,
      { expected: `"iss" is exactly ${issuer.id} (RFC 9207).`, advice },
    );
  }
  const error = query.get('error');
  if (error === null && query.get('code')) return undefined;
  const description = query.get('error_description');
  return new AuthorizationError(
    error === null
      ? 'The callback has neither a code nor an error.'
      : `The authorization was refused: ${error}${description ? ` (${description})` : ''}.`,
    { expected: 'A "code".', code: error ?? undefined, advice },
  );
}
