// The listening end of the control channel. It is never a TCP port, and has no procedure that starts a command.
import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import type { Handlers, Procedure } from '@shared/api/procedure';
import { type Endpoint, type EndpointKind, listEndpoints, newAddress, publish, withdraw } from './endpoints';
import type { Link } from './link';

const TOKEN_WAIT_MS = 5000;

export interface Service<Procedures, Remote extends object> {
  procedures: Procedures;
  /** For one client. */
  handlersFor(link: Link<Remote>): Handlers<Procedures>;
}

export interface ControlServer {
  endpoint: Endpoint;
  close(): void;
}

/**
 * The service is loaded when a client has shown the token, so that listening costs a tap nothing.
 * It keeps no process alive. Rejects with EEXIST if the name is taken.
 */
export async function serveControl<Procedures extends Record<string, Procedure>, Remote extends object>(
  kind: EndpointKind,
  name: string,
  load: () => Promise<Service<Procedures, Remote>>,
): Promise<ControlServer> {
  const token = crypto.randomUUID();
  const endpoint: Endpoint = { version: 1, kind, name, pid: process.pid, address: newAddress(), token };
  const sockets = new Set<Socket>();
  const admit = async (socket: Socket): Promise<void> => {
    await expectToken(socket, Buffer.from(token));
    const [service, { linkOver }, { validated }] = await Promise.all([
      load(),
      import('./link'),
      import('@shared/api/procedure'),
    ]);
    if (socket.destroyed) return;
    socket.write('\n');
    linkOver<Remote>(socket, (link) => validated(service.procedures, service.handlersFor(link)));
  };
  const server = createServer((socket) => {
    sockets.add(
      socket
        .unref()
        .on('error', () => {})
        .once('close', () => sockets.delete(socket)),
    );
    admit(socket).catch(() => socket.destroy());
  }).unref();
  const close = (): void => {
    process.off('exit', close);
    server.close();
    for (const socket of sockets) socket.destroySoon();
    withdraw(endpoint);
  };
  process.prependOnceListener('exit', close);
  try {
    await once(server.listen(endpoint.address), 'listening');
    publish(endpoint);
  } catch (error) {
    close();
    throw error;
  }
  clearStale(kind).catch(() => {});
  return { endpoint, close };
}

/** Hosts often kill their taps, which would otherwise leave a file and a socket each. */
async function clearStale(kind: EndpointKind): Promise<void> {
  for (const endpoint of listEndpoints(kind)) {
    try {
      process.kill(endpoint.pid, 0);
    } catch {
      // A process id says nothing across containers, so the socket decides.
      const link = await (await import('./dial')).dial(endpoint).catch(() => undefined);
      link?.close();
    }
  }
}

async function expectToken(socket: Socket, token: Buffer): Promise<void> {
  const signal = AbortSignal.timeout(TOKEN_WAIT_MS);
  let shown: Buffer | null;
  while (!(shown = socket.read(token.length) as Buffer | null)) await once(socket, 'readable', { signal });
  if (shown.length !== token.length || !timingSafeEqual(shown, token)) throw new Error('A wrong token.');
}
