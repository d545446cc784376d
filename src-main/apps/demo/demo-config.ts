import type { ServerConfig } from '@shared/server-config';
import { entryPath } from '../../platform/bundled';

/** The bundled demo. It runs on this very executable, so it needs no Node on the machine. */
export function demoServer(): ServerConfig {
  return {
    name: 'demo',
    command: process.execPath,
    args: [entryPath('demo-server')],
    ...(process.versions.electron && { env: { ELECTRON_RUN_AS_NODE: '1' } }),
  };
}
