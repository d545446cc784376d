// The token that one connection uses: loaded from the store, put on requests, renewed and dropped.
import type { DpopSession } from '@modelcontextprotocol/client';
import { messageOf } from '@shared/format';
import type { OAuthEntry } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { notice } from '../transports/notices';
import type { Wire } from '../transports/transport';
import { settlesWithin } from '../transports/waiting';
import { AuthorizationError } from './authorization-error';
import { fitsSettings, type Grant, SavedAuthorizations } from './saved-authorizations';
import type { StepContext } from './steps';
import { canRenew, factsOf } from './token-facts';

/** A refresh that is cut off loses the new refresh token, so closing waits a little for it. */
const CLOSING_GRACE_MS = 2000;

export class TokenKeeper {
  grant?: Grant;
  /** The grant that was dropped because it could not be renewed. */
  lapsed?: Grant;
  readonly url: URL;
  readonly store: SavedAuthorizations;
  /** Set where only a new authorization will do. */
  ignoresSaved = false;
  /** The access token that is still in the store because its successor could not be saved. */
  private outdated?: string;
  private loading?: Promise<void>;
  private renewing?: Promise<void>;
  private prover?: { key?: string; session: Promise<DpopSession> };
  private closing = new AbortController();

  constructor(
    readonly server: ServerConfig,
    private readonly wire: Pick<Wire, 'record'>,
  ) {
    this.url = new URL(server.url ?? '');
    this.store = new SavedAuthorizations(this.url);
  }

  get expired(): boolean {
    return (this.grant?.expiresAt ?? Infinity) <= Date.now();
  }

  /** Takes the saved authorization, the first time that it is called. */
  load(): Promise<void> {
    return (this.loading ??= this.takeSaved().then(() => {}));
  }

  /** True if the store has another token that fits, as it does after an authorization in another process. */
  async takeSaved(): Promise<boolean> {
    if (this.ignoresSaved) return false;
    const saved = await this.store
      .read()
      .catch((error: unknown) =>
        notice(this.wire, `No saved authorization can be used. ${messageOf(error)}`),
      );
    return this.adopt(saved?.grant);
  }

  async headers(method: string, url: string): Promise<Record<string, string>> {
    const { grant } = this;
    if (!grant) return {};
    const Authorization = `${grant.tokenType} ${grant.accessToken}`;
    const proof = { htm: method, htu: url, accessToken: grant.accessToken };
    const DPoP = await (await this.dpop())?.buildProof(proof);
    return DPoP ? { Authorization, DPoP } : { Authorization };
  }

  async dpop(): Promise<DpopSession | undefined> {
    const key = this.grant?.tokenType === 'DPoP' ? this.grant.dpopKey : undefined;
    if (!key) return undefined;
    if (this.prover?.key !== key.x)
      this.prover = { key: key.x, session: import('./dpop').then(({ dpopSession }) => dpopSession(key)) };
    return this.prover?.session;
  }

  /** One renewal, however many ask at once. Afterwards there is a new token, or none. */
  renew(): Promise<void> {
    return (this.renewing ??= this.renewNow().finally(() => (this.renewing = undefined)));
  }

  async expire(): Promise<void> {
    const { grant } = this;
    if (!grant) return;
    const expired = (this.grant = { ...grant, expiresAt: Date.now() });
    this.note('expire', 'ok', 'The token counts as expired from now on.', factsOf(expired));
    await this.store.update((saved) =>
      saved.grant?.accessToken === grant.accessToken ? { ...saved, grant: expired } : saved,
    );
  }

  /** Gives whether there was an authorization to end. */
  async logOut(): Promise<boolean> {
    await this.renewing?.catch(() => {});
    const saved = await this.store.read().catch(() => undefined);
    const grant = saved?.grant ?? this.grant;
    this.grant = this.lapsed = undefined;
    await this.store.forget();
    if (grant) await (await import('./renewal')).revoke(this.context(), grant);
    return grant !== undefined;
  }

  async close(): Promise<void> {
    if (this.renewing) await settlesWithin(this.renewing, CLOSING_GRACE_MS);
    this.closing.abort();
    // An authorization can still be refreshed or ended after its connection has closed.
    this.closing = new AbortController();
  }

  private async renewNow(): Promise<void> {
    const { grant } = this;
    if (!grant) return;
    const { renew } = await import('./renewal');
    let replaced: string | undefined;
    const updating = this.store.update(async (saved) => {
      if (this.adopt(saved.grant) && !this.expired) return saved;
      const old = this.grant ?? grant;
      let { clients } = saved;
      let renewed: Grant | undefined;
      if (!canRenew(old))
        this.note('logout', 'warning', 'The token has expired, and there is no refresh token.');
      else
        renewed = await renew(this.context(), old).catch((error: unknown) => {
          // After any other error, such as an outage, the refresh token may still be good.
          if (!(error instanceof AuthorizationError && error.refused)) throw error;
          if (error.code === 'invalid_client')
            clients = clients.filter(({ given, client_id }) => given || client_id !== old.client.client_id);
          this.note('logout', 'warning', 'The token cannot be renewed, so it is forgotten.');
          return undefined;
        });
      if (this.grant === old) this.grant = renewed;
      if (!renewed) this.lapsed = old;
      // Another process may have logged out, or in with other settings.
      const stored = saved.grant?.accessToken;
      if (!stored || (stored !== old.accessToken && stored !== this.outdated)) return saved;
      replaced = stored;
      return { clients, grant: renewed };
    });
    await updating.catch((error: unknown) => {
      if (!replaced) throw error;
      // The old refresh token is spent, so only the one in memory can go on.
      this.outdated = replaced;
      notice(
        this.wire,
        `The change to the authorization lasts only for this connection. ${messageOf(error)}`,
      );
    });
  }

  private adopt(saved: Grant | undefined): boolean {
    if (!saved || saved.accessToken === this.grant?.accessToken || !fitsSettings(saved, this.server.login))
      return false;
    if (saved.accessToken === this.outdated) return false;
    this.grant = saved;
    this.note('saved', 'ok', `Using the saved authorization from ${saved.issuer}.`, factsOf(saved));
    return true;
  }

  private context(): StepContext {
    return { server: this.server, wire: this.wire, signal: this.closing.signal };
  }

  private note(
    step: OAuthEntry['step'],
    outcome: OAuthEntry['outcome'],
    message: string,
    token?: OAuthEntry['token'],
  ): void {
    this.wire.record({ type: 'oauth', step, outcome, message, token });
  }
}
