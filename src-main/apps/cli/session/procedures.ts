// What a session takes over the control channel. None of it names a command: a restart starts the session's own.
import type { PendingInput } from '@shared/api/calls';
import { type Api, takes } from '@shared/api/procedure';
import type { SessionStatus } from '@shared/api/workspace';
import type { ServerConfig } from '@shared/server-config';
import { operationProcedures } from '../operation-procedures';
import type { Style } from '../terminal';

/** Handed to the session's process by its parent, since arguments would show its secrets to other users. */
export interface SessionPlan {
  name: string;
  server: ServerConfig;
  record?: string;
  muted: string[];
  idleMinutes: number;
}

export interface SessionView {
  name: string;
  server: string;
  status: SessionStatus;
  pid: number;
  recording: string;
  started: string;
  /** When it ends unless it is used before. Null while it is in use. */
  expires: string | null;
}

export const sessionProcedures = {
  ...operationProcedures,
  /** It does not count as use. */
  view: takes({}).gives<SessionView>(),
  /** Connects, or restarts. */
  open: takes({}).gives<SessionView>(),
  /** Responds once the server has ended and the recording is closed. */
  stop: takes({}).gives<SessionView>(),
};

export type SessionApi = Api<typeof sessionProcedures>;

/** What a session asks of the commands that are using it. */
export interface Attached {
  warn(text: string, style?: Style | null): void;
  /** A result as JSON text, or nothing to refuse. */
  input(request: Omit<PendingInput, 'id'>): Promise<string | undefined>;
}
