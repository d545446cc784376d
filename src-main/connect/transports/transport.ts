import type { Entry, Failure, HeaderList } from '@shared/records';
import type { TransportKind } from '@shared/transport-kind';
import type { Sink } from '../../platform/backpressure';

/** What a transport reports to. The connection learns of server frames from the records alone. A transport stops reading while it is behind. */
export interface Wire extends Sink {
  /** Appends a record and returns its `seq`. `arrivedAt` is `performance.now()` when the bytes came. */
  record(entry: Entry, arrivedAt?: number): number;
  /** The channel ended by itself. Called at most once, after its last record, and never after `close()`. */
  lost(failure: Failure): void;
  /** The server does not know the session any more, and the transport has dropped its id. */
  sessionLost?(): void;
}

/** A frame that the connection has already recorded. */
export interface Outgoing {
  seq: number;
  bytes: Buffer;
  /** For HTTP: protocol headers and the user's overrides. They win over the transport's own; null removes one. */
  headers: Record<string, string | null>;
  /** For HTTP: aborting closes the response. */
  signal: AbortSignal;
  /** For HTTP: while this is true, a stream that ends is resumed with `Last-Event-ID` if it gave one. */
  shouldResume(): boolean;
  /** The server has taken the bytes. Not called by every transport whose `send()` waits for that. */
  onTaken?(): void;
}

/** How a send ended. On HTTP that is when its response has been read to the end. */
export interface Delivery {
  /** True where no JSON-RPC response can come any more: the HTTP one that should have carried it is over. */
  final: boolean;
  status?: number;
  headers?: HeaderList;
  /** The server no longer knows the `Mcp-Session-Id` that was sent; the transport has dropped it. */
  sessionLost?: boolean;
  /** The response was the stream of the legacy HTTP+SSE transport, which some servers open for any method. */
  announcedEndpoint?: boolean;
  /** Why the frame did not get through or was refused. */
  failure?: Failure;
}

/** Moves bytes and records them. It knows nothing of JSON-RPC. */
export interface Transport {
  readonly kind: TransportKind;
  /** Rejects with a `ConnectionError`. `close()` may be called while it is under way. */
  start(): Promise<void>;
  /** Never rejects. */
  send(frame: Outgoing): Promise<Delivery>;
  /** After `initialize`: Streamable HTTP opens its GET stream, and sends these headers on it and on DELETE. */
  listen?(headers: Record<string, string>): void;
  /** Records bytes that still wait for their newline as an `unterminated` frame. */
  flush?(): void;
  /** Resolves once nothing is left running. Safe to call twice. A process gets `patienceMs` to exit by itself. */
  close(patienceMs?: number): Promise<void>;
}

/** Supplies credentials for HTTP requests to the server's own origin. */
export interface Authorizer {
  headers(request: { method: string; url: string }): Promise<Record<string, string>>;
  /**
   * Told of a 401, a 403 or a redirect with a challenge, and of the headers that were sent. True sends the request again; false lets
   * the refusal stand; a `ConnectionError` explains why it stands.
   */
  challenged(refusal: {
    status: number;
    headers: HeaderList;
    sent: HeaderList;
    attempt: number;
    signal: AbortSignal;
  }): Promise<boolean>;
}

export class ConnectionError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}
