import type { Handlers } from '@shared/api/procedure';
import type { HostSnippet, servingProcedures } from '@shared/api/serving';
import { maskedTarget, targetOf } from '@shared/describe-server';
import type { HostId } from '@shared/hosts';
import { maskServer } from '@shared/masking';
import type { ServerConfig } from '@shared/server-config';
import { freeName } from '@shared/server-name';
import { exportServer } from '../../workflows/host-config/export-server';
import {
  launchFacts,
  maskedSecrets,
  recordedServer,
  withSecrets,
} from '../../workflows/replay/recorded-server';
import { listServers, loadServer } from '../../connect/config/saved-servers';
import { expandVariables } from '../../connect/config/variables';
import { mockEntry, tapEntry } from '../../proxy/tap/host-entry';
import { pinServer } from '../../proxy/tap/pin-server';
import { MockSession } from './mock-session';
import type { Workspace } from './workspace';

function snippetOf(host: HostId, server: ServerConfig, masked = server): HostSnippet {
  const { text, notes, file } = exportServer(server, host, { secrets: true });
  return { exact: text, shown: exportServer(masked, host, { secrets: true }).text, notes, file };
}

export function servingHandlers(workspace: Workspace): Handlers<typeof servingProcedures> {
  const mocks = (): MockSession[] =>
    [...workspace.sessions.values()].filter((one) => one instanceof MockSession);
  const serverOf = async (session: string): Promise<ServerConfig> => {
    const found = await recordedServer(workspace.session(session).recording.header);
    if (!found) throw new Error('The recording does not say how to reach its server.');
    return found.server;
  };
  return {
    async tapSnippet({ server, host, login }) {
      const pinned = await pinServer(server);
      const { args, env, url, headers, login: maskedLogin } = maskServer(pinned);
      const tapped = (one: ServerConfig): ServerConfig => ({ name: one.name, ...tapEntry(one, { login }) });
      return snippetOf(
        host,
        tapped(pinned),
        tapped({ ...pinned, args, env, url, headers, login: maskedLogin }),
      );
    },
    mockSnippet({ session, host, timing }) {
      const { header, path } = workspace.session(session).recording;
      const url = mocks().find(({ id }) => id === session)?.url;
      const name = `${header.server.name}-mock`;
      return snippetOf(host, { name, ...(url ? { url } : mockEntry(path, { timing })) });
    },
    async recordedTarget({ session }) {
      const secrets = maskedSecrets(await serverOf(session)).map(({ place }) => place);
      const { header } = workspace.session(session).recording;
      const servers = await listServers().catch(() => []);
      // A server's first recording began before it had its name.
      const saved =
        servers.find(({ name }) => name === header.server.name) ??
        servers.find(({ server }) => server && maskedTarget(server) === targetOf(header.server));
      return { saved: saved?.name, facts: launchFacts(header), secrets };
    },
    async connectRecorded({ session, saved, secrets }) {
      const server = saved
        ? expandVariables(await loadServer(saved))
        : withSecrets(await serverOf(session), secrets);
      const live = workspace.view().sessions.filter((one) => one.live);
      const twin = live.find(({ target }) => target === maskedTarget(server));
      const name = twin?.name ?? freeName(server.name, new Set(live.map((one) => one.name)));
      const id = twin?.status === 'ready' ? twin.id : workspace.connect({ ...server, name });
      workspace.select(id);
      return workspace.session(id).summary();
    },
    startMock: ({ session, port, timing }) =>
      MockSession.start(workspace, workspace.session(session).recording.path, port, timing),
    stopMock: ({ session }) =>
      mocks()
        .find(({ id }) => id === session)
        ?.stop(),
  };
}
