import type { importProcedures, Origin } from '@shared/api/imports';
import type { Handlers } from '@shared/api/procedure';
import type { ServerConfig } from '@shared/server-config';
import { exportServer } from '../../workflows/host-config/export-server';
import { importServer, viewOf } from '../../workflows/host-config/import-servers';
import {
  type Configuration,
  findConfigurations,
  pickServer,
  readConfig,
  readConfigFile,
} from '../../workflows/host-config/read-config';
import { listServers, saveServer } from '../../connect/config/saved-servers';
import { expandVariables, fillIn, missingVariables, type Values } from '../../connect/config/variables';
import { readSettings } from '../../platform/settings/settings';
import { ServerActions } from './server-actions';
import { defaultFolder } from './server-handlers';
import type { Workspace } from './workspace';

async function read(origin: Origin, values?: Values): Promise<Configuration> {
  return 'file' in origin ? readConfigFile(origin.file, values) : readConfig(origin.text, undefined, values);
}

export function importHandlers(workspace: Workspace): Handlers<typeof importProcedures> {
  const actions = new ServerActions(workspace);
  const serverNamed = async (name: string): Promise<ServerConfig> => (await actions.settings(name)).server;
  return {
    async hostConfigurations() {
      const [found, saved] = await Promise.all([findConfigurations(defaultFolder()), listServers()]);
      return found.map((configuration) => viewOf(configuration, saved));
    },
    readConfiguration: async ({ origin, values }) => viewOf(await read(origin, values), await listServers()),
    async importServer({ origin, name, values }) {
      await importServer(pickServer(await read(origin, values), name));
      workspace.changed('servers');
    },
    async searchRegistry({ query, cursor }) {
      const { searchRegistry } = await import('../../workflows/host-config/registry');
      return searchRegistry((await readSettings()).registryUrl, query, cursor);
    },
    missingValues({ session }) {
      const { connection, recording } = workspace.live(session);
      return { variables: missingVariables(connection.server), attempt: recording.count };
    },
    async giveValues({ session, values, remember }) {
      const { server } = workspace.live(session).connection;
      if (remember) {
        const { server: written, saved } = await actions.settings(server.name);
        await saveServer(fillIn(written, values), saved ? server.name : undefined);
        workspace.changed('servers');
      }
      workspace.connect(expandVariables(server, values));
    },
    exportServer: async ({ name, host, secrets }) => exportServer(await serverNamed(name), host, { secrets }),
    async planHostTap({ name, login }) {
      const server = await serverNamed(name);
      if (!server.source?.path) return null;
      return (await (await import('../../workflows/host-config/host-tap')).planHostTap(server, { login }))
        .plan;
    },
    async applyHostTap({ name, login, token }) {
      const { planHostTap } = await import('../../workflows/host-config/host-tap');
      workspace.changed('servers');
      const { plan, apply } = await planHostTap(await serverNamed(name), { login });
      if (plan.token !== token)
        throw new Error(
          'The entry has changed since it was shown, so nothing was written. Look at the change again.',
        );
      return apply().finally(() => workspace.changed('servers'));
    },
  };
}
