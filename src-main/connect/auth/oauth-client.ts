// Who Wirelens is to an authorization server, chosen in the specification's order.
import {
  type AuthorizationServerMetadata,
  isHttpsUrl,
  registerClient,
  RegistrationRejectedError,
} from '@modelcontextprotocol/client';
import { WIRELENS_VERSION } from '@shared/identity';
import { asString, dig, textsIn, tryParse } from '@shared/json/values';
import type { LoginSettings } from '@shared/login-settings';
import { type Challenge, coversScope } from './challenge';
import { secretMethodIn } from './client-authentication';
import { type Issuer, noMetadata, secureAddress } from './discovery';
import { LoginError } from './login-error';
import type { OAuthClient, SavedLogin } from './saved-logins';
import type { StepHttp } from './step-http';
import type { StepResult } from './steps';
import { malformed } from './token-request';

export interface ClientNeeds {
  name: string;
  settings: LoginSettings;
  issuer: Issuer;
  known: SavedLogin['clients'];
  /** Undefined for a login that uses no browser. */
  redirectUri?: string;
  scope?: string;
  challenge?: Challenge;
}

export type ChosenClient = OAuthClient & { from: 'settings' | 'document' | 'saved' | 'registration' };

export async function chooseClient(http: StepHttp, needs: ClientNeeds): Promise<StepResult<ChosenClient>> {
  const { settings, issuer, known, redirectUri } = needs;
  const chosen = (value: ChosenClient, message: string): StepResult<ChosenClient> => ({
    value,
    message,
    details: { 'Client ID': value.client_id, 'Redirect URI': redirectUri },
  });
  const { clientId, clientSecret, clientMetadataUrl } = settings;
  if (clientId) {
    const home = known.find(({ given, client_id }) => given && client_id === clientId)?.issuer;
    if (home && home !== issuer.id && !settings.issuer) {
      throw new LoginError(
        `The client ${clientId} belongs to ${home}, but the server now names ${issuer.id}.`,
        {
          expected: 'Credentials go only to the authorization server that issued them.',
          advice: 'If the move is intended, log out first, or set the issuer in the login settings.',
        },
      );
    }
    const client = { client_id: clientId, client_secret: clientSecret, from: 'settings' } as const;
    return chosen(client, 'The client in the settings is used.');
  }
  if (clientMetadataUrl && issuer.metadata?.client_id_metadata_document_supported === true) {
    if (!isHttpsUrl(clientMetadataUrl))
      throw new LoginError('The address of the client ID metadata document has to be https, with a path.');
    return chosen({ client_id: clientMetadataUrl, from: 'document' }, 'The metadata document is the client.');
  }
  if (!redirectUri)
    throw new LoginError('This way of logging in needs a client ID.', {
      advice: 'Give one in the login settings, or with --client-id.',
    });
  const saved = known.find((client) => client.issuer === issuer.id && !client.given && serves(client, needs));
  if (saved) return chosen({ ...saved, from: 'saved' }, 'The client that was registered before is used.');
  return chosen(
    { ...(await register(http, needs, redirectUri)), from: 'registration' },
    'Registered a client.',
  );
}

function serves(client: OAuthClient, { redirectUri = '', scope }: ClientNeeds): boolean {
  const expired = (client.client_secret_expires_at || Infinity) * 1000 < Date.now();
  // Some providers hold a client to the scopes that it registered with.
  const covered = client.scope === undefined || coversScope(client.scope, scope);
  return !expired && covered && (client.redirect_uris ?? []).includes(redirectUri);
}

async function register(http: StepHttp, needs: ClientNeeds, redirectUri: string): Promise<OAuthClient> {
  const { issuer, scope, settings } = needs;
  const advice = `Register a client there with the redirect URI ${redirectUri}, and give its ID in the login settings, or with --client-id.`;
  if (!issuer.registrationEndpoint) {
    const expected = '"registration_endpoint" in its metadata, or a client ID in the settings.';
    throw new LoginError(`${issuer.id} does not register clients by itself.`, { expected, advice });
  }
  const methods = textsIn(issuer.metadata?.token_endpoint_auth_methods_supported);
  const grants = textsIn(issuer.metadata?.grant_types_supported);
  const refreshes = grants.length === 0 || grants.includes('refresh_token');
  const method =
    settings.clientAuth ?? (methods.includes('none') ? undefined : secretMethodIn(methods)) ?? 'none';
  const endpoint = secureAddress(issuer.registrationEndpoint, 'registration endpoint');
  try {
    const registered = await registerClient(issuer.id, {
      metadata: { registration_endpoint: endpoint } as AuthorizationServerMetadata,
      clientMetadata: {
        client_name: needs.name,
        software_version: WIRELENS_VERSION,
        application_type: 'native',
        redirect_uris: [redirectUri],
        grant_types: ['authorization_code', ...(refreshes ? ['refresh_token'] : [])],
        response_types: ['code'],
        token_endpoint_auth_method: method,
      },
      scope,
      fetchFn: http.fetch,
    });
    const { client_id, client_secret, client_secret_expires_at, token_endpoint_auth_method } = registered;
    return {
      client_id,
      client_secret,
      client_secret_expires_at,
      token_endpoint_auth_method: token_endpoint_auth_method ?? method,
      redirect_uris: [redirectUri],
      scope: registered.scope,
    };
  } catch (error) {
    const expected = 'HTTP 201 with "client_id" and "redirect_uris" (RFC 7591).';
    const rejected = error instanceof RegistrationRejectedError;
    if (issuer.guessed && (rejected || error instanceof SyntaxError)) throw noMetadata(needs.challenge);
    if (!rejected) throw malformed(error, 'registration', expected);
    const body = tryParse(error.body);
    const reason = asString(dig(body, 'error_description') ?? dig(body, 'error')) ?? `HTTP ${error.status}`;
    throw new LoginError(`${issuer.id} refused to register a client: ${reason}`, { expected, advice });
  }
}
