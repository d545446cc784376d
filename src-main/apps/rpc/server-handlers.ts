import type { Handlers } from '@shared/api/procedure';
import type { serverProcedures } from '@shared/api/servers';
import { defaultFolder } from '../../platform/home';
import { secretsFileInUse } from '../../platform/storage/secret-store';
import { ServerActions } from './server-actions';
import type { Workspace } from './workspace';

export function serverHandlers(workspace: Workspace): Handlers<typeof serverProcedures> {
  const actions = new ServerActions(workspace);
  return {
    savedServers: () => actions.list(),
    serverSettings: ({ name }) => actions.settings(name),
    defaultFolder,
    secretsFile: secretsFileInUse,
    // It brings the YAML and TOML parsers, which the launch should not wait for.
    understand: async ({ text }) => (await import('../../workflows/host-config/understand')).understand(text),
    addServer: ({ server, connect }) => actions.add(server, connect),
    saveServer: ({ server, previous, connect }) => actions.save(server, previous, connect),
    removeServer: ({ name }) => actions.remove(name),
    connectSaved: ({ name }) => actions.connect(name),
    applyFix: ({ session }) => actions.applyFix(session),
  };
}
