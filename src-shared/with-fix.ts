import type { ServerConfig } from './server-config';

/** A server's settings with a failure's fix. The fix's `login` has only the fields that change, and so no secret. */
export function withFix(server: ServerConfig, change: Partial<ServerConfig>): ServerConfig {
  return { ...server, ...change, ...(change.login && { login: { ...server.login, ...change.login } }) };
}
