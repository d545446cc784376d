import { z } from 'zod';
import { HOSTS } from '../hosts';
import { serverConfigSchema } from '../server-config';
import { session, takes } from './procedure';
import type { SessionSummary } from './workspace';

/** A tap or a mock that is running, in this process or another. */
export interface RunningView {
  /** Its recording. */
  path: string;
  source: string;
  /** The host and the server, once the host has said who it is. */
  title: string;
  started: string;
  /** Set for a mock that this window serves. */
  url?: string;
}

/** What to paste into a host's configuration. */
export interface HostSnippet {
  /** With its secrets masked, for the screen. */
  shown: string;
  exact: string;
  notes: string[];
  /** Where the host reads it. */
  file?: string;
}

/** The server that a recording names, for the user to confirm. */
export interface RecordedTarget {
  /** The user's own server of the same name, which has its secrets. */
  saved?: string;
  facts: [label: string, value: string][];
  /** The places of values that the recording has masked, such as `env.API_KEY`. */
  secrets: string[];
}

const host = z.enum(HOSTS);

export const runningProcedures = {
  /** Oldest first. Topic `recordings`. */
  running: takes({}).gives<RunningView[]>(),
};

export const servingProcedures = {
  tapSnippet: takes({ server: serverConfigSchema, host, login: z.boolean() }).gives<HostSnippet>(),
  /** For a mock that runs, its URL; for any other recording, the command that serves it on stdio. */
  mockSnippet: takes({ session, host, timing: z.boolean() }).gives<HostSnippet>(),
  /** Serves a session's recording on loopback HTTP, and selects a new session with the traffic. */
  startMock: takes({ session, port: z.number().int().min(0).max(65_535), timing: z.boolean() }).gives(),
  /** The traffic stays on screen. */
  stopMock: takes({ session }).gives(),
  recordedTarget: takes({ session }).gives<RecordedTarget>(),
  /** Connects to that server or to a `saved` one, unless it is connected already, and selects its session. */
  connectRecorded: takes({
    session,
    saved: z.string().optional(),
    secrets: z.record(z.string(), z.string()),
  }).gives<SessionSummary>(),
};
