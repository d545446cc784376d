import { z } from 'zod';
import { sourceSchema } from './import-source';
import { loginSettingsSchema } from './authorization-settings';
import { LOG_LEVELS, PROTOCOL_VERSIONS } from './protocol-versions';

const textMap = z.record(z.string(), z.string());
const jsonObject = z.record(z.string(), z.unknown());
/** Timers overflow past 2^31 ms, about 24 days. */
const seconds = z.number().positive().max(2_000_000);

export const rootSchema = z.object({ uri: z.string(), name: z.string().optional() });
export type Root = z.infer<typeof rootSchema>;

/** How to reach one server. It has a `command`, a `url` or a `transportModule`. */
export const serverConfigSchema = z.object({
  name: z.string().min(1),

  command: z.string().optional(),
  args: z.array(z.string()).optional(),
  env: textMap.optional(),
  /** A `.env` file, read at each start. `env` wins over it. */
  envFile: z.string().optional(),
  cwd: z.string().optional(),
  /** Start from the few variables that hosts pass on, not from the user's whole environment. */
  minimalEnv: z.boolean().optional(),

  url: z.string().optional(),
  headers: textMap.optional(),
  transport: z.enum(['auto', 'http', 'sse']).optional(),
  tls: z
    .object({
      caFile: z.string().optional(),
      certFile: z.string().optional(),
      keyFile: z.string().optional(),
      skipVerification: z.boolean().optional(),
    })
    .optional(),
  login: loginSettingsSchema.optional(),

  transportModule: z.string().optional(),

  protocol: z.enum(['auto', ...PROTOCOL_VERSIONS]).optional(),
  /** How long a request may go without a response or progress. */
  timeoutSeconds: seconds.optional(),
  /** How long initialization may take. */
  connectTimeoutSeconds: seconds.optional(),
  clientName: z.string().optional(),
  /** Replaces the client capabilities that Wirelens would declare. */
  capabilities: jsonObject.optional(),
  /** Added to the declared capabilities' `extensions`. */
  extensions: jsonObject.optional(),
  /** Whether to declare MCP Apps. Unset, the window and `check` do, and other commands do not. */
  apps: z.boolean().optional(),
  /** Added to every request's `_meta`. */
  meta: jsonObject.optional(),
  roots: z.array(rootSchema).optional(),
  logLevel: z.enum(LOG_LEVELS).optional(),

  /** Where it was imported from. */
  source: sourceSchema.optional(),
});
export type ServerConfig = z.infer<typeof serverConfigSchema>;
