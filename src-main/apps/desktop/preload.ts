import { type Bridge, RPC_CHANNEL } from '@shared/api/bridge';
import { contextBridge, ipcRenderer, webUtils } from 'electron';

const bridge: Bridge = {
  post: (message) => ipcRenderer.send(RPC_CHANNEL, message),
  listen: (receive) => void ipcRenderer.on(RPC_CHANNEL, (_event, message) => receive(message)),
  pathOf: (file) => webUtils.getPathForFile(file as Parameters<typeof webUtils.getPathForFile>[0]),
};

contextBridge.exposeInMainWorld('wirelens', bridge);
