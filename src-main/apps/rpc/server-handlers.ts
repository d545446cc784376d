import { homedir } from 'node:os';
import { dirname } from 'node:path';
import type { Handlers } from '@shared/api/procedure';
import type { serverProcedures } from '@shared/api/servers';
import { understand } from '../../workflows/host-config/understand';
import { secretsFileInUse } from '../../platform/storage/secret-store';
import { ServerActions } from './server-actions';
import type { Workspace } from './workspace';

/** An app started from a launcher has the root as its folder, which is never where a project lies. */
export function defaultFolder(): string {
  const folder = process.cwd();
  return dirname(folder) === folder ? homedir() : folder;
}

export function serverHandlers(workspace: Workspace): Handlers<typeof serverProcedures> {
  const actions = new ServerActions(workspace);
  return {
    savedServers: () => actions.list(),
    serverSettings: ({ name }) => actions.settings(name),
    defaultFolder,
    secretsFile: secretsFileInUse,
    understand: ({ text }) => understand(text),
    addServer: ({ server, connect }) => actions.add(server, connect),
    saveServer: ({ server, previous, connect }) => actions.save(server, previous, connect),
    removeServer: ({ name }) => actions.remove(name),
    connectSaved: ({ name }) => actions.connect(name),
    applyFix: ({ session }) => actions.applyFix(session),
  };
}
