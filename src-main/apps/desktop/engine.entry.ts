// The engine's thread in the main process. However long it works on a frame, the window stays alive.
import { type MessagePort, workerData } from 'node:worker_threads';
import { packForPage } from '@shared/api/bridge';
import type { EngineApi } from '@shared/api/index';
import type { WindowEvents } from '@shared/api/topics';
import { messageOf } from '@shared/format';
import { createBirpc } from 'birpc';
import { parseOpenArguments } from '../cli/open-arguments';
import { createEngineApi } from '../rpc/engine-api';
import type { EngineControl, Host } from '../rpc/host';
import { portChannel } from '../rpc/port-channel';
import { Workspace } from '../rpc/workspace';
import { readSettings } from '../../platform/settings/settings';
import { inheritFromLaunch } from '../../connect/transports/process/environment';
import { loginShellPath } from '../../connect/transports/process/login-path';

const { hostPort, windowPort } = workerData as Record<'hostPort' | 'windowPort', MessagePort>;

const control: EngineControl = {
  async open({ args, cwd, env }) {
    try {
      const { file, server, record, frame } = await parseOpenArguments(args, cwd);
      if (server && env) inheritFromLaunch(server.name, env);
      if (server) workspace.connect(server, record);
      if (file) await workspace.openRecording(file, frame);
    } catch (error) {
      report(error);
    }
  },
  openFile: (path) => workspace.openRecording(path).then(() => {}, report),
  runCommand: (id) => window.command.asEvent(id),
  shutDown: () => workspace.closeAll(),
};

const host = createBirpc<Host, EngineControl>(control, portChannel(hostPort));
const workspace: Workspace = new Workspace(host, (topics) => void window.changed.asEvent(topics));
const window = createBirpc<WindowEvents, EngineApi>(createEngineApi(workspace), {
  ...portChannel(windowPort),
  serialize: packForPage,
});

// A login shell can take a second, so it is asked once the page is up, ahead of the first connection.
windowPort.once('message', () => void loginShellPath());

// Hosts' taps follow the Wirelens that was opened last. If this fails, they go on with the one before.
windowPort.once('message', () => {
  import('../../proxy/tap/entry-launcher')
    .then(({ refreshLauncher }) => refreshLauncher())
    .catch(console.error);
});

// The settings dialog says what is wrong with a file that cannot be read.
readSettings().then(
  ({ theme }) => (theme === 'system' ? undefined : host.setTheme(theme)),
  () => {},
);

function report(error: unknown): void {
  workspace.launchProblem = messageOf(error);
  workspace.changed('workspace');
}

// A fault in one view must not take every connection down with it.
process.on('uncaughtException', (error) => {
  console.error(error);
  report(`Wirelens hit a fault of its own: ${messageOf(error)}`);
});
