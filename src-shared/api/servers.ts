import { z } from 'zod';
import { type ServerConfig, serverConfigSchema } from '../server-config';
import type { TransportKind } from '../transport-kind';
import { session, takes } from './procedure';

export interface SavedServerView {
  name: string;
  /** The command line or URL, with secrets masked. */
  target?: string;
  transport?: TransportKind;
  /** Why its entry cannot be used. */
  problem?: string;
}

export interface ServerSettings {
  server: ServerConfig;
  saved: boolean;
  /** Whether it has a session. */
  open: boolean;
  /** The places of secrets that could not be fetched, such as `env.API_KEY`. */
  missing: string[];
}

/** What a typed or pasted text stands for. */
export interface Understanding {
  kind: 'command' | 'url' | 'configuration';
  servers: ServerConfig[];
  problems: string[];
  /** What may not do what the user expects. */
  cautions: string[];
}

const name = z.string();

export const serverProcedures = {
  /** Topic `servers`. */
  savedServers: takes({}).gives<SavedServerView[]>(),
  /** A saved or connected server's settings, secrets included, for editing. */
  serverSettings: takes({ name }).gives<ServerSettings>(),
  /** The folder that a command starts in unless it names one. */
  defaultFolder: takes({}).gives<string>(),
  /** The file that takes secrets, or undefined where the keychain does. */
  secretsFile: takes({}).gives<string | undefined>(),
  /** Starts nothing. */
  understand: takes({
    text: z.string().max(1_000_000, 'The text is longer than 1 MB.'),
  }).gives<Understanding>(),
  /** Saves a new server under a free name, unless just this one is saved already. With `connect`, only once it has connected. */
  addServer: takes({ server: serverConfigSchema, connect: z.boolean() }).gives(),
  /** `previous` is the name that `serverSettings` was asked for. */
  saveServer: takes({ server: serverConfigSchema, previous: name.optional(), connect: z.boolean() }).gives(),
  /** Also ends its session. */
  removeServer: takes({ name }).gives(),
  connectSaved: takes({ name }).gives(),
  /** Reconnects with the change that the session's failure suggests, and saves it if the server is saved. */
  applyFix: takes({ session }).gives(),
};
