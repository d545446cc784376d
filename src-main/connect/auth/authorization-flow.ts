// One authorization, from discovery to a saved token. It is loaded on demand, and the SDK with it.
import { asString, textsIn } from '@shared/json/values';
import type { AuthorizationSettings } from '@shared/authorization-settings';
import {
  DEFAULT_REDIRECT_URI,
  type AuthorizationMethod,
  type AuthorizationOffer,
  methodOf,
} from '@shared/authorization-steps';
import { awaitCallback, checkBrowserFlow, composeRequest } from './authorization-code';
import { CallbackListener } from './callback';
import { type Challenge, scopesIn } from './challenge';
import { findIssuer, findResource, type Issuer, type Resource } from './discovery';
import { newDpopKey } from './dpop';
import { chooseClient, type ChosenClient } from './oauth-client';
import { machineToken } from './renewal';
import type { Grant, SavedAuthorizations, TokenSource } from './saved-authorizations';
import { type StepContext, Steps } from './steps';
import { requestToken } from './token-request';

export interface FlowContext extends StepContext {
  url: URL;
  settings: AuthorizationSettings;
  store: SavedAuthorizations;
  challenge?: Challenge;
  /** The grant that this one replaces. */
  previous?: Grant;
  /** Resolves once the user wants the browser to be used. */
  offer(offer: AuthorizationOffer): Promise<void>;
  openBrowser(url: string): void;
}

export function runAuthorization(context: FlowContext): Promise<Grant> {
  const { url, settings, challenge, previous } = context;
  return Steps.during(context, async (steps) => {
    const named = challenge?.resourceMetadata ?? previous?.resourceMetadata;
    const resource = await steps.run('resource', (http) => findResource(http, url, settings, named));
    const issuer = await steps.run('issuer', async (http) => {
      const found = await findIssuer(http, url, settings, resource, challenge);
      if (methodAt(found.value, settings) === 'browser') checkBrowserFlow(found.value, settings);
      return found;
    });
    const settled = { ...settings, method: methodAt(issuer, settings) };
    return new Flow({ ...context, settings: settled }, steps, resource, issuer).run();
  });
}

/** A client with credentials needs no browser where the issuer has nothing else to offer it. */
function methodAt({ metadata }: Issuer, settings: AuthorizationSettings): AuthorizationMethod {
  const grants = textsIn(metadata?.grant_types_supported);
  const onlyMachines = grants.includes('client_credentials') && !grants.includes('authorization_code');
  const hasCredentials = settings.clientSecret ?? settings.clientKeyFile;
  return !settings.method && onlyMachines && hasCredentials ? 'client-credentials' : methodOf(settings);
}

class Flow {
  private readonly scope?: string;
  private listener?: CallbackListener;

  constructor(
    private readonly context: FlowContext,
    private readonly steps: Steps,
    private readonly resource: Resource,
    private readonly issuer: Issuer,
  ) {
    this.scope = this.chooseScope();
  }

  async run(): Promise<Grant> {
    const { context, issuer, scope } = this;
    const inBrowser = methodOf(context.settings) === 'browser';
    const offer = (): Promise<void> =>
      context.offer({ issuer: issuer.id, scope, moreScope: context.challenge?.status === 403 });
    let client: ChosenClient | undefined;
    try {
      if (inBrowser && !issuer.guessed) await offer();
      client = await this.identify(inBrowser);
      // Only a registration shows that guessed endpoints exist, and a server without them needs no authorization.
      if (inBrowser && issuer.guessed) await offer();
      const source = await this.sourceFor(client);
      const grant = await (this.listener
        ? this.authorize(source, this.listener)
        : machineToken(this.steps, source, 'token'));
      await this.save(client, grant);
      return grant;
    } catch (error) {
      // An issuer that has forgotten a client tells only the browser, so the next try registers afresh.
      if (client?.from === 'saved') await this.forget(client);
      throw error;
    } finally {
      this.listener?.close();
    }
  }

  private chooseScope(): string | undefined {
    const { settings, challenge, previous } = this.context;
    const stepsUp = challenge?.status === 403;
    if (settings.scope !== undefined && !stepsUp) return scopesIn(settings.scope).join(' ') || undefined;
    const held = previous?.issuer === this.issuer.id ? previous.scope : undefined;
    const scopes = scopesIn(settings.scope, held, challenge?.scope ?? held ?? this.resource.scopes.join(' '));
    const offline =
      scopes.length > 0 &&
      settings.scope === undefined &&
      methodOf(settings) === 'browser' &&
      textsIn(this.issuer.metadata?.scopes_supported).includes('offline_access');
    return scopesIn(...scopes, offline ? 'offline_access' : '').join(' ') || undefined;
  }

  private identify(inBrowser: boolean): Promise<ChosenClient> {
    const { server, settings, store, challenge } = this.context;
    return this.steps.run('client', async (http) => {
      // A client that registers now can take any port; any other has promised one.
      const anyPort = !settings.redirectUri && !settings.clientId && !settings.clientMetadataUrl;
      if (inBrowser)
        this.listener = await CallbackListener.open(settings.redirectUri ?? DEFAULT_REDIRECT_URI, anyPort);
      return chooseClient(http, {
        name: server.clientName || 'Wirelens',
        settings,
        issuer: this.issuer,
        known: (await store.read()).clients,
        redirectUri: this.listener?.redirectUri,
        scope: this.scope,
        resource: this.resource.indicator,
        challenge,
      });
    });
  }

  private async sourceFor({ from: _from, ...client }: ChosenClient): Promise<TokenSource> {
    const { issuer, resource, scope } = this;
    const { settings, challenge } = this.context;
    const onlyDpop = challenge?.schemes.includes('dpop') && !challenge.schemes.includes('bearer');
    return {
      issuer: issuer.id,
      tokenEndpoint: issuer.tokenEndpoint,
      revocationEndpoint: asString(issuer.metadata?.revocation_endpoint),
      authMethods: textsIn(issuer.metadata?.token_endpoint_auth_methods_supported),
      client,
      settings,
      resource: resource.indicator,
      resourceMetadata: resource.address,
      scope,
      dpopKey: (settings.dpop ?? (resource.needsDpop || onlyDpop)) ? await newDpopKey() : undefined,
    };
  }

  private async authorize(source: TokenSource, listener: CallbackListener): Promise<Grant> {
    const { steps, issuer } = this;
    const { openBrowser, signal, settings } = this.context;
    const request = await steps.run('authorize', () => composeRequest(issuer, source, listener.redirectUri));
    const code = await steps.run('callback', () =>
      awaitCallback(listener, request, issuer, { openBrowser, signal, waitSeconds: settings.waitSeconds }),
    );
    return steps.run('token', (http) =>
      requestToken(http, source, {
        grant_type: 'authorization_code',
        code,
        code_verifier: request.verifier,
        redirect_uri: listener.redirectUri,
      }),
    );
  }

  private async save({ from, ...client }: ChosenClient, grant: Grant): Promise<void> {
    const issuer = this.issuer.id;
    const given = from === 'settings';
    const kept = given ? { client_id: client.client_id, issuer, given } : { ...client, issuer };
    await this.context.store.update(({ clients }) => {
      if (from === 'document') return { grant, clients };
      const others = clients.filter((other) =>
        given ? other.client_id !== client.client_id : other.given || other.issuer !== issuer,
      );
      return { grant, clients: [...others, kept] };
    });
  }

  private async forget({ client_id }: ChosenClient): Promise<void> {
    await this.context.store.update((saved) => ({
      ...saved,
      clients: saved.clients.filter((client) => client.client_id !== client_id),
    }));
  }
}
