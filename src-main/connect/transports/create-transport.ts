import type { ServerConfig } from '@shared/server-config';
import type { TransportKind } from '@shared/transport-kind';
import type { Authorizer, Transport, Wire } from './transport';

type TransportClass = new (server: ServerConfig, wire: Wire, authorizer?: Authorizer) => Transport;

/** Loaded on demand, so that a stdio connection never pays for the HTTP stack. */
const TRANSPORTS: Record<TransportKind, () => Promise<TransportClass>> = {
  stdio: async () => (await import('./stdio')).StdioTransport,
  http: async () => (await import('./streamable-http')).StreamableHttpTransport,
  sse: async () => (await import('./sse')).SseTransport,
  socket: async () => (await import('./socket')).SocketTransport,
  websocket: async () => (await import('./websocket')).WebSocketTransport,
  module: async () => (await import('./module')).ModuleTransport,
};

/** Nothing is checked, started or opened before the transport's `start()`. */
export async function createTransport(
  kind: TransportKind,
  server: ServerConfig,
  wire: Wire,
  authorizer?: Authorizer,
): Promise<Transport> {
  const Chosen = await TRANSPORTS[kind]();
  return new Chosen(server, wire, authorizer);
}
