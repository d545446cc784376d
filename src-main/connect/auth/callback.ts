// The loopback listener that the browser comes back to.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '@shared/format';
import { hostOf, isLoopbackHost } from '@shared/links';
import { AuthorizationError } from './authorization-error';

export interface Callback {
  query: URLSearchParams;
  /** Tells the browser whether the response was accepted. */
  respond(accepted: boolean): Promise<void>;
}

export class CallbackListener {
  private deliver?: (callback: Callback) => void;

  private constructor(
    private readonly server: Server,
    /** As it was written, since providers compare strings, but with the real port in place of 0. */
    readonly redirectUri: string,
  ) {
    server.on('request', (request, response) => this.receive(request, response));
  }

  /** With `anyPort`, a port that is taken is no failure. */
  static async open(redirectUri: string, anyPort: boolean): Promise<CallbackListener> {
    const url = URL.parse(redirectUri);
    if (url?.protocol !== 'http:' || !isLoopbackHost(url.hostname)) {
      throw new AuthorizationError(`Wirelens cannot listen at the redirect URI ${redirectUri}.`, {
        expected: 'http on loopback, such as http://127.0.0.1:7839/callback.',
      });
    }
    const host = url.hostname === 'localhost' ? '127.0.0.1' : hostOf(url);
    const wanted = Number(url.port || 80);
    const server = createServer();
    const listen = (port: number): Promise<unknown> => once(server.listen(port, host), 'listening');
    await listen(wanted)
      .catch((error: unknown) => (anyPort ? listen(0) : Promise.reject(error)))
      .catch((error: unknown) => {
        throw new AuthorizationError(`Port ${wanted} is not free for the authorization callback.`, {
          evidence: [messageOf(error)],
          advice: 'Finish any other authorization that is under way, or set another redirect URI.',
        });
      });
    const { port } = server.address() as AddressInfo;
    url.port = String(port);
    return new CallbackListener(server, port === wanted ? redirectUri : url.href);
  }

  next(): Promise<Callback> {
    return new Promise((resolve) => (this.deliver = resolve));
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private receive({ method, url = '', headers }: IncomingMessage, response: ServerResponse): void {
    const own = new URL(this.redirectUri);
    // A browser that follows a redirect sends no Origin, and a page's script does.
    if (headers.host !== own.host || headers.origin !== undefined)
      return void respond(response, 403, 'This address takes only the redirect of an authorization.');
    const asked = URL.parse(url, own.href);
    const isCallback = ['code', 'error', 'state'].some((name) => asked?.searchParams.has(name));
    const { deliver } = this;
    if (!deliver || method !== 'GET' || asked?.pathname !== own.pathname || !isCallback)
      return void respond(response, 404, 'No authorization is waiting here.');
    this.deliver = undefined;
    deliver({
      query: asked.searchParams,
      respond: (accepted) =>
        accepted
          ? respond(response, 200, 'Wirelens has the response. You can close this tab.')
          : respond(response, 400, 'The authorization failed. Wirelens says why.'),
    });
  }
}

/** `sentence` is never text from outside. */
function respond(response: ServerResponse, status: number, sentence: string): Promise<void> {
  response.writeHead(status, {
    'Content-Type': 'text/html; charset=utf-8',
    'Content-Security-Policy': "default-src 'none'; style-src 'unsafe-inline'",
    'Cache-Control': 'no-store',
    Connection: 'close',
  });
  const style = 'font:18px system-ui;text-align:center;margin-top:30vh';
  const head = '<!doctype html><html lang="en"><meta name="color-scheme" content="light dark">';
  return new Promise((resolve) => {
    response.once('close', resolve).end(`${head}<title>Wirelens</title><p style="${style}">${sentence}`);
  });
}
