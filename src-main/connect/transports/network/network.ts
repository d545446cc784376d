import { setMaxListeners } from 'node:events';
import type { ServerConfig } from '@shared/server-config';
import { CLOSED } from '../notices';
import { ConnectionError } from '../transport';
import { proxyFor } from './proxy';
import { Route } from './route';

/** One server's way onto the network: its TLS settings, the proxy variables and the open sockets. */
export class Network {
  private readonly routes = new Map<string, Route>();
  private readonly closing = new AbortController();

  constructor(private readonly server: Pick<ServerConfig, 'url' | 'tls'>) {
    setMaxListeners(0, this.closing.signal);
  }

  /** Rejects with a `ConnectionError` where the settings are wrong. */
  async routeTo(url: URL): Promise<Route> {
    const { signal } = this.closing;
    if (signal.aborted) throw new ConnectionError(CLOSED);
    const route = this.routes.get(url.origin) ?? new Route(url, this.tlsFor(url), proxyFor(url), signal);
    this.routes.set(url.origin, route);
    return route;
  }

  async close(): Promise<void> {
    this.closing.abort();
  }

  /** The client certificate is a credential, so only the server's own origin sees it. */
  private tlsFor(url: URL): NonNullable<ServerConfig['tls']> {
    const { url: own = '', tls = {} } = this.server;
    const isOwn = URL.canParse(own) && new URL(own).origin === url.origin;
    return isOwn ? tls : { caFile: tls.caFile, skipVerification: tls.skipVerification };
  }
}
