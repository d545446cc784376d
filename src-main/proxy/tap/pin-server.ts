import { open } from 'node:fs/promises';
import type { ServerConfig } from '@shared/server-config';
import { expandVariables, missingValuesFailure } from '../../connect/config/variables';
import { readEnvFile } from '../../connect/transports/process/env-file';
import { variable } from '../../connect/transports/process/environment';
import { planLaunch } from '../../connect/transports/process/launch-plan';
import { ConnectionError } from '../../connect/transports/transport';

/**
 * The server as it starts from Wirelens, written so that it starts the same way from a host, which has
 * neither this PATH nor this working directory. Rejects with a `ConnectionError`.
 */
export async function pinServer(written: ServerConfig): Promise<ServerConfig> {
  const server = expandVariables(written);
  const lack = missingValuesFailure(server);
  if (lack) throw new ConnectionError(lack);
  if (!server.command || server.url) return server;
  const { resolved, cwd, env } = await planLaunch(server);
  const PATH = (await findsItsInterpreter(resolved)) && variable(env, 'PATH');
  return {
    ...server,
    command: resolved,
    // Even with no relative path in sight: `npx` and `uv` choose what to run by the working directory.
    cwd,
    env: { ...readEnvFile(server.envFile, cwd), ...server.env, ...(PATH && { PATH }) },
  };
}

/** As `npx` does, with `#!/usr/bin/env node`. */
async function findsItsInterpreter(program: string): Promise<boolean> {
  const file = await open(program).catch(() => undefined);
  const start = await file?.read({ buffer: Buffer.alloc(64) }).finally(() => file.close());
  return /^#!\s*\S*\/env\s/.test(start?.buffer.toString() ?? '');
}
