import { setMaxListeners } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import type { Dispatcher } from 'undici';
import Agent from 'undici/lib/dispatcher/agent.js';
import type { ServerConfig } from '@shared/server-config';
import { basicAuthorization } from './request-headers';
import { CLOSED } from '../notices';
import { ConnectionError } from '../transport';
import { isSecure, proxyFor, proxyLabel } from './proxy';
import { type TlsOptions, tlsOptionsFor } from './tls-options';

// Older Nodes optimize undici's WebAssembly parser in the background, and do not exit until that is done.
if (parseInt(process.versions.node, 10) < 24) setFlagsFromString('--liftoff-only');

export interface Route {
  dispatcher: Pick<Dispatcher, 'dispatch' | 'destroy'>;
  /** The proxy's address, masked. */
  proxy?: string;
}

/** One server's way onto the network: its TLS settings, the proxy variables and the open sockets. */
export class Network {
  private readonly routes = new Map<string, Promise<Route>>();
  private readonly closing = new AbortController();

  constructor(private readonly server: Pick<ServerConfig, 'url' | 'tls'>) {
    setMaxListeners(0, this.closing.signal);
  }

  /** Rejects with a `ConnectionError` where the settings are wrong. */
  async routeTo(url: URL): Promise<Route> {
    if (this.closing.signal.aborted) throw new ConnectionError(CLOSED);
    const route = this.routes.get(url.origin) ?? this.createRoute(url);
    this.routes.set(url.origin, route);
    return route;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(
      [...this.routes.values()].map(async (route) => (await route).dispatcher.destroy()),
    );
  }

  private async createRoute(url: URL): Promise<Route> {
    // The signal ends sockets that are still connecting, which would keep the process alive.
    const { signal } = this.closing;
    const connect = { ...(isSecure(url) ? this.tlsFor(url) : {}), signal, autoSelectFamily: true };
    const idle = { headersTimeout: 0, bodyTimeout: 0 };
    const proxy = proxyFor(url);
    if (!proxy) return { dispatcher: new Agent({ ...idle, connect }) };
    const { ProxyAgent } = await import('undici');
    const proxyTls = {
      ...(isSecure(proxy) ? tlsOptionsFor({ caFile: this.server.tls?.caFile }) : {}),
      signal,
    };
    return {
      dispatcher: new ProxyAgent({
        ...idle,
        uri: proxy.origin,
        token: basicAuthorization(proxy),
        requestTls: connect,
        proxyTls,
        proxyTunnel: false,
      }),
      proxy: proxyLabel(proxy),
    };
  }

  /** The client certificate is a credential, so only the server's own origin sees it. */
  private tlsFor(url: URL): TlsOptions {
    const { url: own = '', tls = {} } = this.server;
    const isOwn = URL.canParse(own) && new URL(own).origin === url.origin;
    return tlsOptionsFor(isOwn ? tls : { caFile: tls.caFile, skipVerification: tls.skipVerification });
  }
}
