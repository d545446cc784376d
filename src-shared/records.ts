// The recording format. docs/recording-format.md describes it for readers of the files.
import type { AuthorizationStep, TokenFacts } from './authorization-steps';
import type { CspList } from './mcp-apps/csp';
import type { ServerConfig } from './server-config';
import type { TransportKind } from './transport-kind';

export const FORMAT_NAME = 'wirelens';
export const FORMAT_VERSION = 1;

export type Side = 'client' | 'server';
/** In wire order, repeats kept. */
export type HeaderList = [name: string, value: string][];

/** A server's settings with its secrets masked. */
export type RecordedServer = Omit<ServerConfig, 'transport'> & { transport: TransportKind };

export interface RecordingHeader {
  format: typeof FORMAT_NAME;
  version: number;
  started: string;
  /** Who wrote it: `client`, `tap`, `mock`, `session`, `replay`, `check`, `test` or `fuzz`. */
  source: string;
  server: RecordedServer;
  /** A copy made for sharing. In its paths, `~` is the home directory. */
  redacted?: true;
}

/** Exact bytes: `text` where they are UTF-8, `base64` where they are not. */
export interface Payload {
  text?: string;
  base64?: string;
  /** Set when the bytes were past the frame limit and only their start is kept. */
  fullSize?: number;
}

export interface FrameEntry extends Payload {
  type: 'frame';
  from: Side;
  /** The `seq` of the `http-request` whose response carried this frame. */
  http?: number;
  /** The SSE event that carried it. */
  sse?: { event?: string; id?: string };
  /** No newline closed it. */
  unterminated?: true;
}

export interface StderrEntry extends Payload {
  type: 'stderr';
}

export interface ProcessStartEntry {
  type: 'process-start';
  command: string;
  /** The file that the command resolved to. */
  resolved: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  pid?: number;
}

export interface ProcessExitEntry {
  type: 'process-exit';
  code: number | null;
  signal: string | null;
  /** Wirelens had asked it to stop. */
  requested?: true;
}

export interface HttpRequestEntry {
  type: 'http-request';
  method: string;
  url: string;
  headers: HeaderList;
  /** The `seq` of the frame that is its body. */
  frame?: number;
  /** A body that is no frame. */
  body?: string;
  /** The proxy that it went through. */
  proxy?: string;
  /** The step of an authorization that it belongs to. Such a request is no MCP traffic. */
  oauth?: AuthorizationStep;
}

export interface HttpResponseEntry {
  type: 'http-response';
  /** The `seq` of its `http-request`, as in the three entries below. */
  http: number;
  status: number;
  statusText?: string;
  headers: HeaderList;
}

/** A response body that is no frame, such as an HTML error page. */
export interface HttpBodyEntry extends Payload {
  type: 'http-body';
  http: number;
}

/** Anything on an event stream but a message: a comment, `retry`, an empty or `endpoint` event, a stray line. */
export interface SseEntry extends Payload {
  type: 'sse';
  http: number;
  kind: 'comment' | 'retry' | 'event' | 'stray';
  event?: string;
  id?: string;
}

/** The end of an event stream, or of an exchange that did not complete. */
export interface HttpEndEntry {
  type: 'http-end';
  http: number;
  by: Side | 'error';
  message?: string;
  code?: string;
}

export type FailureStage =
  | 'config'
  | 'folder'
  | 'command'
  | 'start'
  | 'exit'
  | 'dns'
  | 'tcp'
  | 'tls'
  | 'http'
  | 'authorization'
  | 'answer'
  | 'revision'
  | 'lost'
  | 'recording';

export interface Failure {
  stage: FailureStage;
  /** What failed, in one sentence. */
  message: string;
  /** What was seen: the PATH searched, the last stderr, a status line. */
  evidence?: string[];
  /** What to try. */
  advice?: string;
  /** A setting that should fix it. */
  fix?: { label: string; change: Partial<ServerConfig> };
}

/** What Wirelens decided or noticed, as opposed to what crossed the wire. */
export type ConnectionEntry = { type: 'connection'; message: string } & (
  | { event: 'opening'; transport: TransportKind }
  /** Initialization tries something else. With `reset`, requests still open will get no response. */
  | { event: 'fallback'; transport?: TransportKind; reset?: true }
  | { event: 'ready'; transport: TransportKind; protocolVersion: string }
  /** With `workaround`, Wirelens went on past a fault that the other records cannot show. */
  | { event: 'notice'; workaround?: 'stale-encoding' }
  /** What follows is a test of the server, and no ordinary traffic. */
  | { event: 'probe'; probe: ProbeName }
  /** Wirelens stopped waiting for the request with this `seq`. */
  | { event: 'abandoned'; request: number; cause: AbandonCause }
  | { event: 'failed'; failure: Failure }
  | { event: 'closed' }
);

export type ProbeName =
  | 'address'
  | 'origin'
  | 'unknown-method'
  | 'unknown-version'
  | 'unknown-resource'
  | 'wrong-method-header'
  | 'missing-method-header'
  | 'wrong-version-header'
  | 'missing-meta'
  | 'ended-session'
  | 'ping'
  | 'batch'
  | 'revision'
  | 'stdin-close';

export type AbandonCause = 'cancelled' | 'timeout' | 'transport' | 'limit' | 'intercepted';

export type InterceptAction =
  | 'delay'
  | 'error'
  | 'result'
  | 'patch'
  | 'drop'
  | 'disconnect'
  | 'status'
  | 'hold'
  | 'resume'
  | 'respond'
  | 'release'
  | 'lock';

/** One thing that a tap or a mock did to a frame. The frame's own record always has it as it came. */
export interface InterceptEntry extends Payload {
  type: 'intercept';
  /** The `seq` of that frame. */
  frame: number;
  action: InterceptAction;
  message: string;
  /** The rule, in a sentence. */
  rule?: string;
  /** Who got the payload in the frame's place. */
  to?: Side;
}

/** One step of an authorization, written when the step has ended. */
export interface OAuthEntry {
  type: 'oauth';
  step: AuthorizationStep;
  outcome: 'ok' | 'warning' | 'failed';
  message: string;
  /** Of a step that failed: what should have happened. */
  expected?: string;
  /** What the step found or chose, by name. */
  details?: Record<string, string>;
  /** The `seq` of each `http-request` that it made. */
  requests?: number[];
  /** The access token from here on. */
  token?: TokenFacts;
}

/** A message between the view of an MCP App and Wirelens as its host. It never crossed the wire. */
export interface AppMessageEntry {
  type: 'app-message';
  /** The `seq` of the view's `opened` record. */
  view: number;
  from: 'view' | 'host';
  text: string;
}

export type ViewEvent = { message: string } & (
  | { event: 'console' | 'exception'; level: 'warning' | 'error' }
  /** `source` in the `list` of its `csp` would allow it. */
  | { event: 'blocked'; url: string; list?: CspList; source?: string }
  /** The request with the `seq` `frame` was sent for the view. */
  | { event: 'forwarded'; frame: number }
  | { event: 'refused'; tool: string }
  | { event: 'stalled' | 'closed' }
);

export type AppEventEntry = { type: 'app-event' } & (
  { event: 'opened'; call: number; uri: string; message: string } | ({ view: number } & ViewEvent)
);

/** A record before the writer has numbered and timed it. */
export type Entry =
  | FrameEntry
  | StderrEntry
  | ProcessStartEntry
  | ProcessExitEntry
  | HttpRequestEntry
  | HttpResponseEntry
  | HttpBodyEntry
  | SseEntry
  | HttpEndEntry
  | OAuthEntry
  | InterceptEntry
  | AppMessageEntry
  | AppEventEntry
  | ConnectionEntry;

export type WireRecord<E extends Entry = Entry> = { seq: number; t: number } & E;

export function headerValue(headers: HeaderList, name: string): string | undefined {
  const wanted = name.toLowerCase();
  return headers.find(([key]) => key.toLowerCase() === wanted)?.[1];
}

export const otherSide = (side: Side): Side => (side === 'client' ? 'server' : 'client');
