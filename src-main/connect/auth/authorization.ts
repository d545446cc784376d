// Gives a connection its credentials, and meets each 401 or 403 with the least that can fix it.
import {
  bearerTokenOf,
  methodOf,
  type AuthorizationOffer,
  type AuthorizationStep,
} from '@shared/authorization-steps';
import { maskUrl } from '@shared/masking';
import { headerValue } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { isHttpUrl } from '@shared/transport-kind';
import type { Authorizer, Wire } from '../transports/transport';
import { asksForToken, type Challenge, challengeIn, coversScope } from './challenge';
import { cancelled, AuthorizationError, unlessCancelled } from './authorization-error';
import { factsOf, factsOfToken, canRenew } from './token-facts';
import { TokenKeeper } from './token-keeper';

/** How often one request may get each remedy. */
const ALLOWED = { nonce: 2, saved: 1, refresh: 1, authorize: 1, scope: 2 };
type Remedy = keyof typeof ALLOWED;
type Refusal = Parameters<Authorizer['challenged']>[0];

/** The person's side of an authorization. */
export interface AuthorizationGuide {
  /** The server wants authorization that takes the browser. Resolves to go ahead. */
  offer(offer: AuthorizationOffer): Promise<void>;
  /** Authorization waits until this resolves. */
  beforeStep?(step: AuthorizationStep): Promise<void>;
  openBrowser(url: string): void;
  ended?(): void;
}

export interface AuthorizationOptions {
  /** Without one, nobody is there: authorization that takes the browser fails and says so. */
  guide?: AuthorizationGuide;
  /** Stops the clocks of whatever waits for the server. Returns the function that starts them again. */
  holdClocks?(): () => void;
}

export class Authorization implements Authorizer {
  readonly tokens: TokenKeeper;
  /** A token from the settings, which is sent as it is. */
  private readonly given?: string;
  private announced = false;
  private lastChallenge?: Challenge;
  private bareFailure?: { error?: unknown };
  private flow?: { done: Promise<void>; controller: AbortController; waiters: number };
  private readonly tried = new WeakMap<AbortSignal, Remedy[]>();

  private constructor(
    readonly server: ServerConfig,
    private readonly wire: Pick<Wire, 'record'>,
    private readonly options: AuthorizationOptions,
  ) {
    this.tokens = new TokenKeeper(server, wire);
    if (methodOf(server.login) === 'token') this.given = bearerTokenOf(server.login) ?? '';
  }

  /** Undefined for a server that is not HTTP, has authorization turned off, or has credentials of the user's own. */
  static for(
    server: ServerConfig,
    wire: Pick<Wire, 'record'>,
    options: AuthorizationOptions = {},
  ): Authorization | undefined {
    const { url = '', login, headers = {} } = server;
    if (!isHttpUrl(url) || !URL.canParse(url) || login?.method === 'none') return undefined;
    const { username, password } = new URL(url);
    const hasOwn = username || password || headerValue(Object.entries(headers), 'authorization');
    return hasOwn && !login?.method && !login?.token ? undefined : new Authorization(server, wire, options);
  }

  get accessToken(): string | undefined {
    return this.given ?? this.tokens.grant?.accessToken;
  }

  /** Whether the server has asked for a token. */
  get asked(): boolean {
    return this.lastChallenge !== undefined;
  }

  async headers({ method, url }: { method: string; url: string }): Promise<Record<string, string>> {
    if (this.given !== undefined) return this.givenHeaders(this.given);
    await this.tokens.load();
    // DELETE takes leave, which is no time to spend a refresh token.
    if (this.tokens.expired && method !== 'DELETE') await this.held(this.tokens.renew());
    return this.tokens.headers(method, url);
  }

  async challenged(refusal: Refusal): Promise<boolean> {
    const challenge = challengeIn(refusal.status, refusal.headers);
    if (this.given !== undefined || !asksForToken(challenge)) return false;
    this.lastChallenge = challenge;
    const remembered = challenge.text ? undefined : this.bareFailure;
    if (remembered?.error) throw remembered.error;
    try {
      return await this.held(this.remedy(challenge, refusal));
    } catch (error) {
      if (remembered && !refusal.signal.aborted) remembered.error = error;
      throw error;
    }
  }

  /**
   * A bare 401 for `server/discover` may only mean a legacy server, so `initialize` follows it. Until the
   * returned function is called, a second bare 401 gets the failure of the first, with no second discovery.
   */
  failOnce(): () => void {
    const own = (this.bareFailure = {});
    return () => {
      if (this.bareFailure === own) this.bareFailure = undefined;
    };
  }

  /** An authorization that the user asked for, whether or not there is one. */
  logIn(): Promise<void> {
    const reason = 'You asked for authorization.';
    return this.join(() => this.run(reason, this.lastChallenge, true));
  }

  cancel(): void {
    this.flow?.controller.abort();
  }

  async close(): Promise<void> {
    this.cancel();
    await Promise.allSettled([this.flow?.done, this.tokens.close()]);
  }

  private givenHeaders(token: string): Record<string, string> {
    if (!token) throw new AuthorizationError('The authorization settings ask for a token, but give none.');
    const message = 'Using the token in the settings.';
    if (!this.announced)
      this.wire.record({ type: 'oauth', step: 'saved', outcome: 'ok', message, token: factsOfToken(token) });
    this.announced = true;
    return { Authorization: `Bearer ${token}` };
  }

  private async remedy(challenge: Challenge, { sent, attempt, signal }: Refusal): Promise<boolean> {
    const { tokens } = this;
    const tried = (attempt > 1 && this.tried.get(signal)) || [];
    this.tried.set(signal, tried);
    const mayTry = (remedy: Remedy): boolean =>
      tried.filter((other) => other === remedy).length < ALLOWED[remedy] && tried.push(remedy) > 0;
    const sentToken = headerValue(sent, 'authorization')?.replace(/^\S+ /, '');
    const isStale = (): boolean => tokens.grant !== undefined && tokens.grant.accessToken !== sentToken;

    if (challenge.error === 'use_dpop_nonce' && challenge.nonce && mayTry('nonce')) {
      (await tokens.dpop())?.rememberNonce(tokens.url, challenge.nonce);
      return true;
    }
    if (isStale() || (mayTry('saved') && (await tokens.takeSaved()))) return true;
    const { grant } = tokens;
    if (grant && challenge.status === 403) {
      // A machine would go past the scope in its settings with nobody asked.
      const fixed = grant.settings.scope !== undefined && methodOf(grant.settings) !== 'browser';
      if (fixed || coversScope(grant.scope, challenge.scope) || !mayTry('scope'))
        throw this.refused(challenge);
    } else {
      if (grant && canRenew(grant) && !tried.includes('authorize') && mayTry('refresh')) await tokens.renew();
      if (isStale()) return true;
      if (!mayTry('authorize')) throw this.refused(challenge);
    }
    const reason =
      challenge.status === 403
        ? `The server wants more scope: ${challenge.scope ?? 'it does not say which'}.`
        : `The server sent ${challenge.status} for a request with${sentToken ? ' the' : 'out a'} token.`;
    await this.join(() => this.run(reason, challenge, false), signal);
    return true;
  }

  /** All who need authorization wait for the same one, which ends when the last of them gives up. */
  private async join(start: () => Promise<void>, signal = new AbortController().signal): Promise<void> {
    while (this.flow?.controller.signal.aborted) await this.flow.done.catch(() => {});
    if (signal.aborted) throw cancelled();
    const flow = (this.flow ??= {
      controller: new AbortController(),
      waiters: 0,
      done: Promise.resolve()
        .then(start)
        .finally(() => {
          this.flow = undefined;
          this.options.guide?.ended?.();
        }),
    });
    flow.waiters++;
    try {
      await unlessCancelled(flow.done, signal);
    } finally {
      if (--flow.waiters === 0) flow.controller.abort();
    }
  }

  private async run(reason: string, challenge: Challenge | undefined, wanted: boolean): Promise<void> {
    const { server, wire, tokens } = this;
    const { guide } = this.options;
    const { signal } = this.flow?.controller ?? new AbortController();
    const details = challenge?.text ? { 'WWW-Authenticate': challenge.text } : undefined;
    wire.record({ type: 'oauth', step: 'start', outcome: 'ok', message: reason, details });
    const { runAuthorization } = await import('./authorization-flow');
    const previous = tokens.grant ?? tokens.lapsed;
    tokens.grant = await runAuthorization({
      server,
      wire,
      signal,
      url: tokens.url,
      // A command that uses a saved authorization need not repeat the settings that made it.
      settings: { ...(wanted ? {} : previous?.settings), ...server.login },
      store: tokens.store,
      challenge,
      previous,
      beforeStep: guide?.beforeStep?.bind(guide),
      openBrowser: (url) => guide?.openBrowser(url),
      offer: async (offer) => {
        try {
          if (!guide) throw this.nobodyThere(offer);
          if (!wanted) await unlessCancelled(guide.offer(offer), signal);
        } catch (error) {
          wire.record({
            type: 'oauth',
            step: 'authorize',
            outcome: 'failed',
            message: (error as Error).message,
          });
          throw error;
        }
      },
    });
  }

  private nobodyThere({ issuer, scope, moreScope }: AuthorizationOffer): AuthorizationError {
    const more = moreScope ? ', with --scope for all of these scopes' : '';
    return new AuthorizationError(`The server needs authorization${moreScope ? ' with more scope' : ''}.`, {
      evidence: [
        `Server: ${maskUrl(this.tokens.url.href)}`,
        `Issuer: ${issuer}`,
        `Scopes: ${scope ?? 'none named'}`,
      ],
      advice: `Run "wirelens login" for this server first${more}. Without a browser, use --token or --login-method client-credentials.`,
    });
  }

  private refused(challenge: Challenge): AuthorizationError {
    const { grant } = this.tokens;
    const facts = grant && factsOf(grant);
    const lacksScope = challenge.status === 403;
    const message = lacksScope
      ? `The server wants ${challenge.scope ? `the scope ${challenge.scope}` : 'a scope that it does not name'}, and another authorization would not add it.`
      : 'The server refuses the token that was just issued.';
    const expected = lacksScope
      ? 'The token has the scope, and the server accepts it.'
      : 'The server accepts tokens from the issuer that it names, for its own resource.';
    const details = {
      'WWW-Authenticate': challenge.text ?? 'missing',
      'Token scope': facts?.scope ?? 'not stated',
      'Token audience': facts?.audience ?? 'not stated',
    };
    this.wire.record({ type: 'oauth', step: 'refused', outcome: 'failed', message, expected, details });
    return new AuthorizationError(message, {
      expected,
      evidence: Object.entries(details).map((pair) => pair.join(': ')),
      advice: `Compare the token’s ${lacksScope ? 'scope' : 'issuer and audience'} with what the server checks.`,
    });
  }

  private async held<T>(work: Promise<T>): Promise<T> {
    const release = this.options.holdClocks?.();
    try {
      return await work;
    } finally {
      release?.();
    }
  }
}
