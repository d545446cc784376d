// Who Wirelens is to an authorization server, chosen in the specification's order.
import {
  type AuthorizationServerMetadata,
  isHttpsUrl,
  registerClient,
  RegistrationRejectedError,
} from '@modelcontextprotocol/client';
import { WIRELENS_VERSION } from '@shared/identity';
import { asString, dig, textsIn, tryParse } from '@shared/json/values';
import type { AuthorizationSettings } from '@shared/authorization-settings';
import { DEFAULT_REDIRECT_URI } from '@shared/authorization-steps';
import type { Failure } from '@shared/records';
import { isForgotten } from './authorization-code';
import { type Challenge, coversScope } from './challenge';
import { secretMethodIn } from './client-authentication';
import { type Issuer, noMetadata, secureAddress } from './discovery';
import { AuthorizationError } from './authorization-error';
import type { OAuthClient, SavedAuthorization } from './saved-authorizations';
import type { StepHttp } from './step-http';
import type { StepResult } from './steps';
import { malformed } from './token-request';

export interface ClientNeeds {
  name: string;
  settings: AuthorizationSettings;
  issuer: Issuer;
  known: SavedAuthorization['clients'];
  /** Undefined for an authorization that uses no browser. */
  redirectUri?: string;
  scope?: string;
  challenge?: Challenge;
  /** The `resource` parameter. */
  resource?: string;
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
      throw new AuthorizationError(
        `The client ${clientId} belongs to ${home}, but the server now names ${issuer.id}.`,
        {
          expected: 'Credentials go only to the authorization server that issued them.',
          advice: 'If the move is intended, log out first, or set the issuer in the authorization settings.',
        },
      );
    }
    const client = { client_id: clientId, client_secret: clientSecret, from: 'settings' } as const;
    return chosen(client, 'The client in the settings is used.');
  }
  if (clientMetadataUrl && issuer.metadata?.client_id_metadata_document_supported === true) {
    if (!isHttpsUrl(clientMetadataUrl))
      throw new AuthorizationError(
        'The address of the client ID metadata document has to be https, with a path.',
      );
    return chosen({ client_id: clientMetadataUrl, from: 'document' }, 'The metadata document is the client.');
  }
  if (!redirectUri)
    throw new AuthorizationError('This authorization method needs a client ID.', {
      advice: 'Give one in the authorization settings, or with --client-id.',
    });
  const saved = known.find((client) => client.issuer === issuer.id && !client.given && serves(client, needs));
  // A token that only lacks a scope shows that its client is known.
  const forgotten =
    saved &&
    needs.challenge?.status !== 403 &&
    (await isForgotten(http, issuer, { ...needs, client: saved }, redirectUri));
  if (saved && !forgotten)
    return chosen({ ...saved, from: 'saved' }, 'The client that was registered before is used.');
  const registered = chosen(
    { ...(await register(http, needs, redirectUri)), from: 'registration' },
    'Registered a client.',
  );
  if (!saved) return registered;
  return {
    ...registered,
    warning: true,
    message: 'The issuer refuses the client that was registered before, so a new one is registered.',
    details: { ...registered.details, 'Forgotten client': saved.client_id },
  };
}

function serves(client: OAuthClient, { redirectUri = '', scope }: ClientNeeds): boolean {
  const expired = (client.client_secret_expires_at || Infinity) * 1000 < Date.now();
  // Some providers hold a client to the scopes that it registered with.
  const covered = client.scope === undefined || coversScope(client.scope, scope);
  return !expired && covered && (client.redirect_uris ?? []).includes(redirectUri);
}

async function register(http: StepHttp, needs: ClientNeeds, redirectUri: string): Promise<OAuthClient> {
  const { issuer, scope, settings } = needs;
  const advice = `Register a client there with the redirect URI ${redirectUri}, and give its ID in the authorization settings, or with --client-id.`;
  if (!issuer.registrationEndpoint) {
    const expected = '"registration_endpoint" in its metadata, or a client ID in the settings.';
    throw new AuthorizationError(`${issuer.id} does not register clients by itself.`, { expected, advice });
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
    const help = localhostAdvice(error.status, reason, redirectUri, settings) ?? { advice };
    throw new AuthorizationError(`${issuer.id} refused to register a client: ${reason}`, {
      expected,
      ...help,
    });
  }
}

/** Firewalls block a body that holds an IP address, and some issuers allow only the name. */
function localhostAdvice(
  status: number,
  reason: string,
  redirectUri: string,
  settings: AuthorizationSettings,
): Pick<Failure, 'advice' | 'fix'> | undefined {
  if (!redirectUri.includes('//127.0.0.1') || (status !== 403 && !/redirect/i.test(reason))) return undefined;
  const byName = (settings.redirectUri ?? DEFAULT_REDIRECT_URI).replace('//127.0.0.1', '//localhost');
  return {
    advice: `The issuer, or a firewall in front of it, may refuse 127.0.0.1. Set the redirect URI to ${byName}. If that is refused too, register a client there and give its ID.`,
    fix: { label: 'Use localhost', change: { login: { redirectUri: byName } } },
  };
}
