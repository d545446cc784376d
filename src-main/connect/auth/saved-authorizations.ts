// What authorizations at one server have left, as one value in the secret store. docs/login.md describes it.
import { createHash, type webcrypto } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '@shared/format';
import { asObject, tryParse } from '@shared/json/values';
import type { AuthorizationSettings } from '@shared/authorization-settings';
import { methodOf } from '@shared/authorization-steps';
import { homePath } from '../../platform/home';
import { lock } from '../../platform/storage/lock';
import { deleteSecret, getSecret, setSecret } from '../../platform/storage/secret-store';
import { StoredFileError } from '../../platform/storage/stored-file-error';

const VERSION = 1;
/** Another process may hold the lock for a whole token request. */
const LOCK_WAIT_MS = 40_000;
/** An authorization that was made with another value for one of these is not the one that is asked for. */
const IDENTITY = [
  'clientId',
  'clientSecret',
  'clientKeyFile',
  'clientMetadataUrl',
  'token',
  'idpClientId',
  'params',
  'scope',
  'resource',
  'issuer',
  'tokenEndpoint',
  'dpop',
] as const;

export interface OAuthClient {
  client_id: string;
  client_secret?: string;
  client_secret_expires_at?: number;
  token_endpoint_auth_method?: string;
  redirect_uris?: string[];
  scope?: string;
}

/** All that a token request needs. */
export interface TokenSource {
  issuer: string;
  tokenEndpoint: string;
  revocationEndpoint?: string;
  authMethods: string[];
  client: OAuthClient;
  settings: AuthorizationSettings;
  resource?: string;
  resourceMetadata?: string;
  /** What was asked for. */
  scope?: string;
  dpopKey?: webcrypto.JsonWebKey;
}

export interface Grant extends TokenSource {
  accessToken: string;
  tokenType: string;
  refreshToken?: string;
  grantedScope?: string;
  /** As a `Date.now()` value. */
  expiresAt?: number;
}

export interface SavedAuthorization {
  grant?: Grant;
  /** The client that each issuer knows. One from the settings is `given`, and only its id is kept here. */
  clients: (OAuthClient & { issuer: string; given?: boolean })[];
}

export function fitsSettings({ settings: used }: Grant, wanted: AuthorizationSettings = {}): boolean {
  return (
    (wanted.method === undefined || wanted.method === methodOf(used)) &&
    IDENTITY.every((name) => wanted[name] === undefined || isDeepStrictEqual(wanted[name], used[name]))
  );
}

export class SavedAuthorizations {
  private readonly id: string;

  constructor({ origin, pathname, search }: URL) {
    // The query may hold a secret, and a key is not kept secret.
    this.id = createHash('sha256').update(`${origin}${pathname}${search}`).digest('hex').slice(0, 24);
  }

  async read(): Promise<SavedAuthorization> {
    const { version = VERSION, ...saved } = asObject(tryParse((await getSecret(`login/${this.id}`)) ?? ''));
    if (version !== VERSION)
      throw new Error(
        `The saved authorization has version ${JSON.stringify(version)}. Update Wirelens, or log out.`,
      );
    return { clients: [], ...saved };
  }

  /** `change` runs under a lock, so that no two processes spend one refresh token. */
  async update(
    change: (saved: SavedAuthorization) => SavedAuthorization | Promise<SavedAuthorization>,
  ): Promise<SavedAuthorization> {
    const release = await lock(homePath(`login-${this.id}`), LOCK_WAIT_MS, () => {}).catch(
      (error: unknown) => {
        throw new StoredFileError(`The authorization cannot be saved or renewed: ${messageOf(error)}`, {
          cause: error,
        });
      },
    );
    try {
      const saved = await change(await this.read());
      await setSecret(`login/${this.id}`, JSON.stringify({ version: VERSION, ...saved }));
      return saved;
    } finally {
      await release().catch(() => {});
    }
  }

  forget(): Promise<void> {
    return deleteSecret(`login/${this.id}`);
  }
}
