// The types of `import 'wirelens'`. The build ships this file as it is, so it imports nothing, and
// index.entry.ts is checked against it. Every name here is a promise: add, but do not rename or remove.
/// <reference types="node" />
/// <reference lib="esnext.disposable" />

/** What `JSON.parse` gives, except that an integer beyond 2^53 is a `bigint`. */
// oxlint-disable-next-line typescript/no-explicit-any
export type Json = any;

/** Starts or reaches a server and completes the handshake. Rejects with a `ConnectError`. */
export declare function connect(server: Server, options?: ConnectOptions): Promise<Client>;

/** Reads a recording as it stands. */
export declare function openRecording(path: string): Promise<Recording>;

export type Server =
  | { command: string; args?: string[]; env?: Record<string, string | undefined>; cwd?: string }
  | { url: string; headers?: Record<string, string> }
  | { transport: Transport };

/** A transport of the official SDK, such as one end of `InMemoryTransport.createLinkedPair()`. */
export interface Transport {
  start(): Promise<void>;
  send(message: Json): Promise<void>;
  close(): Promise<void>;
  onmessage?: ((message: Json) => void) | undefined;
  onclose?: (() => void) | undefined;
  onerror?: ((error: Error) => void) | undefined;
}

export interface CallOptions {
  signal?: AbortSignal;
}

/** Returns the result, or undefined to decline. `signal` fires when the result is no longer wanted. */
export type InputHandler = (params: Json, context: { signal: AbortSignal }) => Json;

export interface ConnectOptions {
  /** The recording's file. By default it goes into the library. */
  record?: string;
  /** The data folder, with the library and the saved authorizations. By default the app's own. */
  home?: string;
  /** By default the server's newest. */
  protocol?: '2024-11-05' | '2025-03-26' | '2025-06-18' | '2025-11-25' | '2026-07-28';
  /** How long a request may go without a response or progress. 60 by default. */
  timeoutSeconds?: number;
  /** How long connecting may take. 60 by default. */
  connectTimeoutSeconds?: number;
  /** In place of the client capabilities that Wirelens declares. */
  capabilities?: Record<string, Json>;
  roots?: { uri: string; name?: string }[];
  /** Stops the connecting. It has no effect afterwards. */
  signal?: AbortSignal;
  onElicitation?: InputHandler;
  onSampling?: InputHandler;
  onNotification?: (notification: { method: string; params: Json }) => void;
}

export interface Client extends AsyncDisposable {
  readonly protocolVersion: string;
  readonly serverInfo: Json;
  readonly capabilities: Json;
  readonly instructions: string | undefined;
  readonly recordingPath: string;
  /** Each list has all its pages, and rejects if one fails. */
  listTools(options?: CallOptions): Promise<Json[]>;
  listResources(options?: CallOptions): Promise<Json[]>;
  listResourceTemplates(options?: CallOptions): Promise<Json[]>;
  listPrompts(options?: CallOptions): Promise<Json[]>;
  /** Follows input requests and a task to the end. A call that fails resolves too: see `outcome`. */
  callTool(name: string, args?: object, options?: CallOptions): Promise<Flow>;
  readResource(uri: string, options?: CallOptions): Promise<Flow>;
  getPrompt(name: string, args?: object, options?: CallOptions): Promise<Flow>;
  request(method: string, params?: object, options?: CallOptions): Promise<Flow>;
  /** Sends any bytes as one frame. `response` is the exact frame that came back; `flow` is there if they held a request. */
  send(frame: string | Uint8Array, options?: CallOptions): Promise<{ response?: string; flow?: Flow }>;
  /** What is wrong with the traffic so far, most severe first. It can be called after `close()`. */
  findings(): Promise<Finding[]>;
  /** Ends the server's processes and closes the recording. */
  close(): Promise<void>;
}

export interface Recording extends AsyncDisposable {
  /** What could not be read, such as a last line that is cut off. */
  readonly warnings: string[];
  /** The client's requests, in order. Their payloads are read from the file when you first use them. */
  flows(): Flow[];
  findings(): Promise<Finding[]>;
  /** Optional: the file is also closed once the recording and its flows are garbage. */
  close(): Promise<void>;
}

export type Outcome = 'ok' | 'tool-error' | 'rpc-error' | 'cancelled' | 'timeout' | 'lost' | 'pending';

/** A request with all that followed from it: input requests, a task and the last response. */
export interface Flow {
  /** The request's place in the recording. */
  readonly seq: number;
  readonly method: string;
  /** The tool, prompt or resource. */
  readonly name: string | undefined;
  readonly outcome: Outcome;
  /** Undefined while it is pending. */
  readonly durationMs: number | undefined;
  readonly params: Json;
  /** Set where the response has one, as for `ok` and `tool-error`. */
  readonly result: Json;
  /** The JSON-RPC error. */
  readonly error: Json;
  /** The exact JSON text of the result or the error. */
  readonly text: string | undefined;
  /** Why it was cancelled, timed out or lost. */
  readonly reason: string | undefined;
}

export interface Finding {
  rule: string;
  severity: 'error' | 'warning' | 'info';
  message: string;
  fix: string;
  /** Whose fault it is. */
  side: 'client' | 'server';
  /** The record where it was first seen. */
  seq: number;
  count: number;
}

/** There is no connection: it could not be made, or it has ended. The message holds the diagnosis as text. */
export declare class ConnectError extends Error {
  private constructor();
  readonly diagnosis: Diagnosis;
  readonly recordingPath: string;
}

export interface Diagnosis {
  message: string;
  /** What was seen, such as the server's last lines on stderr. */
  evidence: string[];
  advice: string | undefined;
  /** How far connecting got. Empty for a connection that ended later. */
  steps: { name: string; state: 'passed' | 'failed' | 'not-reached'; detail?: string }[];
}
