import type { MessagePort } from 'node:worker_threads';
import type { ChannelOptions } from 'birpc';

/** A call may wait on a person or a slow server, so there is no timeout. */
export function portChannel(port: MessagePort): ChannelOptions & { timeout: number } {
  return {
    post: (message) => port.postMessage(message),
    on: (receive) => port.on('message', receive),
    timeout: -1,
  };
}
