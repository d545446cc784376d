// The loopback HTTP listener of the mock and the taps.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { clip, messageOf } from '@shared/format';
import { isLoopbackHost } from '@shared/links';
import { ERROR_CODES } from '@shared/protocol-versions';
import { BoundedBytes } from '../../platform/bounded-bytes';
import { notice } from '../../connect/transports/notices';
import { ConnectionError } from '../../connect/transports/transport';
import { settlesWithin } from '../../connect/transports/waiting';
import { errorFrame, INVALID_REQUEST, tooLarge } from '../frames';
import type { Recorder } from './traffic-log';

const ADDRESS = '127.0.0.1';
/** Longer than clients keep an idle connection, so that it is never closed under a request. */
const KEEP_ALIVE_MS = 620_000;
const WIND_DOWN_WAIT_MS = 1000;
/** A page that keeps trying must not fill the disk. */
const REFUSALS_NOTED = 20;

/** A request that passed the checks, with its whole body. */
export interface Visit {
  request: IncomingMessage;
  body: Buffer;
  response: ServerResponse;
  /** The listener's origin as the host wrote it. */
  origin: string;
}

export interface Listener {
  origin: string;
  close(): Promise<void>;
}

/** A POST's body stays unread until `drained` resolves for it. Rejects with a `ConnectionError`. */
export async function listen(
  port: number,
  log: Recorder,
  handle: (visit: Visit) => void | Promise<void>,
  drained: (request: IncomingMessage) => Promise<void> | undefined,
): Promise<Listener> {
  const handling = new Set<Promise<void>>();
  let refusals = 0;

  async function admit(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = whyRefused(request);
    if (refusal) {
      if (++refusals <= REFUSALS_NOTED) notice(log, `Refused a request. ${refusal}`);
      return respondJson(response, 403, errorFrame(undefined, INVALID_REQUEST, refusal));
    }
    if (request.method === 'POST') await drained(request);
    const collected = new BoundedBytes();
    for await (const chunk of request) collected.add(chunk as Buffer);
    const body = collected.take();
    if (body.fullSize !== undefined) return respondJson(response, 413, tooLarge(body));
    await handle({ request, body: body.bytes, response, origin: `http://${request.headers.host}` });
  }

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const work = admit(request, response)
      .catch((error: unknown) => {
        if (response.headersSent) response.destroy();
        else respondJson(response, 500, errorFrame(undefined, ERROR_CODES.internal, messageOf(error)));
      })
      .finally(() => handling.delete(work));
    handling.add(work);
  });
  await once(server.listen(port, ADDRESS), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new ConnectionError({
      stage: 'tcp',
      message: `Cannot listen on port ${port}: ${error.code === 'EADDRINUSE' ? 'it is in use' : messageOf(error)}.`,
      advice: 'Choose another port. 0 picks a free one.',
    });
  });
  return {
    origin: `http://${ADDRESS}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await settlesWithin(Promise.all(handling), WIND_DOWN_WAIT_MS);
    },
  };
}

export function respondJson(response: ServerResponse, status: number, body: Buffer): void {
  response.writeHead(status, { 'Content-Type': 'application/json', 'Content-Length': body.length }).end(body);
}

/** Keeps web pages out, whether they come by a rebound name or across sites. */
function whyRefused({ url = '', headers }: IncomingMessage): string | undefined {
  const { host = '', origin, 'sec-fetch-site': site } = headers;
  if (!url.startsWith('/')) return 'It asks for another server, and this is no forward proxy.';
  if (!isLoopbackOrigin(`http://${host}`)) return `Its Host, ${clip(host, 100)}, is not a loopback address.`;
  if (origin !== undefined)
    return isLoopbackOrigin(origin) ? undefined : `Its Origin, ${clip(origin, 100)}, is not on loopback.`;
  // A browser leaves Origin out of a GET for an image or a link, but it does say this.
  return site === 'cross-site' ? 'It comes from a page on another site.' : undefined;
}

function isLoopbackOrigin(origin: string): boolean {
  const hostname = /^https?:\/\/([^/@]+?)(?::\d+)?$/.exec(origin.toLowerCase())?.[1];
  return hostname !== undefined && isLoopbackHost(hostname);
}
