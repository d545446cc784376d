// Each transport declares itself here. connect/transports/create-transport.ts names the class that runs it.
import type { ServerConfig } from './server-config';

export interface TransportInfo {
  label: string;
  /** The URL schemes that choose it. Where two share one, the first is tried first. */
  schemes: string[];
  /** What has to work before a message can be sent, and so what the diagnosis of a failure goes through. */
  route: 'process' | 'web' | 'socket' | 'module';
  /** Whether a frame is a line of a byte stream, the body of an HTTP request, or a message of its own. */
  framing: 'lines' | 'http' | 'messages';
}

const DECLARED = {
  stdio: { label: 'stdio', schemes: [], route: 'process', framing: 'lines' },
  http: { label: 'HTTP', schemes: ['http', 'https'], route: 'web', framing: 'http' },
  sse: { label: 'SSE', schemes: ['http', 'https'], route: 'web', framing: 'http' },
  websocket: { label: 'WebSocket', schemes: ['ws', 'wss'], route: 'web', framing: 'messages' },
  socket: { label: 'socket', schemes: ['unix', 'tcp', 'pipe'], route: 'socket', framing: 'lines' },
  module: { label: 'module', schemes: [], route: 'module', framing: 'messages' },
} satisfies Record<string, TransportInfo>;

export type TransportKind = keyof typeof DECLARED;

export const TRANSPORTS: Record<TransportKind, TransportInfo> = DECLARED;

const KINDS = Object.keys(TRANSPORTS) as TransportKind[];

export const URL_SCHEMES = [...new Set(KINDS.flatMap((kind) => TRANSPORTS[kind].schemes))];

export const TRANSPORT_LABELS = Object.fromEntries(
  KINDS.map((kind) => [kind, TRANSPORTS[kind].label]),
) as Record<TransportKind, string>;

export const isOverHttp = (kind: TransportKind | undefined): boolean =>
  kind !== undefined && TRANSPORTS[kind].framing === 'http';

export const isLineFramed = (kind: TransportKind): boolean => TRANSPORTS[kind].framing === 'lines';

/** Undefined for a scheme that no transport takes. */
export function transportOfUrl(url = ''): TransportKind | undefined {
  const scheme = /^\s*([^:]+):/.exec(url)?.[1]?.toLowerCase() ?? '';
  return KINDS.find((kind) => TRANSPORTS[kind].schemes.includes(scheme));
}

export const isHttpUrl = (url: string | undefined): boolean => isOverHttp(transportOfUrl(url));

/** The transport to try first. Detection may still move from `http` to `sse`. */
export function transportKindOf(server: ServerConfig): TransportKind {
  if (server.transportModule) return 'module';
  if (!server.url) return 'stdio';
  const kind = transportOfUrl(server.url) ?? 'http';
  return kind === 'http' && server.transport === 'sse' ? 'sse' : kind;
}
