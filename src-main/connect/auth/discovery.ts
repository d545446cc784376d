// Finds a server's resource metadata, then its authorization server, in the specification's order.
import { buildDiscoveryUrls, checkResourceAllowed } from '@modelcontextprotocol/client';
import { asString, isObject, textsIn, tryParse, type JsonObject } from '@shared/json/values';
import { openableLink } from '@shared/links';
import type { AuthorizationSettings } from '@shared/authorization-settings';
import { methodOf } from '@shared/authorization-steps';
import { maskUrl } from '@shared/masking';
import type { Challenge } from './challenge';
import { AuthorizationError } from './authorization-error';
import type { StepHttp } from './step-http';
import type { StepResult } from './steps';

const MAX_REDIRECTS = 5;
const WELL_KNOWN = '/.well-known/oauth-protected-resource';

export interface Resource {
  /** Where its metadata was found. */
  address?: string;
  /** For the `resource` parameter, exactly as the metadata spells it. */
  indicator?: string;
  issuers: string[];
  scopes: string[];
  needsDpop: boolean;
  /** Where there is no metadata: each request for it, with its status. */
  misses: string[];
}

export interface Issuer {
  id: string;
  /** Undefined where none is published. */
  metadata?: JsonObject;
  /** Nothing but 2025-03-26's defaults says that there is an authorization server at all. */
  guessed: boolean;
  authorizationEndpoint?: string;
  tokenEndpoint: string;
  registrationEndpoint?: string;
}

interface Published {
  address: string;
  json: JsonObject;
}

/** `what` is its name in a sentence. */
export function secureAddress(address: string | undefined, what: string): string {
  const secure = openableLink(address ?? '');
  if (secure) return secure;
  throw new AuthorizationError(
    address ? `The ${what} is not safe to use: ${maskUrl(address)}` : `The metadata names no ${what}.`,
    { expected: 'An https address, or http on loopback.' },
  );
}

export function noMetadata(challenge?: Challenge, misses: string[] = []): AuthorizationError {
  return new AuthorizationError('The server wants credentials, but offers no OAuth metadata.', {
    expected: `resource_metadata in WWW-Authenticate, or a document at ${WELL_KNOWN}.`,
    evidence: [
      challenge?.text ? `WWW-Authenticate: ${challenge.text}` : 'There is no WWW-Authenticate header.',
      ...misses,
    ],
    advice: 'Add the header that it expects, such as Authorization: Bearer <token>.',
  });
}

/** The first address that gives a JSON object with the member `key`. A refusal or a web page is only a miss. */
async function firstDocument(
  http: StepHttp,
  addresses: string[],
  key: string,
  server: URL,
): Promise<Published | undefined> {
  for (const address of new Set(addresses)) {
    let url = URL.parse(address, server.href);
    for (let redirects = 0; url && redirects <= MAX_REDIRECTS; redirects++) {
      if (url.origin !== server.origin) secureAddress(url.href, 'metadata address');
      const response = await http.fetch(url);
      const json = tryParse(await response.text());
      if (response.ok && isObject(json) && key in json) return { address, json };
      const next = response.status >= 300 && response.status < 400 && response.headers.get('location');
      url = next ? URL.parse(next, url.href) : null;
    }
  }
  return undefined;
}

export async function findResource(
  http: StepHttp,
  server: URL,
  settings: AuthorizationSettings,
  named?: string,
): Promise<StepResult<Resource>> {
  const guesses = [server.pathname.replace(/\/$/, ''), ''].map((path) => server.origin + WELL_KNOWN + path);
  const search = (addresses: string[]): Promise<Published | undefined> =>
    firstDocument(http, addresses, 'resource', server);
  const others = guesses.filter((guess) => guess !== named);
  // A server in a container or behind a proxy often names an address that only it can reach.
  const found = await search(named ? [named] : []).then(
    (document) => document ?? search(others),
    async (error: unknown) => (await search(others)) ?? Promise.reject(error),
  );
  const published = asString(found?.json.resource);
  if (found && settings.resource === undefined && !describes(published, server)) {
    throw new AuthorizationError(
      `The metadata is for another resource: ${JSON.stringify(found.json.resource)}.`,
      {
        expected: `"resource" is ${server.origin}${server.pathname}, or a part of it from the start.`,
        advice:
          'Connect to the address that it names, or fix the metadata. The resource setting overrides it.',
      },
    );
  }
  const value: Resource = {
    address: found?.address,
    indicator: settings.resource === 'none' ? undefined : (settings.resource ?? published),
    issuers: textsIn(found?.json.authorization_servers),
    scopes: textsIn(found?.json.scopes_supported),
    needsDpop: found?.json.dpop_bound_access_tokens_required === true,
    misses: found ? [] : [...http.attempts],
  };
  const missedNamed = named !== undefined && found?.address !== named;
  return {
    value,
    warning: !found || missedNamed,
    message: found
      ? `Found at ${maskUrl(found.address)}${missedNamed ? ', not where the challenge said' : ''}.`
      : 'The server publishes none, which only 2025-03-26 allows.',
    details: {
      Resource: published,
      'Authorization servers': value.issuers.join(' '),
      Scopes: value.scopes.join(' '),
    },
  };
}

function describes(resource: string | undefined, server: URL): boolean {
  return (
    resource !== undefined &&
    URL.canParse(resource) &&
    checkResourceAllowed({ requestedResource: server, configuredResource: resource })
  );
}

export async function findIssuer(
  http: StepHttp,
  server: URL,
  settings: AuthorizationSettings,
  resource: Resource,
  challenge?: Challenge,
): Promise<StepResult<Issuer>> {
  const named = settings.issuer ?? resource.issuers[0];
  const id = named ?? server.origin;
  if (!URL.canParse(id) || !/^https?:/i.test(id)) secureAddress(id, 'authorization server');
  const { issuerMetadataUrl } = settings;
  const addresses = issuerMetadataUrl
    ? [issuerMetadataUrl]
    : buildDiscoveryUrls(id).map(({ url }) => url.href);
  const allGiven =
    settings.tokenEndpoint !== undefined &&
    (settings.authorizationEndpoint !== undefined || methodOf(settings) !== 'browser');
  const found = await firstDocument(http, addresses, 'issuer', server).catch((error: unknown) =>
    allGiven ? undefined : Promise.reject(error),
  );
  const claimed = asString(found?.json.issuer);
  if (issuerMetadataUrl && !found && !allGiven) {
    throw new AuthorizationError(
      `There is no authorization server metadata at ${maskUrl(issuerMetadataUrl)}.`,
      {
        expected: 'A JSON document with "issuer".',
        advice: 'Correct the metadata URL in the authorization settings, or leave it empty.',
      },
    );
  }
  // The user who names the metadata names its issuer too.
  const expected = issuerMetadataUrl && !settings.issuer ? (claimed ?? id) : id;
  // URL libraries add and drop the last slash, so providers disagree with themselves about it.
  const metadata = claimed?.replace(/\/$/, '') === expected.replace(/\/$/, '') ? found?.json : undefined;
  if (found && !metadata && !allGiven) {
    throw new AuthorizationError(
      `The metadata is for another issuer: ${JSON.stringify(found.json.issuer)}.`,
      {
        expected: `"issuer" is exactly ${id} (RFC 8414, section 3.3).`,
        advice: settings.issuer
          ? 'Correct the issuer in the authorization settings.'
          : `Have the server name that issuer, or fix the metadata. If you trust ${maskUrl(found.address)}, give it as issuerMetadataUrl in the authorization settings.`,
        fix: settings.issuer
          ? undefined
          : { label: 'Trust this metadata', change: { login: { issuerMetadataUrl: found.address } } },
      },
    );
  }
  const guessed = !metadata && !allGiven;
  if (guessed && named) {
    throw new AuthorizationError(`The authorization server ${id} publishes no metadata.`, {
      expected: 'A JSON document with "issuer" at one of these addresses.',
      advice:
        'Give authorizationEndpoint, tokenEndpoint and either registrationEndpoint or clientId in the authorization settings.',
    });
  }
  if (guessed && !challenge?.text) throw noMetadata(challenge, resource.misses);
  const endpoint = (name: string, fallback: string): string | undefined =>
    guessed ? server.origin + fallback : asString(metadata?.[`${name}_endpoint`]);
  if (guessed && !openableLink(server.origin)) throw noMetadata(challenge, resource.misses);
  const tokenEndpoint = secureAddress(
    settings.tokenEndpoint ?? endpoint('token', '/token'),
    'token endpoint',
  );
  const value: Issuer = {
    id: (metadata && claimed) ?? named ?? new URL(tokenEndpoint).origin,
    metadata,
    guessed,
    authorizationEndpoint: settings.authorizationEndpoint ?? endpoint('authorization', '/authorize'),
    tokenEndpoint,
    registrationEndpoint: settings.registrationEndpoint ?? endpoint('registration', '/register'),
  };
  const slashDiffers = metadata !== undefined && named !== undefined && claimed !== expected;
  const without = `It publishes no metadata of its own, so ${guessed ? 'the default endpoints of 2025-03-26' : 'the endpoints in the settings'} are used.`;
  return {
    value,
    warning: !metadata || slashDiffers,
    message: metadata
      ? `Found at ${found?.address}.${slashDiffers ? ` Its issuer differs from ${named} by a slash, which strict clients refuse.` : ''}`
      : without,
    details: {
      Issuer: value.id,
      'Authorization endpoint': value.authorizationEndpoint,
      'Token endpoint': tokenEndpoint,
      'Registration endpoint': value.registrationEndpoint,
    },
  };
}
