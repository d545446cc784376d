import { z } from 'zod';
import type { JsonPath } from '../json/text';
import type { Outcome } from '../outcome';
import { LOG_LEVELS, type LogLevel } from '../protocol-versions';
import { type Root, rootSchema } from '../server-config';
import { seq, session, takes } from './procedure';

export interface TaskView {
  taskId: string;
  status: string;
  statusMessage?: string;
}

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

/** Where a flow's result or error is. */
export interface ResponsePlace {
  seq: number;
  /** The path in that frame's JSON of the object with `result` or `error`. A task's lies inside a result. */
  path: JsonPath;
  /** The frame's bytes. */
  size: number;
}

/** What the window shows of a `Flow`, as plain data. */
export interface CallView {
  /** The `seq` of the first request. */
  seq: number;
  t: number;
  method: string;
  name?: string;
  outcome: Outcome;
  /** Why it ended without a response. */
  message?: string;
  response?: ResponsePlace;
  duration?: number;
  progress?: Progress;
  /** How often it was sent again with input. */
  rounds: number;
  task?: TaskView;
  /** While it waits on a live server: the `Date.now()` at which it times out. Progress moves it. */
  deadline?: number;
  /** The connection has been opened afresh since it was sent. */
  beforeRestart: boolean;
  /** MCP Apps: the URI of the view that can show it, and whether a view made it. */
  view?: string;
  fromView?: true;
}

/** What the server wrote to stderr during a call. */
export interface CallStderr {
  /** The last lines, without colour codes. */
  lines: string[];
  /** How many lines came before those. */
  omitted: number;
}

/** An input request that waits for the user. It came as a request of its own or in an `input_required` result. */
export interface PendingInput {
  id: number;
  /** `elicitation/create` or `sampling/createMessage`; roots and pings get their response without the user. */
  method: string;
  /** Exact JSON text. */
  params: string;
  /** The frame that asked. */
  seq: number;
}

/** `call` is the one that caused it, if any did. */
export interface InputRequestView extends PendingInput {
  call?: Pick<CallView, 'seq' | 'method' | 'name'>;
}

export const CALL_METHODS = ['tools/call', 'resources/read', 'prompts/get'] as const;
export type CallMethod = (typeof CALL_METHODS)[number];

export const callProcedures = {
  /** Gives the request's `seq` as soon as it is sent. `name` is the tool, URI or prompt; `args` is JSON text, sent as it is. */
  call: takes({
    session,
    method: z.enum(CALL_METHODS),
    name: z.string(),
    args: z.string().optional(),
    asTask: z.boolean().optional(),
  }).gives<number>(),
  /** The newest calls, newest first. */
  calls: takes({ session, method: z.string(), name: z.string().optional() }).gives<CallView[]>(),
  callView: takes({ session, seq }).gives<CallView | undefined>(),
  /** The exact text of a call's `arguments`. */
  callArguments: takes({ session, seq }).gives<string | undefined>(),
  /** Topic `log`. */
  callStderr: takes({ session, seq }).gives<CallStderr>(),
  /** Cancels a call, or its task. */
  cancel: takes({ session, seq }).gives(),
  /** Calls that became tasks, newest first. */
  tasks: takes({ session }).gives<CallView[]>(),

  /** Those that wait for the user, oldest first. */
  inputRequests: takes({ session }).gives<InputRequestView[]>(),
  /** `result` is JSON text. Without it the request is declined with an error. */
  respondToInput: takes({ session, id: z.number(), result: z.string().optional() }).gives(),

  /** What can be changed without a restart. Topic `calls`. */
  controls: takes({ session }).gives<{ logLevel?: LogLevel; roots: Root[] }>(),
  setLogLevel: takes({ session, level: z.enum(LOG_LEVELS).optional() }).gives(),
  setRoots: takes({ session, roots: z.array(rootSchema) }).gives(),
  /** Gives the round trip in milliseconds. */
  ping: takes({ session }).gives<number>(),

  /** The methods of the protocol version in force; with `method`, also a frame for it with a fresh id. */
  rawTemplate: takes({ session, method: z.string().optional() }).gives<{
    methods: string[];
    text?: string;
  }>(),
  /** Sends any text as one frame and gives its `seq`. A null header is left out. */
  sendRaw: takes({
    session,
    text: z.string(),
    headers: z.record(z.string(), z.string().nullable()).optional(),
  }).gives<number>(),
  /** A client frame's text, with a fresh id if it is a request, for sending again. */
  resendText: takes({ session, seq }).gives<string>(),
  /** Restarts a live session with no initialization, so that Raw sends the first frame. */
  restartBare: takes({ session }).gives(),
};
