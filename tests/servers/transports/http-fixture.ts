import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { createServer as createSecureServer, type ServerOptions } from 'node:https';
import type { AddressInfo, Server, Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Seen {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export const EVENT_STREAM = { 'Content-Type': 'text/event-stream' };
export const JSON_TYPE = { 'Content-Type': 'application/json' };

/** Listens on a free loopback port, or on a socket path, until the test ends. */
export async function listen(server: Server, path?: string) {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(stop);
  await once(server.listen(path ? { path } : { host: '127.0.0.1', port: 0 }), 'listening');
  return { port: (server.address() as AddressInfo).port, stop };
}

/** An HTTP server whose every response the test writes. */
export async function serveHttp(
  respond: (request: Seen, response: ServerResponse) => unknown,
  tls?: ServerOptions,
) {
  const seen: Seen[] = [];
  const server = tls ? createSecureServer(tls) : createServer();
  server.on('request', async (request, response) => {
    const body = await text(request).catch(() => '');
    seen.push({ method: request.method!, url: request.url!, headers: request.headers, body });
    respond(seen.at(-1)!, response);
  });
  const { port, stop } = await listen(server);
  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${port}`;
  return { server, port, origin, url: `${origin}/mcp`, seen, stop };
}
