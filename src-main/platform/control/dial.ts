// The calling end of the control channel.
import { connect } from 'node:net';
import { type Endpoint, withdraw } from './endpoints';
import { type Link, linkOver } from './link';

const WELCOME_WAIT_MS = 10_000;
const NOBODY_LISTENS = new Set(['ECONNREFUSED', 'ENOENT']);

/** Undefined where the process has ended, and then what it left behind is cleared. `functions` are for it to call. */
export async function dial<Remote extends object>(
  endpoint: Endpoint,
  functions: object = {},
): Promise<Link<Remote> | undefined> {
  const socket = connect({ path: endpoint.address }, () => socket.write(endpoint.token));
  socket.setTimeout(WELCOME_WAIT_MS, () =>
    socket.destroy(new Error(`Process ${endpoint.pid} does not respond.`)),
  );
  try {
    return await new Promise((resolve, reject) => {
      socket.on('error', reject);
      socket.once('end', () => reject(new Error(`Process ${endpoint.pid} refused the connection.`)));
      socket.once('data', (welcome: Buffer) => {
        socket.setTimeout(0).pause().unshift(welcome.subarray(1));
        resolve(linkOver<Remote>(socket, () => functions));
      });
    });
  } catch (error) {
    if (!NOBODY_LISTENS.has((error as NodeJS.ErrnoException).code ?? '')) throw error;
    withdraw(endpoint);
    return undefined;
  }
}
