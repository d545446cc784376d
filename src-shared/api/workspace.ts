import { z } from 'zod';
import type { JsonObject } from '../json/values';
import type { Failure } from '../records';
import { serverConfigSchema } from '../server-config';
import type { TransportKind } from '../transport-kind';
import type { AuthorizationWait } from './authorization';
import { session, takes } from './procedure';

export type SessionStatus = 'connecting' | 'ready' | 'failed' | 'closed';

/** What the two sides settled on in the handshake. */
export interface Peer {
  protocolVersion: string;
  serverInfo?: JsonObject;
  capabilities: JsonObject;
  clientInfo?: JsonObject;
  clientCapabilities: JsonObject;
  instructions?: string;
  /** The `seq` of the response that said so. */
  seq: number;
}

/** What has become of an HTTP server since it connected. Each `seq` is the record that shows it. */
export interface Reach {
  /** The last request got no HTTP response. */
  unreachable?: { seq: number; reason: string };
  /** The `seq` at which a new session replaced one that the server had lost. */
  newSession?: number;
}

/** A connection or an opened recording. A restart goes on in the same session and the same file. */
export interface SessionSummary extends Reach {
  id: string;
  name: string;
  /** What it is called on screen. */
  label: string;
  /** False for an opened recording, which is read-only. */
  live: boolean;
  /** Who wrote the recording: `client`, `tap`, and so on. */
  source: string;
  /** The command line or URL, with secrets masked. */
  target: string;
  transport: TransportKind;
  skipsVerification: boolean;
  path: string;
  started: string;
  /** For a recording, as it stood at its end. */
  status: SessionStatus;
  failure?: Failure;
  peer?: Peer;
  /** While connecting, as `Date.now()` values. There is no deadline once the user chose to keep waiting. */
  connecting?: { since: number; deadline?: number };
  /** Set while authorization is under way. */
  login?: AuthorizationWait;
  /** The share of the file read so far, while it is being indexed. */
  indexed?: number;
  /** The record that `wirelens open --frame` named, and when. */
  askedFrame?: { seq: number; at: number };
  /** What could not be read from the file. */
  notices: string[];
}

export interface WorkspaceView {
  sessions: SessionSummary[];
  selected?: string;
  /** Why the command line that started the window could not be followed. */
  launchProblem?: string;
}

export const workspaceProcedures = {
  workspace: takes({}).gives<WorkspaceView>(),
  /** With no session, the start page. */
  select: takes({ session: session.optional() }).gives(),
  /** Gives the session's id at once and selects it. An open session of that name restarts with these settings. */
  connect: takes({ server: serverConfigSchema }).gives<string>(),
  connectDemo: takes({}).gives<string>(),
  restart: takes({ session }).gives(),
  keepWaiting: takes({ session }).gives(),
  disconnect: takes({ session }).gives(),
  closeSession: takes({ session }).gives(),
  /** With no path it asks for a file, and gives undefined if none was chosen. */
  openRecording: takes({ path: z.string().optional(), frame: z.number().int().positive().optional() }).gives<
    string | undefined
  >(),
  choosePath: takes({ kind: z.enum(['file', 'folder']), title: z.string() }).gives<string | undefined>(),
  /** Refuses anything but `https:` and loopback `http:`. */
  openLink: takes({ url: z.string() }).gives(),
  copyText: takes({ text: z.string() }).gives(),
};
