import type { Handlers } from '@shared/api/procedure';
import type { workspaceProcedures } from '@shared/api/workspace';
import { demoServer } from '../demo/demo-config';
import type { Workspace } from './workspace';

export function workspaceHandlers(workspace: Workspace): Handlers<typeof workspaceProcedures> {
  const { host } = workspace;
  return {
    workspace: () => workspace.view(),
    select: ({ session }) => workspace.select(session),
    connect: ({ server }) => workspace.connect(server),
    connectDemo: () => workspace.connect(demoServer()),
    restart: ({ session }) => void workspace.connect(workspace.live(session).connection.server),
    keepWaiting({ session }) {
      workspace.live(session).connection.connectionTimeout?.deadline.stop();
      workspace.changed('workspace');
    },
    disconnect: ({ session }) => workspace.live(session).connection.close(),
    closeSession: ({ session }) => workspace.close(session),
    async openRecording({ path, frame }) {
      const chosen = path ?? (await host.chooseToOpen({ title: 'Open a recording', kind: 'recording' }));
      return chosen === undefined ? undefined : workspace.openRecording(chosen, frame);
    },
    choosePath: (options) => host.chooseToOpen(options),
    openLink: ({ url }) => host.openLink(url),
    copyText: ({ text }) => host.copyText(text),
  };
}
