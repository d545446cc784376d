import type { importProcedures, Origin } from '@shared/api/imports';
import type { Handlers, InputOf } from '@shared/api/procedure';
import { messageOf } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { exportServer } from '../../workflows/host-config/export-server';
import { importServers, viewOf } from '../../workflows/host-config/import-servers';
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
import { defaultFolder } from '../../platform/home';
import type { Workspace } from './workspace';

async function read(origin: Origin, values?: Values): Promise<Configuration> {
  return 'file' in origin ? readConfigFile(origin.file, values) : readConfig(origin.text, undefined, values);
}

/** Each chosen server, or why it cannot be read. A configuration is read once for each set of values. */
async function chosenServers({
  from,
}: InputOf<typeof importProcedures.importServers>): Promise<(ServerConfig | string)[]> {
  const chosen: (ServerConfig | string)[] = [];
  for (const { origin, servers } of from) {
    const readings = new Map<string, Promise<Configuration>>();
    for (const { name, values } of servers) {
      const reading = readings.get(JSON.stringify(values)) ?? read(origin, values);
      readings.set(JSON.stringify(values), reading);
      chosen.push(await reading.then((configuration) => pickServer(configuration, name)).catch(messageOf));
    }
  }
  return chosen;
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
    async importServers(input) {
      const chosen = await chosenServers(input);
      const imported = (await importServers(chosen.filter((each) => typeof each !== 'string'))).values();
      workspace.changed('servers');
      return chosen.map((each) => {
        const outcome = typeof each === 'string' ? { problem: each } : imported.next().value;
        return outcome && 'problem' in outcome ? outcome.problem : null;
      });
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
