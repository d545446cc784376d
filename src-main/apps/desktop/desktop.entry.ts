import { app, session } from 'electron';
import type { Launch } from '../rpc/host';
import { homePath } from '../../platform/home';
import { settlesWithin } from '../../connect/transports/waiting';
import { becomeCommandLineIfAsked } from './as-command-line';
import { startEngine } from './engine-thread';
import { installMenu } from './menu';
import { registerPageScheme, servePage } from './page';
import { claimInstance, thisLaunch } from './single-instance';
import { bringToFront, createWindow } from './window';
import { placeSaved, readPlace } from './window-place';

const SHUTDOWN_WAIT_MS = 8000;

becomeCommandLineIfAsked();
app.setPath('userData', homePath('window'));

function start(): void {
  const follow = (launch: Launch): void => {
    void engine.open(launch);
    bringToFront();
  };
  if (!claimInstance(follow)) return app.exit();

  const engine = startEngine();
  void engine.open(thisLaunch());
  registerPageScheme();
  installMenu((id) => void engine.runCommand(id));
  // macOS names a double-clicked file in this event, not on the command line.
  app.on('open-file', (event, path) => {
    event.preventDefault();
    void engine.openFile(path);
    bringToFront();
  });

  void Promise.all([readPlace(), app.whenReady()]).then(([place]) => {
    servePage();
    createWindow(place);
  });

  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    // The sizes of the panes are in the page's storage.
    if (app.isReady()) session.defaultSession.flushStorageData();
    // Servers may take seconds to stop, and a launch meanwhile needs a window of its own.
    app.releaseSingleInstanceLock();
    void settlesWithin(Promise.all([engine.shutDown(), placeSaved()]), SHUTDOWN_WAIT_MS).then(() =>
      app.exit(),
    );
  });
}

start();
