import { MessageChannel, SHARE_ENV, Worker } from 'node:worker_threads';
import { RPC_CHANNEL } from '@shared/api/bridge';
import { createBirpc } from 'birpc';
import { app, BrowserWindow, dialog, ipcMain } from 'electron';
import type { EngineControl, Host } from '../rpc/host';
import { portChannel } from '../rpc/port-channel';
import { entryPath } from '../../platform/bundled';
import { desktopHost } from './desktop-host';

/** Starts the engine and passes the page's messages to it and back. */
export function startEngine(): EngineControl {
  const host = new MessageChannel();
  const page = new MessageChannel();
  const worker = new Worker(entryPath('engine'), {
    // On Windows a copy would mind the case of names, and have a Path but no PATH.
    env: SHARE_ENV,
    workerData: { hostPort: host.port2, windowPort: page.port2 },
    transferList: [host.port2, page.port2],
  });
  worker.on('error', (error) => {
    dialog.showErrorBox(
      'Wirelens has to close',
      `Its engine stopped: ${String(error)}\nYour recordings are on disk.`,
    );
    app.exit(1);
  });

  const toEngine = portChannel(page.port1);
  ipcMain.on(RPC_CHANNEL, (event, message) => {
    if (event.senderFrame === event.sender.mainFrame) void toEngine.post(message);
  });
  page.port1.on('message', (message) => {
    for (const { webContents } of BrowserWindow.getAllWindows())
      if (!webContents.isCrashed()) webContents.send(RPC_CHANNEL, message);
  });
  return createBirpc<EngineControl, Host>(desktopHost, portChannel(host.port1));
}
